// Prefix sums under any associative operator. They accumulate in the output's type, work in place, and
// return once the work is queued, unless the input spans several devices.
#pragma once

#include <vexil/detail/primitives.hpp>
#include <vexil/functional.hpp>
#include <vexil/subrange.hpp>

#include <memory>
#include <type_traits>

namespace vex {

namespace detail {

template <class Op, class E, class T>
void scan(scan_kind kind, const E& input, vector<T>& output, const std::type_identity_t<T>* init) {
    scan(kind, lower(as_node(input)), lower(as_node(output)), function_of<Op>(), init);
}

} // namespace detail

/// `output[i]` is the fold of `input[0..i]`.
template <class T, detail::expression_of<T> E, operator_on<T> Op>
void inclusive_scan(const E& input, vector<T>& output, const Op&) {
    detail::scan<Op>(detail::scan_kind::inclusive, input, output, nullptr);
}

/// `output[i]` is the fold of `init` and `input[0..i]`.
template <class T, detail::expression_of<T> E, operator_on<T> Op>
void inclusive_scan(const E& input, vector<T>& output, const Op&, const std::type_identity_t<T>& init) {
    detail::scan<Op>(detail::scan_kind::inclusive, input, output, std::addressof(init));
}

/// The sum, and VexCL's forms. As there, an `init` that comes before the operator has no effect.
template <class T, detail::expression_of<T> E, operator_on<T> Op = plus<T>>
void inclusive_scan(const E& input, vector<T>& output, const std::type_identity_t<T>& /*init*/ = T(),
                    const Op& = Op()) {
    detail::scan<Op>(detail::scan_kind::inclusive, input, output, nullptr);
}

/// `output[i]` is the fold of `init` and `input[0..i)`.
template <class T, detail::expression_of<T> E, operator_on<T> Op = plus<T>>
void exclusive_scan(const E& input, vector<T>& output, const std::type_identity_t<T>& init = T(),
                    const Op& = Op()) {
    detail::scan<Op>(detail::scan_kind::exclusive, input, output, std::addressof(init));
}

// Two vectors of one type would otherwise pass for the iterators of std's scans, wherever those are found
// too.

template <class T, operator_on<T> Op = plus<T>>
void inclusive_scan(const vector<T>& input, vector<T>& output, const std::type_identity_t<T>& /*init*/,
                    const Op& = Op()) {
    detail::scan<Op>(detail::scan_kind::inclusive, input, output, nullptr);
}

template <class T, operator_on<T> Op>
void exclusive_scan(const vector<T>& input, vector<T>& output, const std::type_identity_t<T>& init,
                    const Op&) {
    detail::scan<Op>(detail::scan_kind::exclusive, input, output, std::addressof(init));
}

// The same forms, into a sub-range that is a temporary.
template <class E, class T, class... Rest>
    requires(!std::is_const_v<T>)
void inclusive_scan(const E& input, subrange<T>&& output, const Rest&... rest) {
    vex::inclusive_scan(input, output, rest...);
}

template <class E, class T, class... Rest>
    requires(!std::is_const_v<T>)
void exclusive_scan(const E& input, subrange<T>&& output, const Rest&... rest) {
    vex::exclusive_scan(input, output, rest...);
}

} // namespace vex
