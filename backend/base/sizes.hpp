// Arithmetic on sizes, and lists whose size is usually small.
#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>

namespace vex::detail {

constexpr std::size_t divide_up(std::size_t number, std::size_t divisor) {
    return number / divisor + (number % divisor == 0 ? 0 : 1);
}

constexpr std::size_t round_up(std::size_t number, std::size_t multiple) {
    return divide_up(number, multiple) * multiple;
}

/// A vector that allocates only beyond `Usual` items, for the lists that each launch makes.
template <class T, std::size_t Usual = 16>
using short_list = boost::container::small_vector<T, Usual>;

} // namespace vex::detail
