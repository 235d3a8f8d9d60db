// The types in which operators and built-ins work.
#pragma once

#include <vexil/types.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace vex::detail {

template <class... T>
inline constexpr unsigned widest = std::max({lane_count<T>...});

/// Numbers, and vector types of one width.
template <class... T>
concept same_width = (numeric<T> && ...) && ((lane_count<T> == 1 || lane_count<T> == widest<T...>) && ...);

/// `Lane` at the width of the widest of `T`.
template <class Lane, class... T>
using widened_t = with_lanes_t<Lane, widest<T...>>;

template <class... T>
    requires same_width<T...>
using common_number_t = widened_t<std::common_type_t<lane_t<T>...>, T...>;

/// Integers become double, as in <cmath>, unless a floating argument names the precision.
template <class... T>
    requires same_width<T...>
using common_real_t = std::conditional_t<(std::floating_point<lane_t<T>> || ...), common_number_t<T...>,
                                         widened_t<double, T...>>;

template <std::size_t Bytes>
using signed_integer_t = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t, std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

/// The integers with the size and width of `T`.
template <class T>
using signed_t = widened_t<signed_integer_t<sizeof(lane_t<T>)>, T>;

template <class T>
using unsigned_t = widened_t<std::make_unsigned_t<lane_t<signed_t<T>>>, T>;

/// What comparing gives: 0 or 1 for numbers, and 0 or -1 in each lane for vector types.
template <class T>
using truth_t = std::conditional_t<cl_vector<T>, signed_t<T>, int>;

/// Complex numbers and reals, with at least one of the former.
template <class... T>
concept complex_operands = (complex_number<T> || ...) && ((complex_number<T> || device_number<T>) && ...);

template <class... T>
using common_part_t = std::common_type_t<typename complex_traits<T>::part...>;

/// `T`, real or complex, in the precision that all of `Operands` share.
template <class T, class... Operands>
using in_common_precision_t = typename complex_traits<T>::template with<common_part_t<Operands...>>;

/// The first of `T` that is not a plain number.
template <class First, class... Rest>
struct first_compound : std::type_identity<First> {};

template <device_number First, class Second, class... Rest>
struct first_compound<First, Second, Rest...> : first_compound<Second, Rest...> {};

/// The type to which all of `T` convert, if there is one.
template <class... T>
struct common_value : std::common_type<T...> {};

template <class... T>
    requires same_width<T...>
struct common_value<T...> : std::type_identity<common_number_t<T...>> {};

template <class... T>
    requires complex_operands<T...>
struct common_value<T...>
    : std::type_identity<in_common_precision_t<typename first_compound<T...>::type, T...>> {};

template <class... T>
using common_value_t = typename common_value<computed_t<T>...>::type;

/// Operands whose meaning only the device's compiler knows.
template <class... T>
concept opaque_operands = (opaque_type<T> || ...) && ((left_to_the_device<T> || std::is_pointer_v<T>) && ...);

} // namespace vex::detail
