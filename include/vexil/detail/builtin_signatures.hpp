// The families of built-ins. The declaration `of` says, for the arguments' types, what they are converted to
// and what the result is. Converting them all makes every dialect pick the same overload.
#pragma once

#include <vexil/detail/mended_builtins.hpp>
#include <vexil/detail/operator_rules.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace vex::detail {

template <class Result, class... Parameters>
struct builtin_signature {
    template <fixed_text Name, class... A>
    static decltype(auto) call(const A&... arguments) {
        using mended = mended_builtin<text_type<Name>, Result(Parameters...)>;
        using callee = std::conditional_t<bare_function<mended>, call_operation<mended>,
                                          operation<node_kind::builtin, Name>>;
        return detail::apply_to<Result, callee>(detail::converted_to<Parameters>(arguments)...);
    }
};

template <class, class T>
struct in_place_of : std::type_identity<T> {};

/// Each of `T` becomes a `Parameter`.
template <class Result, class Parameter, class... T>
using uniform_signature = builtin_signature<Result, typename in_place_of<T, Parameter>::type...>;

template <class T>
concept integer_lanes = numeric<T> && std::integral<lane_t<T>>;

template <class T>
concept real_lanes = numeric<T> && std::floating_point<lane_t<T>>;

namespace family {

struct reals {
    template <class... T, class Real = common_real_t<T...>>
    static uniform_signature<Real, Real, T...> of(T...);
};

struct real_tests {
    template <class... T, class Real = common_real_t<T...>>
    static uniform_signature<truth_t<Real>, Real, T...> of(T...);
};

struct to_exponent {
    template <class T>
    static builtin_signature<widened_t<int, T>, common_real_t<T>> of(T);
};

struct with_exponent {
    template <numeric T, class N, class Real = widened_t<lane_t<common_real_t<T>>, common_number_t<T, N>>>
    static builtin_signature<Real, Real, widened_t<int, Real>> of(T, N);
};

struct with_real_output {
    template <class T, real_lanes Real>
        requires converts_to<T, Real>
    static builtin_signature<Real, Real, Real*> of(T, Real*);
};

struct with_int_output {
    template <class T, class Ints, class Real = widened_t<lane_t<common_real_t<T>>, T, Ints>>
        requires std::same_as<Ints, widened_t<int, Real>>
    static builtin_signature<Real, Real, Ints*> of(T, Ints*);

    template <class T, class U, class Ints, class Real = widened_t<lane_t<common_real_t<T, U>>, T, U, Ints>>
        requires std::same_as<Ints, widened_t<int, Real>>
    static builtin_signature<Real, Real, Real, Ints*> of(T, U, Ints*);
};

struct nan_codes {
    template <integer_lanes T,
              class Real = widened_t<std::conditional_t<sizeof(lane_t<T>) == 8, double, float>, T>>
    static builtin_signature<Real, unsigned_t<Real>> of(T);
};

struct to_length {
    template <class... T, class Real = common_real_t<T...>>
        requires(lane_count<Real> <= 4)
    static uniform_signature<lane_t<Real>, Real, T...> of(T...);
};

template <unsigned LeastWidth>
struct to_direction {
    template <class... T, class Real = common_real_t<T...>>
        requires(lane_count<Real> >= LeastWidth && lane_count<Real> <= 4)
    static uniform_signature<Real, Real, T...> of(T...);
};

struct numbers {
    template <class... T, class Number = common_number_t<T...>>
    static uniform_signature<Number, Number, T...> of(T...);
};

struct integers {
    template <integer_lanes... T, class Integer = common_number_t<T...>>
    static uniform_signature<Integer, Integer, T...> of(T...);
};

struct words {
    template <integer_lanes... T, class Word = common_number_t<int, T...>>
        requires(sizeof(lane_t<Word>) == 4)
    static uniform_signature<Word, Word, T...> of(T...);
};

struct to_unsigned {
    template <integer_lanes... T, class Integer = common_number_t<T...>>
    static uniform_signature<unsigned_t<Integer>, Integer, T...> of(T...);
};

struct to_double_size {
    template <integer_lanes T, integer_lanes Low, class High = widened_t<lane_t<T>, common_number_t<T, Low>>,
              class Wide = widened_t<signed_integer_t<2 * sizeof(lane_t<T>)>, High>>
        requires(sizeof(lane_t<T>) < 8)
    static builtin_signature<
        std::conditional_t<std::same_as<lane_t<T>, lane_t<unsigned_t<T>>>, unsigned_t<Wide>, Wide>, High,
        unsigned_t<High>>
        of(T, Low);
};

struct sign_tests {
    template <integer_lanes T>
    static builtin_signature<int, signed_t<T>> of(T);
};

struct shuffles {
    template <cl_vector T, cl_vector Picks, class Result = widened_t<lane_t<T>, Picks>>
    static builtin_signature<Result, T, unsigned_t<Result>> of(T, Picks);

    template <cl_vector T, cl_vector Picks, class Result = widened_t<lane_t<T>, Picks>>
    static builtin_signature<Result, T, T, unsigned_t<Result>> of(T, T, Picks);
};

} // namespace family

template <class Family, class... T>
struct signature_in {};

template <class Family, class... T>
    requires(!opaque_operands<T...>) && requires(T... values) { Family::of(values...); }
struct signature_in<Family, T...> : std::type_identity<decltype(Family::of(std::declval<T>()...))> {};

/// The program header may overload a built-in for its own types.
template <class Family, class... T>
    requires opaque_operands<T...>
struct signature_in<Family, T...>
    : std::type_identity<builtin_signature<typename first_compound<T...>::type, T...>> {};

template <class Family, class... A>
using signature_t = typename signature_in<Family, computed_t<value_t<A>>...>::type;

template <std::size_t Count, class... A>
concept function_arguments =
    sizeof...(A) == Count && (expression<A> || ...) && (expression_or_scalar<A> && ...);

template <std::size_t Count, class Family, class... A>
concept builtin_arguments =
    function_arguments<Count, A...> && requires { typename signature_t<Family, A...>; };

} // namespace vex::detail
