// The compiled side of symbolic values. Each operation on them is a step, which goes to the trace of the
// lambda that this thread is in, or else to the thread's recorder.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace vex::detail {

/// Names a value. One that has no owner has not been given a value yet, and is zero.
struct symbol {
    bool operator==(const symbol&) const = default;

    std::uint32_t owner = 0;
    std::uint32_t number = 0;
};

// Descriptions that are passed to these must never die, as those of C++ types do not.

/// Receives the operands of the next step.
collector step_operands();

/// The structure's parameter k stands for `inputs[k]`.
symbol take_step(const expr& structure, std::span<const symbol> inputs);

symbol new_symbol(const type_ref& type);
symbol copy_of(symbol value, const type_ref& type);
void assign_symbol(symbol& target, symbol value, const type_ref& type);

/// The same value, with an owner.
symbol readable(symbol value, const type_ref& type);

/// The member, or the item of an array or a vector type, that begins at that byte.
symbol member_of(symbol whole, std::size_t offset, const type_ref& type);
symbol with_member(symbol whole, std::size_t offset, symbol value);

/// Takes the steps of this thread for as long as it lives, and makes a function of them.
class trace {
public:
    trace();
    trace(const trace&) = delete;
    trace& operator=(const trace&) = delete;
    ~trace();

    /// The function's next parameter or, if that is a pointer, the item that it points to.
    symbol parameter(const type_ref& type);

    /// The function ends by storing the value through the parameter that gave `item`.
    void store(symbol item, symbol value);

    /// The host's numbers and vectors become the captures. `is_stateless` says that they are likely to be
    /// the same in every call.
    callable finish(symbol result, bool is_stateless);

private:
    class keeper;
    std::unique_ptr<keeper> keeper_;
};

// The recorder writes each step to a stream at once, as a statement.

enum class symbol_role { local, vector_parameter, scalar_parameter };

struct recorded_variable {
    std::string name;
    type_ref type;
    symbol_role role = symbol_role::local;
    constness access = constness::writable;
};

void set_recorder(std::ostream& out);

/// Throws if the thread has none.
std::ostream& recorder_stream();

/// A variable that the recorded text does not declare.
symbol new_parameter(const type_ref& type, symbol_role role, constness access);

recorded_variable variable_of(symbol value);

/// Gives a function whose body was recorded the functions and the types that this names.
function_ref make_recorded_function(function_info description);

} // namespace vex::detail
