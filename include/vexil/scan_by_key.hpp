// Scans that restart wherever two adjacent keys differ. Keys are an expression or a tuple of them.
#pragma once

#include <vexil/detail/keys.hpp>
#include <vexil/detail/primitives.hpp>
#include <vexil/functional.hpp>
#include <vexil/vector.hpp>

#include <memory>
#include <type_traits>

namespace vex {

namespace detail {

template <class Equal, class Op, class Keys, class E, class T>
void scan_by_key(scan_kind kind, const Keys& keys, const E& values, vector<T>& output, const T& init) {
    with_keyed_values<Equal, Op>(keys, values, [&](keyed_values input) {
        scan_by_key(kind, std::move(input), lower(as_node(output)), std::addressof(init));
    });
}

} // namespace detail

/// As in VexCL, `init` has no effect on an inclusive scan.
template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E>
void inclusive_scan_by_key(const Keys& keys, const E& values, Output&& output,
                           const std::type_identity_t<T>& init = T()) {
    detail::scan_by_key<detail::default_equality, plus<T>>(detail::scan_kind::inclusive, keys, values, output,
                                                           init);
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::predicate_on_keys<Keys> Equal, operator_on<T> Op>
void inclusive_scan_by_key(const Keys& keys, const E& values, Output&& output, const Equal&, const Op&,
                           const std::type_identity_t<T>& init = T()) {
    detail::scan_by_key<Equal, Op>(detail::scan_kind::inclusive, keys, values, output, init);
}

/// Every run starts from `init`.
template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E>
void exclusive_scan_by_key(const Keys& keys, const E& values, Output&& output,
                           const std::type_identity_t<T>& init = T()) {
    detail::scan_by_key<detail::default_equality, plus<T>>(detail::scan_kind::exclusive, keys, values, output,
                                                           init);
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::predicate_on_keys<Keys> Equal, operator_on<T> Op>
void exclusive_scan_by_key(const Keys& keys, const E& values, Output&& output, const Equal&, const Op&,
                           const std::type_identity_t<T>& init = T()) {
    detail::scan_by_key<Equal, Op>(detail::scan_kind::exclusive, keys, values, output, init);
}

} // namespace vex
