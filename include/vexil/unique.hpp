// One output per run of adjacent equal keys. Keys are an expression or a tuple of them.
// Both resize their outputs as reduce_by_key does, block, and return the number of runs.
#pragma once

#include <vexil/detail/compaction_primitives.hpp>
#include <vexil/detail/keys.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstddef>

namespace vex {

namespace detail {

template <class Equal, class Keys>
concept equality_on = std::same_as<Equal, default_equality> || predicate_on_keys<Equal, Keys>;

} // namespace detail

/// The first key of each run.
template <detail::columns Keys, detail::vectors_for_keys<Keys> Outputs,
          detail::equality_on<Keys> Equal = detail::default_equality>
std::size_t unique(const Keys& keys, Outputs&& outputs, const Equal& = {}) {
    using namespace detail;
    return detail::unique(lower_columns(as_columns(keys)), equality_of<Equal>(),
                          lower_columns(as_columns(outputs)));
}

/// The first key of each run, and its length.
template <detail::columns Keys, detail::vectors_for_keys<Keys> RunKeys, detail::integer_output Counts,
          detail::equality_on<Keys> Equal = detail::default_equality>
std::size_t run_length_encode(const Keys& keys, RunKeys&& run_keys, Counts&& counts, const Equal& = {}) {
    using namespace detail;
    return detail::run_length_encode(lower_columns(as_columns(keys)), equality_of<Equal>(),
                                     lower_columns(as_columns(run_keys)), lower(as_node(counts)));
}

} // namespace vex
