// OpenCL C's built-in functions on expressions, on every backend. `exp`, `log`, `sqrt`, `pow`, `sin`, `cos`,
// `sinh`, `cosh` and `abs` take complex numbers too.
#pragma once

#include <vexil/atomics.hpp>
#include <vexil/detail/builtin_signatures.hpp>
#include <vexil/function.hpp>
#include <vexil/operators.hpp>

#include <concepts>
#include <type_traits>

namespace vex::detail {

/// For a function of which the library knows nothing: the common type of the arguments, or else a guess.
template <class... T>
using unknown_result_t = typename std::conditional_t<requires { typename common_value_t<T...>; },
                                                     common_value<T...>, first_compound<T...>>::type;

template <fixed_text Name, class... A>
decltype(auto) call_unknown(const A&... arguments) {
    using result = unknown_result_t<std::remove_cv_t<std::remove_pointer_t<value_t<A>>>...>;
    return detail::apply_to<result, operation<node_kind::builtin, Name>>(arguments...);
}

} // namespace vex::detail

/// Declares `alias`, which passes its `count` arguments as they are to the device function `name`. It is
/// preferred to a built-in of the same name.
#define VEX_BUILTIN_FUNCTION_ALIAS(count, alias, name)                      \
    template <class First, class... Rest>                                   \
        requires ::vex::detail::function_arguments<(count), First, Rest...> \
    decltype(auto) alias(const First& first, const Rest&... rest) {         \
        return ::vex::detail::call_unknown<#name>(first, rest...);          \
    }

/// The same, under the device function's own name.
#define VEX_BUILTIN_FUNCTION(count, name) VEX_BUILTIN_FUNCTION_ALIAS(count, name, name)

namespace vex {

#define VEXIL_BUILTIN_AS(count, alias, name, kind)                                                  \
    /** OpenCL C's function, applied to each item. */                                               \
    template <class... A>                                                                           \
        requires detail::builtin_arguments<count, detail::family::kind, A...>                       \
    decltype(auto) alias(const A&... arguments) {                                                   \
        return detail::signature_t<detail::family::kind, A...>::template call<#name>(arguments...); \
    }

namespace detail {

template <class E, class T>
concept has_width_of = expression<E> && numeric<value_t<E>> && lane_count<value_t<E>> == lane_count<T>;

template <class E, class T>
concept has_size_of = expression<E> && left_to_the_device<value_t<E>> && sizeof(value_t<E>) == sizeof(T);

} // namespace detail

#define VEXIL_CONVERSIONS(name, type)                                                                  \
    /** Converts each lane, as a C cast does. */                                                       \
    template <detail::has_width_of<type> E>                                                            \
    decltype(auto) convert_##name(const E& value) {                                                    \
        return detail::converted_to<type>(value);                                                      \
    }                                                                                                  \
    /** Gives the same bits another type. */                                                           \
    template <detail::has_size_of<type> E>                                                             \
    decltype(auto) as_##name(const E& value) {                                                         \
        return detail::builtin_signature<type, detail::value_t<E>>::template call<"as_" #name>(value); \
    }

#include <vexil/detail/builtin_names.inc>

#define VEXIL_COMPLEX(count, name)                                                                           \
    template <class... A>                                                                                    \
        requires detail::function_arguments<count, A...> && detail::complex_operands<detail::value_t<A>...>  \
    decltype(auto) name(const A&... arguments) {                                                             \
        return detail::apply_to_complex<#name, detail::common_value_t<detail::value_t<A>...>>(arguments...); \
    }

// clang-format off
VEXIL_COMPLEX(1, exp)  VEXIL_COMPLEX(1, log)  VEXIL_COMPLEX(1, sqrt)  VEXIL_COMPLEX(2, pow)
VEXIL_COMPLEX(1, sin)  VEXIL_COMPLEX(1, cos)  VEXIL_COMPLEX(1, sinh)  VEXIL_COMPLEX(1, cosh)

// Arguments of one type would otherwise go to std::min, std::max and std::clamp, wherever those are found too.
template <expression E> requires detail::builtin_arguments<2, detail::family::numbers, E, E>
decltype(auto) min(const E& a, const E& b) { return vex::min<E, E>(a, b); }

template <expression E> requires detail::builtin_arguments<2, detail::family::numbers, E, E>
decltype(auto) max(const E& a, const E& b) { return vex::max<E, E>(a, b); }
template <expression E> requires detail::builtin_arguments<3, detail::family::numbers, E, E, E>
decltype(auto) clamp(const E& x, const E& low, const E& high) { return vex::clamp<E, E, E>(x, low, high); }
// clang-format on

#undef VEXIL_COMPLEX

/// `condition ? then : otherwise`. Of a lane of a vector type, only the highest bit counts.
template <class Otherwise, class Then, class Condition>
    requires detail::function_arguments<3, Otherwise, Then, Condition> &&
             detail::same_width<detail::value_t<Otherwise>, detail::value_t<Then>, detail::value_t<Condition>>
decltype(auto) select(const Otherwise& otherwise, const Then& then, const Condition& condition) {
    using type = detail::value_t<Condition>;
    if constexpr (detail::cl_vector<type>)
        return vex::if_else(detail::converted_to<detail::signed_t<type>>(condition) < detail::literal_zero(),
                            then, otherwise);
    else
        return vex::if_else(condition, then, otherwise);
}

/// The result has the argument's type, or that of a complex number's parts.
template <expression E, class T = detail::computed_t<detail::value_t<E>>>
    requires detail::numeric<T> || detail::complex_number<T> || detail::opaque_type<T>
decltype(auto) abs(const E& value) {
    using detail::builtin_signature;
    if constexpr (detail::complex_number<T>)
        return detail::apply_to_complex<"abs", detail::common_part_t<T>>(value);
    else if constexpr (std::floating_point<typename cl_scalar_of<T>::type>)
        return builtin_signature<T, T>::template call<"fabs">(value);
    else if constexpr (detail::cl_vector<T>)
        return detail::converted_to<T>(
            builtin_signature<detail::unsigned_t<T>, T>::template call<"abs">(value));
    else
        return builtin_signature<T, T>::template call<"abs">(value);
}

} // namespace vex
