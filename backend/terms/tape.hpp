// The steps of one call of a lambda. Each makes a value that never changes, and is known by its number.
#pragma once

#include "terms/operand.hpp"

#include <cstdint>
#include <memory>
#include <span>

namespace vex::detail {

struct tape {
    enum class action : std::uint8_t {
        parameter, ///< if its type is a pointer, the value is what that points to
        zero,
        operation,  ///< its structure, of its inputs and of the captures from `place` on
        member,     ///< of its input, at the byte `place`
        with_member ///< its first input, except that the second stands at the byte `place`
    };

    struct step {
        action what;
        const type_info* type;
        const expr_node* structure = nullptr;
        std::uint32_t place = 0;
        std::uint32_t first_input = 0;
        std::uint32_t inputs = 0;
    };

    struct store {
        std::uint32_t parameter;
        std::uint32_t value;
    };

    /// Among an operation's inputs, where the structure has no parameter.
    static constexpr std::uint32_t no_input = ~std::uint32_t{0};

    std::span<const std::uint32_t> inputs_of(const step& taken) const {
        return {inputs.data() + taken.first_input, taken.inputs};
    }

    short_list<step, 16> steps;
    short_list<std::uint32_t, 32> inputs;
    short_list<std::uint32_t> captures; ///< for each slot of each operation, the number of its operand
    short_list<store, 2> stores;
    std::uint32_t result = 0;
};

/// Where the function finds the host's numbers.
enum class number_source {
    arguments,
    literal_divisors, ///< the same, except that it has the values of `divisors` in its text
    table             ///< at `table_offsets` in the bytes to which its last parameter points
};

struct traced_function {
    function_ref function;

    /// A tuple of the structures that supply its further parameters, each from one operand; or null.
    expr captures;
};

/// The numbers of the operands by which integers are divided, unless they are 0 or negative.
short_list<std::uint32_t> divisors(const tape& steps, std::span<const operand> operands);

/// Where each scalar lies in the table, and then the table's size.
std::vector<std::size_t> table_offsets(std::span<const operand> operands);

traced_function write_function(const tape& steps, std::span<const operand> operands, number_source numbers);

} // namespace vex::detail
