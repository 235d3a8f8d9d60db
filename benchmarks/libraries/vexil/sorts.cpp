#include "libraries/vexil/entries.hpp"
#include "libraries/vexil/row_queue.hpp"

#include <vexil/function.hpp>
#include <vexil/functional.hpp>
#include <vexil/segments.hpp>
#include <vexil/sort.hpp>

#include <cstdint>

namespace bench {

template <class T>
contender vexil_entries::operator()(const sort_keys<T>& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.working_copy(work.keys);
    return queue.queued(work, [=] { vex::sort(*keys); }, keys);
}

template contender vexil_entries::operator()(const sort_keys<std::uint32_t>&) const;
template contender vexil_entries::operator()(const sort_keys<float>&) const;
template contender vexil_entries::operator()(const sort_keys<std::uint64_t>&) const;

template <class Key, class Value>
contender vexil_entries::operator()(const sort_pairs<Key, Value>& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.working_copy(work.keys);
    const auto values = queue.working_copy(work.values);
    return queue.queued(work, [=] { vex::sort_by_key(*keys, *values); }, keys, values);
}

template contender vexil_entries::operator()(const sort_uint32_pairs&) const;
template contender vexil_entries::operator()(const sort_pairs<float, std::uint32_t>&) const;
template contender vexil_entries::operator()(const sort_pairs<std::uint64_t, std::uint64_t>&) const;

contender vexil_entries::operator()(const sort_by_comparator& work) const {
    VEX_FUNCTION(bool, device_user_order, (std::uint32_t, a)(std::uint32_t, b),
                 return (a ^ 0x55555555U) < (b ^ 0x55555555U););
    const row_queue queue(home, name);
    const auto keys = queue.working_copy(work.keys);
    return queue.queued(work, [=] { vex::sort(*keys, device_user_order); }, keys);
}

contender vexil_entries::operator()(const top_k& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.view(work.keys);
    const vexil_output<std::uint32_t> least(queue.get(), work.k);
    return queue.queued(work, [=, k = work.k] { vex::top_k(*keys, k, *least, vex::less<>()); }, least);
}

contender vexil_entries::operator()(const segmented_sort& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.working_copy(work.keys);
    const vex::checked_segments segments(*queue.view(work.offsets));
    return queue.queued(work, [=] { vex::segmented_sort(*keys, segments); }, keys);
}

} // namespace bench
