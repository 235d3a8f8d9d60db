// Primitives that keep some of their items.
#pragma once

#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/detail/keys.hpp>
#include <vexil/detail/order.hpp>
#include <vexil/device_scalar.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstddef>

namespace vex {

// The items for which a condition is not zero, in their order. Items are an expression or a tuple of them,
// and are evaluated whether or not they are kept. Both forms block, and return the number kept.

/// Resizes the outputs to the number kept. To do that in one pass it gives them room for every item, which
/// they may keep; copy_if_into needs no such room.
template <detail::columns Items, detail::condition Condition, detail::vectors_for_keys<Items> Outputs>
std::size_t copy_if(const Items& items, const Condition& condition, Outputs&& outputs) {
    using namespace detail;
    return detail::copy_if(lower_columns(as_columns(items)), lower(as_node(condition)),
                           lower_columns(as_columns(outputs)));
}

/// Writes to the front of outputs that the caller has sized, and throws if they are too small.
template <detail::columns Items, detail::condition Condition, detail::vectors_for_keys<Items> Outputs>
std::size_t copy_if_into(const Items& items, const Condition& condition, Outputs&& outputs) {
    using namespace detail;
    return detail::copy_if_into(lower_columns(as_columns(items)), lower(as_node(condition)),
                                lower_columns(as_columns(outputs)));
}

/// The same without a wait. Outputs that prove too small make the queue's next wait throw.
template <detail::columns Items, detail::condition Condition, detail::vectors_for_keys<Items> Outputs,
          std::integral Count>
void copy_if_into(const Items& items, const Condition& condition, Outputs&& outputs,
                  device_scalar<Count>& count) {
    using namespace detail;
    detail::copy_if_into(lower_columns(as_columns(items)), lower(as_node(condition)),
                         lower_columns(as_columns(outputs)), count.storage());
}

// The items for which a condition is not zero, and then the others, each in their order.
// Both forms block, and return the number of the first kind.

/// The outputs have the size of the input, or are default-constructed.
template <detail::columns Items, detail::condition Condition, detail::vectors_for_keys<Items> Outputs>
std::size_t stable_partition(const Items& items, const Condition& condition, Outputs&& outputs) {
    using namespace detail;
    return detail::stable_partition(lower_columns(as_columns(items)), lower(as_node(condition)),
                                    lower_columns(as_columns(outputs)));
}

/// In place, on a vector or a tuple of them.
template <class Vectors, detail::condition Condition>
    requires detail::vectors_for_keys<Vectors, std::remove_reference_t<Vectors>>
std::size_t stable_partition(Vectors&& vectors, const Condition& condition) {
    return vex::stable_partition(vectors, condition, vectors);
}

// One output per run of adjacent equal keys. Keys are an expression or a tuple of them.
// Both resize their outputs as reduce_by_key does, block, and return the number of runs.

namespace detail {

template <class Equal, class Keys>
concept equality_on = std::same_as<Equal, default_equality> || predicate_on_keys<Equal, Keys>;

} // namespace detail

/// The first key of each run.
template <detail::columns Keys, detail::vectors_for_keys<Keys> Outputs,
          detail::equality_on<Keys> Equal = detail::default_equality>
std::size_t unique(const Keys& keys, Outputs&& outputs, const Equal& equal = {}) {
    using namespace detail;
    return detail::unique(lower_columns(as_columns(keys)), equality_of(equal, keys, outputs),
                          lower_columns(as_columns(outputs)));
}

/// The first key of each run, and its length.
template <detail::columns Keys, detail::vectors_for_keys<Keys> RunKeys, detail::integer_output Counts,
          detail::equality_on<Keys> Equal = detail::default_equality>
std::size_t run_length_encode(const Keys& keys, RunKeys&& run_keys, Counts&& counts,
                              const Equal& equal = {}) {
    using namespace detail;
    return detail::run_length_encode(lower_columns(as_columns(keys)),
                                     equality_of(equal, keys, run_keys, counts),
                                     lower_columns(as_columns(run_keys)), lower(as_node(counts)));
}

/// The index of the first item for which the condition is not zero, or the size if there is none. It stops
/// soon after that item, so later ones may or may not be evaluated. Blocks.
template <detail::condition Condition>
std::size_t find_if(const Condition& condition) {
    return detail::find_if(detail::lower(detail::as_node(condition)));
}

/// The same without a wait. Throws unless the type of `index` can hold the size.
template <detail::condition Condition, std::integral Index>
void find_if(const Condition& condition, device_scalar<Index>& index) {
    detail::find_if(detail::lower(detail::as_node(condition)), index.storage());
}

// The index of the first least key, or of the first greatest; 0, which is the size, if there are none.
// Keys are an expression or a tuple of them. Under `less` and `greater`, keys that hold a NaN are skipped
// unless there is nothing else. Both block.

/// The index of the first least key.
template <detail::columns Keys, detail::order_on<Keys> Less = less<>>
std::size_t min_element(const Keys& keys, const Less& order = {}) {
    return detail::min_element(detail::lower_columns(detail::as_columns(keys)),
                               detail::order_of<Keys>(order, keys));
}

/// The index of the first greatest key.
template <detail::columns Keys, detail::order_on<Keys> Less = less<>>
std::size_t max_element(const Keys& keys, const Less& order = {}) {
    return detail::max_element(detail::lower_columns(detail::as_columns(keys)),
                               detail::order_of<Keys>(order, keys));
}

} // namespace vex
