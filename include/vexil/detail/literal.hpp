// The node for a value that is written into the kernel text.
#pragma once

#include <vexil/expression.hpp>

#include <concepts>
#include <type_traits>

namespace vex {

namespace detail {

template <class T>
using constant_t = std::conditional_t<std::same_as<T, long double>, double, storable_t<T>>;

/// `Source::get()` gives the value.
template <class Source, class T = constant_t<decltype(Source::get())>>
struct literal : node_base {
    using value_type = T;

    static const expr& structure() {
        static const auto value = static_cast<T>(Source::get());
        static const immortal<expr> description{make_literal(type_of<T>(), &value)};
        return *description;
    }

    void collect(const collector&) const {}
};

/// What has no spelling as a literal is a kernel argument.
template <class Source, class T>
    requires(!std::is_scalar_v<T>)
struct literal<Source, T> : scalar<T> {
    literal() : scalar<T>(Source::get()) {}
};

template <auto Value>
struct fixed_value {
    static auto get() { return Value; }
};

using literal_zero = literal<fixed_value<0>>;
using literal_one = literal<fixed_value<1>>;

} // namespace detail

template <class T, T Value>
struct operand_traits<std::integral_constant<T, Value>> {
    static detail::literal<detail::fixed_value<Value>> as_expression(std::integral_constant<T, Value>) {
        return {};
    }
};

} // namespace vex
