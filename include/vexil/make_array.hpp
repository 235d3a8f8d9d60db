#pragma once

#include <array>

namespace vex {

/// The items take the type of the first.
template <class First, class... Others>
constexpr std::array<First, 1 + sizeof...(Others)> make_array(First first, Others... others) {
    return {first, static_cast<First>(others)...};
}

} // namespace vex
