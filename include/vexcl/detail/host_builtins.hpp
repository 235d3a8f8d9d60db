// Built-ins of the host's values alone, as in `x = vex::pow(2.0, 3.0)`. They give expressions.
#pragma once

#include <vexil/builtins.hpp>

#include <boost/preprocessor/repetition/enum.hpp>

#include <concepts>

namespace vex {

namespace detail {

/// As a parameter it loses to any that takes a number directly, so that `sqrt(2)` stays the host's where both
/// are found.
struct host_number {
    host_number(device_number auto given) : value(static_cast<double>(given)) {}
    double value;
};

template <class Family>
concept like_cmath = std::same_as<Family, family::reals> || std::same_as<Family, family::real_tests> ||
                     std::same_as<Family, family::to_exponent> || std::same_as<Family, family::with_exponent>;

template <std::size_t Count, class Family, class... A>
concept host_arguments =
    sizeof...(A) == Count && (numeric<A> && ...) && (!like_cmath<Family> || (cl_vector<A> || ...)) &&
    requires { typename signature_t<Family, A...>; };

template <class Family, fixed_text Name, class... A>
decltype(auto) call_on_host_values(const A&... arguments) {
    return signature_t<Family, A...>::template call<Name>(arguments...);
}

} // namespace detail

#define VEXIL_NUMBER(z, n, data) detail::host_number number##n
#define VEXIL_VALUE(z, n, data) number##n.value

#define VEXIL_BUILTIN_AS(count, alias, name, kind)                                               \
    template <class... A>                                                                        \
        requires detail::host_arguments<count, detail::family::kind, A...>                       \
    decltype(auto) alias(const A&... arguments) {                                                \
        return detail::call_on_host_values<detail::family::kind, #name>(arguments...);           \
    }                                                                                            \
    template <detail::like_cmath Family = detail::family::kind>                                  \
    decltype(auto) alias(BOOST_PP_ENUM(count, VEXIL_NUMBER, ~)) {                                \
        return detail::call_on_host_values<Family, #name>(BOOST_PP_ENUM(count, VEXIL_VALUE, ~)); \
    }

#define VEXIL_CONVERSIONS(name, type)                                             \
    template <detail::numeric T>                                                  \
    decltype(auto) convert_##name(const T& value) {                               \
        return vex::convert_##name(detail::scalar<detail::storable_t<T>>(value)); \
    }                                                                             \
    template <detail::numeric T>                                                  \
    decltype(auto) as_##name(const T& value) {                                    \
        return vex::as_##name(detail::scalar<detail::storable_t<T>>(value));      \
    }

#include <vexil/detail/builtin_names.inc>

#undef VEXIL_NUMBER
#undef VEXIL_VALUE

template <detail::cl_vector T>
decltype(auto) abs(const T& value) {
    return vex::abs(detail::scalar<T>(value));
}

template <class = void>
decltype(auto) abs(detail::host_number number) {
    return vex::fabs(detail::scalar<double>(number.value));
}

} // namespace vex
