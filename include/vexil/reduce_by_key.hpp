// One output per run of adjacent equal keys: the run's first key, and the fold of its values.
// Keys are an expression or a tuple of them. The number of runs is returned, which blocks, or left
// on the devices.
#pragma once

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/detail/keys.hpp>
#include <vexil/device_scalar.hpp>
#include <vexil/functional.hpp>
#include <vexil/vector.hpp>

#include <cstddef>

namespace vex {

namespace detail {

template <class Keys, class E, class RunKeys, class T, class Equal = default_equality, class Op = plus<T>>
std::size_t reduce_runs(output_size size, const Keys& keys, const E& values, RunKeys& run_keys,
                        vector<T>& totals, const Equal& equal = Equal(), const Op& op = Op()) {
    return reduce_by_key(detail::keyed<T>(keys, values, equal, op, run_keys, totals),
                         lower_columns(as_columns(run_keys)), lower(as_node(totals)), size);
}

} // namespace detail

/// Resizes the outputs to the number of runs. To do that in one pass it gives them room for one run per
/// item, which they may keep; reduce_by_key_into needs no such room.
template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> RunKeys>
std::size_t reduce_by_key(const Keys& keys, const E& values, RunKeys&& run_keys, Output&& totals) {
    return detail::reduce_runs(detail::output_size::fitted, keys, values, run_keys, totals);
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> RunKeys,
          detail::predicate_on_keys<Keys> Equal, operator_on<T> Op>
std::size_t reduce_by_key(const Keys& keys, const E& values, RunKeys&& run_keys, Output&& totals,
                          const Equal& equal, const Op& op) {
    return detail::reduce_runs(detail::output_size::fitted, keys, values, run_keys, totals, equal, op);
}

/// Writes to the front of outputs that the caller has sized, and throws if they are too small.
template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> RunKeys>
std::size_t reduce_by_key_into(const Keys& keys, const E& values, RunKeys&& run_keys, Output&& totals) {
    return detail::reduce_runs(detail::output_size::given, keys, values, run_keys, totals);
}

template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> RunKeys,
          detail::predicate_on_keys<Keys> Equal, operator_on<T> Op>
std::size_t reduce_by_key_into(const Keys& keys, const E& values, RunKeys&& run_keys, Output&& totals,
                               const Equal& equal, const Op& op) {
    return detail::reduce_runs(detail::output_size::given, keys, values, run_keys, totals, equal, op);
}

/// The same without a wait. Outputs that prove too small make the queue's next wait throw.
template <detail::columns Keys, detail::output_vector Output, class T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> RunKeys, class Equal, operator_on<T> Op,
          std::integral Count>
    requires std::same_as<Equal, detail::default_equality> || detail::predicate_on_keys<Equal, Keys>
void reduce_by_key_into(const Keys& keys, const E& values, RunKeys&& run_keys, Output&& totals,
                        const Equal& equal, const Op& op, device_scalar<Count>& count) {
    using namespace detail;
    detail::reduce_by_key_into(detail::keyed<T>(keys, values, equal, op, run_keys, totals),
                               lower_columns(as_columns(run_keys)), lower(as_node(totals)), count.storage());
}

template <detail::columns Keys, detail::output_vector Output, detail::addable T = detail::value_t<Output>,
          detail::expression_of<T> E, detail::vectors_for_keys<Keys> RunKeys, std::integral Count>
void reduce_by_key_into(const Keys& keys, const E& values, RunKeys&& run_keys, Output&& totals,
                        device_scalar<Count>& count) {
    vex::reduce_by_key_into(keys, values, run_keys, totals, detail::default_equality(), plus<T>(), count);
}

} // namespace vex
