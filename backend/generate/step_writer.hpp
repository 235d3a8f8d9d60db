// Spells one operation on symbolic values, as a function's body would have it.
#pragma once

#include "generate/vocabulary.hpp"

#include <vexil/compiled/describe/expr_node.hpp>

#include <string>
#include <vector>

namespace vex::detail {

/// An operation that evaluates only one of two values.
struct step_choice {
    std::string condition;
    std::string then;
    std::string otherwise;
};

/// Whether it is an `if_else`, or an `&&` or `||` of numbers.
bool chooses(const expr_node& step);

/// Whether it is a `/` or a `%` of integers.
bool divides_integers(const expr_node& step);

/// Whether it gives a function an address through which that may write.
bool may_write(const expr_node& step);

/// What follows a value's name to reach the member that begins at that byte, such as `.pos[2]`.
std::string member_path(const type_info& whole, std::size_t offset);

/// What initialises a variable to zero.
std::string zero_of(const type_info& type);

/// Those who derive from it say what stands for the leaves.
class step_writer {
public:
    explicit step_writer(vocabulary& names) : names_(names) {}

    /// `slot` is the number of the node's first operand.
    std::string write(const expr_node& value, std::size_t slot);
    step_choice write_choice(const expr_node& value, std::size_t slot);

protected:
    ~step_writer() = default;

    /// What the structure's parameter of that number stands for.
    virtual std::string input(std::size_t number) = 0;
    virtual std::string leaf(const expr_node& value, std::size_t slot) = 0;

    /// The item at `index` of the vector whose address is in the slot.
    virtual std::string item(std::size_t slot, const expr_node& index, const std::string& spelled) = 0;

private:
    std::string write_child(const expr_node& value, std::size_t number, std::size_t slot);
    std::string write_child_as(const expr_node& value, std::size_t number, std::size_t slot,
                               const type_info& wanted);
    std::string write_infix(const expr_node& value, std::size_t slot);
    std::string write_call(const expr_node& call, std::size_t slot);

    vocabulary& names_;
};

} // namespace vex::detail
