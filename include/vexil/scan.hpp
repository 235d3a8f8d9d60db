// Prefix sums under any associative operator. They accumulate in the output's type, work in place, and
// return once the work is queued.
#pragma once

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/detail/keys.hpp>
#include <vexil/functional.hpp>
#include <vexil/vector.hpp>
#include <vexil/views/subrange.hpp>

#include <concepts>
#include <memory>
#include <type_traits>

namespace vex {

namespace detail {

/// The address of `init`, or null if it equals `T()`.
template <class T>
const T* unless_default(const T& init) {
    if constexpr (opaque_type<T> && std::regular<T>) {
        if (init == T()) return nullptr;
    } else if constexpr (std::default_initializable<T>) {
        const T none = T();
        if (members_agree(*type_of<T>(), std::addressof(init), std::addressof(none))) return nullptr;
    }
    return std::addressof(init);
}

template <class E, class T, class Op>
void scan_with(const Op& op, scan_kind kind, const E& input, vector<T>& output,
               const std::type_identity_t<T>* init) {
    scan(kind, lower(as_node(input)), lower(as_node(output)), detail::operator_of<T>(op, input, output),
         init);
}

} // namespace detail

/// `output[i]` is the fold of `input[0..i]`.
template <class T, detail::expression_of<T> E, operator_on<T> Op>
void inclusive_scan(const E& input, vector<T>& output, const Op& op) {
    detail::scan_with(op, detail::scan_kind::inclusive, input, output, nullptr);
}

/// `output[i]` is the fold of `init` and `input[0..i]`.
template <class T, detail::expression_of<T> E, operator_on<T> Op>
void inclusive_scan(const E& input, vector<T>& output, const Op& op, const std::type_identity_t<T>& init) {
    detail::scan_with(op, detail::scan_kind::inclusive, input, output, std::addressof(init));
}

/// The sum, and VexCL's forms. Its programs pass 0 beside any operator, so an `init` of `T()` means none.
template <class T, detail::expression_of<T> E, operator_on<T> Op = plus<T>>
void inclusive_scan(const E& input, vector<T>& output, const std::type_identity_t<T>& init = T(),
                    const Op& op = Op()) {
    detail::scan_with(op, detail::scan_kind::inclusive, input, output, detail::unless_default(init));
}

/// `output[i]` is the fold of `init` and `input[0..i)`.
template <class T, detail::expression_of<T> E, operator_on<T> Op = plus<T>>
void exclusive_scan(const E& input, vector<T>& output, const std::type_identity_t<T>& init = T(),
                    const Op& op = Op()) {
    detail::scan_with(op, detail::scan_kind::exclusive, input, output, std::addressof(init));
}

// Two vectors of one type would otherwise pass for the iterators of std's scans, wherever those are found
// too.

template <class T, operator_on<T> Op = plus<T>>
void inclusive_scan(const vector<T>& input, vector<T>& output, const std::type_identity_t<T>& init,
                    const Op& op = Op()) {
    detail::scan_with(op, detail::scan_kind::inclusive, input, output, detail::unless_default(init));
}

template <class T, operator_on<T> Op>
void exclusive_scan(const vector<T>& input, vector<T>& output, const std::type_identity_t<T>& init,
                    const Op& op) {
    detail::scan_with(op, detail::scan_kind::exclusive, input, output, std::addressof(init));
}

/// The same forms, into a sub-range that is a temporary.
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

// Scans that restart wherever two adjacent keys differ. Keys are an expression or a tuple of them.

namespace detail {

template <class Keys, class E, class T, class Equal = default_equality, class Op = plus<T>>
void scan_runs(scan_kind kind, const Keys& keys, const E& values, vector<T>& output,
               const std::type_identity_t<T>* init, const Equal& equal = Equal(), const Op& op = Op()) {
    scan_by_key(kind, detail::keyed<T>(keys, values, equal, op, output), lower(as_node(output)), init);
}

} // namespace detail

/// `init` comes before each run's first item. As in inclusive_scan, `T()` means none.
template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E>
void inclusive_scan_by_key(const Keys& keys, const E& values, Output&& output,
                           const std::type_identity_t<T>& init = T()) {
    detail::scan_runs(detail::scan_kind::inclusive, keys, values, output, detail::unless_default(init));
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::predicate_on_keys<Keys> Equal, operator_on<T> Op>
void inclusive_scan_by_key(const Keys& keys, const E& values, Output&& output, const Equal& equal,
                           const Op& op) {
    detail::scan_runs(detail::scan_kind::inclusive, keys, values, output, nullptr, equal, op);
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::predicate_on_keys<Keys> Equal, operator_on<T> Op>
void inclusive_scan_by_key(const Keys& keys, const E& values, Output&& output, const Equal& equal,
                           const Op& op, const std::type_identity_t<T>& init) {
    detail::scan_runs(detail::scan_kind::inclusive, keys, values, output, detail::unless_default(init), equal,
                      op);
}

/// Every run starts from `init`.
template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E>
void exclusive_scan_by_key(const Keys& keys, const E& values, Output&& output,
                           const std::type_identity_t<T>& init = T()) {
    detail::scan_runs(detail::scan_kind::exclusive, keys, values, output, std::addressof(init));
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::predicate_on_keys<Keys> Equal, operator_on<T> Op>
void exclusive_scan_by_key(const Keys& keys, const E& values, Output&& output, const Equal& equal,
                           const Op& op, const std::type_identity_t<T>& init = T()) {
    detail::scan_runs(detail::scan_kind::exclusive, keys, values, output, std::addressof(init), equal, op);
}

} // namespace vex
