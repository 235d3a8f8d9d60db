// The standard operators and orders, as dual functors: each can be called on the host, and has the same
// function for devices as its member `device`.
#pragma once

#include <vexil/compiled/describe/complex_info.hpp>
#include <vexil/function.hpp>

#include <functional>

namespace vex {

namespace detail {

template <standard_operator Which, class T>
struct standard_function : UserFunction<standard_function<Which, T>, T(T, T)> {
    static const function_ref& description() {
        static const immortal<function_ref> function{make_operator(Which, type_of<T>())};
        return *function;
    }
};

template <class T>
struct equality_function : UserFunction<equality_function<T>, bool(T, T)> {
    static const function_ref& description() {
        static const immortal<function_ref> function{make_equality(type_of<T>())};
        return *function;
    }
};

template <fixed_text Symbol, class T>
struct comparison_function : UserFunction<comparison_function<Symbol, T>, bool(T, T)> {
    static const function_ref& description() {
        static const immortal<function_ref> function{make_comparison(Symbol.characters, type_of<T>())};
        return *function;
    }
};

template <class T>
struct product_function : UserFunction<product_function<T>, T(T, T)> {
    static std::string name() { return "multiplies"; }
    static std::string body() { return "return prm1 * prm2;"; }
};

template <complex_number T>
struct product_function<T> : UserFunction<product_function<T>, T(T, T)> {
    static const function_ref& description() {
        static const immortal<function_ref> function{make_complex_product(type_of<T>())};
        return *function;
    }
};

/// A type that the device can add without being told how.
template <class T>
concept addable = numeric<computed_t<T>> || complex_number<T> || named_by_user<T>;

template <class T>
concept float_or_double = std::same_as<T, float> || std::same_as<T, double>;

} // namespace detail

/// `a == b`. The device compares a VEX_STRUCT member by member.
template <detail::device_value T>
struct equal_to : std::equal_to<T> {
    detail::equality_function<T> device;
};

/// As an order, `less` and `greater` put NaNs above all numbers and compare a VEX_STRUCT member by member.
template <class T = void>
struct less : std::less<T> {
    detail::comparison_function<"<", T> device;
};

/// `a > b`, which sorts in descending order.
template <class T = void>
struct greater : std::greater<T> {
    detail::comparison_function<">", T> device;
};

/// These two order keys of any type, and tuples column by column.
template <>
struct less<void> : std::less<> {};

template <>
struct greater<void> : std::greater<> {};

/// `a <= b`.
template <detail::device_value T>
struct less_equal : std::less_equal<T> {
    detail::comparison_function<"<=", T> device;
};

/// `a >= b`.
template <detail::device_value T>
struct greater_equal : std::greater_equal<T> {
    detail::comparison_function<">=", T> device;
};

/// `a + b`.
template <detail::addable T>
struct plus : std::plus<T> {
    detail::standard_function<detail::standard_operator::sum, T> device;
};

/// Addition that rounds only once: a fold under it gives the T that is nearest to the true sum, whatever the
/// order of the items and wherever they are. Reductions, reduce_by_key, reduce_by_group, segmented_reduce and
/// folds along axes take it, for results of type T. Scans and the other primitives throw.
template <detail::float_or_double T>
struct exact_plus : std::plus<T> {
    detail::standard_function<detail::standard_operator::exact_sum, T> device;
};

/// `a * b`.
template <detail::addable T>
struct multiplies : std::multiplies<T> {
    detail::product_function<T> device;
};

/// The lesser of two numbers. Skips NaNs unless there is nothing else.
template <class T>
    requires detail::device_number<detail::computed_t<T>>
struct minimum {
    detail::standard_function<detail::standard_operator::minimum, T> device;
    T operator()(T a, T b) const { return b < a || a != a ? b : a; }
};

/// The greater of two numbers. Skips NaNs unless there is nothing else.
template <class T>
    requires detail::device_number<detail::computed_t<T>>
struct maximum {
    detail::standard_function<detail::standard_operator::maximum, T> device;
    T operator()(T a, T b) const { return b > a || a != a ? b : a; }
};

} // namespace vex
