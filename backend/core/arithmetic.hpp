#pragma once

#include <cstddef>

namespace vex::detail {

constexpr std::size_t divide_up(std::size_t number, std::size_t divisor) {
    return number / divisor + (number % divisor == 0 ? 0 : 1);
}

constexpr std::size_t round_up(std::size_t number, std::size_t multiple) {
    return divide_up(number, multiple) * multiple;
}

} // namespace vex::detail
