// `convert_float4(e)` converts each lane as a C cast does. `as_float4(e)` gives the same bits another type.
#pragma once

#include <vexil/detail/builtin_signatures.hpp>

namespace vex {

namespace detail {

template <class E, class T>
concept has_width_of = expression<E> && numeric<value_t<E>> && lane_count<value_t<E>> == lane_count<T>;

template <class E, class T>
concept has_size_of = expression<E> && left_to_the_device<value_t<E>> && sizeof(value_t<E>) == sizeof(T);

} // namespace detail

#define VEXIL_CONVERSIONS(name, type)                                                                  \
    template <detail::has_width_of<type> E>                                                            \
    decltype(auto) convert_##name(const E& value) {                                                    \
        return detail::converted_to<type>(value);                                                      \
    }                                                                                                  \
    template <detail::has_size_of<type> E>                                                             \
    decltype(auto) as_##name(const E& value) {                                                         \
        return detail::builtin_signature<type, detail::value_t<E>>::template call<"as_" #name>(value); \
    }

// clang-format off
#define VEXIL_EACH_WIDTH(name, lane) \
    VEXIL_CONVERSIONS(name, lane) \
    VEXIL_CONVERSIONS(name##2, cl_##name##2) \
    VEXIL_CONVERSIONS(name##4, cl_##name##4) \
    VEXIL_CONVERSIONS(name##8, cl_##name##8) \
    VEXIL_CONVERSIONS(name##16, cl_##name##16)
// clang-format on

VEXIL_DETAIL_EACH_LANE_TYPE(VEXIL_EACH_WIDTH)

#undef VEXIL_CONVERSIONS
#undef VEXIL_EACH_WIDTH

} // namespace vex
