// The functions that take complex numbers apart and put them together. Their arithmetic needs no header.
// vexil.hpp leaves this one out: many programs that use namespace vex have a type called `real`.
#pragma once

#include <vexil/builtins.hpp>

#include <complex>

namespace vex {

#define VEXIL_OF_COMPLEX(name, result)                                     \
    /** As the standard library's function, for each item. */              \
    template <expression E, detail::complex_number T = detail::value_t<E>> \
    decltype(auto) name(const E& z) {                                      \
        return detail::apply_to_complex<#name, result>(z);                 \
    }

// The second form keeps two arguments of one type from std::polar.
#define VEXIL_OF_REALS(name)                                                                         \
    /** Complex items from reals: `polar(size, angle)` or `make_complex(x, y)`. */                   \
    template <class A, class B>                                                                      \
        requires detail::function_arguments<2, A, B> && detail::device_number<detail::value_t<A>> && \
                 detail::device_number<detail::value_t<B>>                                           \
    decltype(auto) name(const A& a, const B& b) {                                                    \
        using part = detail::common_real_t<detail::value_t<A>, detail::value_t<B>>;                  \
        return detail::apply_to_complex<#name, std::complex<part>>(cast<part>(a), cast<part>(b));    \
    }                                                                                                \
    template <expression E>                                                                          \
        requires detail::device_number<detail::value_t<E>>                                           \
    decltype(auto) name(const E& a, const E& b) {                                                    \
        return vex::name<E, E>(a, b);                                                                \
    }

VEXIL_OF_COMPLEX(real, typename T::value_type)
VEXIL_OF_COMPLEX(imag, typename T::value_type)
VEXIL_OF_COMPLEX(arg, typename T::value_type)
VEXIL_OF_COMPLEX(norm, typename T::value_type)
VEXIL_OF_COMPLEX(conj, T)
VEXIL_OF_REALS(polar)
VEXIL_OF_REALS(make_complex)

#undef VEXIL_OF_COMPLEX
#undef VEXIL_OF_REALS

} // namespace vex
