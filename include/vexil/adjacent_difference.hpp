// The change from each item to the next, which undoes an inclusive sum.
#pragma once

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/functional.hpp>
#include <vexil/lambda.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <limits>
#include <string>
#include <type_traits>

namespace vex {

namespace detail {

template <class Wide, class Narrow>
concept holds_every_value_of = device_number<Wide> && device_number<Narrow> &&
                               std::numeric_limits<Wide>::digits >= std::numeric_limits<Narrow>::digits &&
                               (std::is_signed_v<Wide> || std::is_unsigned_v<Narrow>) &&
                               (std::floating_point<Wide> || std::integral<Narrow>);

/// The type in which the items of `E` are subtracted on their way to `Output`.
template <class E, class Output, class From = computed_t<value_t<const E&>>,
          class To = computed_t<value_t<Output>>>
using subtracted_t = std::conditional_t<holds_every_value_of<To, From>, To, From>;

/// The type in which the operator's results reach `Output`. A number does not pass through `T` again, so the
/// ratio of two integers may keep its fraction. A real goes to 16 bits as it is, so that it is rounded once.
template <class T, class Output, class To = computed_t<value_t<Output>>>
using difference_t = std::conditional_t<
    device_number<To> && (std::integral<T> || (device_number<T> && !narrow_number<value_t<Output>>)), To, T>;

template <addable T>
struct subtraction : UserFunction<subtraction<T>, T(T, T)> {
    static std::string name() { return "minus"; }
    static std::string body() { return "return prm1 - prm2;"; }
};

template <complex_number T>
struct subtraction<T> : UserFunction<subtraction<T>, T(T, T)> {
    static std::string name() { return "minus"; }
    static std::string body() { return "prm1.x -= prm2.x; prm1.y -= prm2.y; return prm1;"; }
};

} // namespace detail

/// `output[0]` is `input[0]`, and every other `output[i]` is `op(input[i], input[i - 1])`, by default their
/// difference. `op` gets the items in the input's type, or in the output's if that holds every value of it.
/// The output has the size of the input, or is default-constructed.
template <expression E, detail::output_vector Output, class T = detail::subtracted_t<E, Output>,
          operator_on<T> Op = detail::subtraction<T>>
    requires detail::expression_of<E, detail::value_t<Output>>
void adjacent_difference(const E& input, Output&& output, const Op& op = Op()) {
    using result = detail::difference_t<T, Output>;
    detail::adjacent_difference(detail::lower(detail::as_node(input)), detail::type_of<T>(),
                                detail::lower(detail::as_node(output)), detail::type_of<result>(),
                                detail::callable_of<result, T, T>(op, input, output));
}

} // namespace vex
