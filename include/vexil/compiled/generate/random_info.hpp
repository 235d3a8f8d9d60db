// The device functions that make random numbers.
#pragma once

#include <vexil/compiled/describe/function_info.hpp>

#include <cstddef>

namespace vex::detail {

enum class random_method { philox, threefry };

struct generator_shape {
    random_method method;
    std::size_t word_bytes; ///< 4 or 8
    std::size_t words;      ///< of the counter: 2 or 4
    std::size_t rounds;

    constexpr std::size_t key_words() const { return method == random_method::philox ? words / 2 : words; }
    bool operator==(const generator_shape&) const = default;
};

constexpr std::size_t usual_rounds(random_method method) {
    return method == random_method::philox ? 10 : 20;
}

/// `void (word* counter, const word* key)`, on private arrays. It replaces the counter with random words.
function_ref make_generator(const generator_shape& shape);

// Both are `result (ulong index, ulong seed)`, where the result is a number or a vector type.
function_ref make_uniform_random(random_method method, const type_ref& result);
function_ref make_normal_random(random_method method, const type_ref& result);

} // namespace vex::detail
