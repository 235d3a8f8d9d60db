#include "libraries/vexil/entries.hpp"
#include "libraries/vexil/row_queue.hpp"

#include <vexil/compaction.hpp>
#include <vexil/grouping.hpp>
#include <vexil/merge.hpp>
#include <vexil/segments.hpp>

#include <cstdint>

namespace bench {

contender vexil_entries::operator()(const copy_if& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const vexil_output<std::uint32_t> kept(queue.get(), x->size());
    const vexil_scalar<std::uint32_t> count(queue.get());
    return queue.queued(work, [=] { vex::copy_if_into(*x, (*x & 1U) != 0U, *kept, *count); }, kept, count);
}

contender vexil_entries::operator()(const stable_partition& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const vexil_output<std::uint32_t> parted(queue.get(), x->size());
    const host_array<std::uint32_t> count(1);
    const auto call = [=] {
        count[0] = static_cast<std::uint32_t>(vex::stable_partition(*x, (*x & 1U) != 0U, *parted));
    };
    return queue.blocking(work, call, parted, count);
}

/// The output starts with the room that the call would give it, which keeps it out of the scratch.
contender vexil_entries::operator()(const unique& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.view(work.keys);
    const vexil_output<std::uint32_t> run_keys(queue.get(), keys->size());
    const host_array<std::uint32_t> count(1);
    const auto call = [=] { count[0] = static_cast<std::uint32_t>(vex::unique(*keys, *run_keys)); };
    return queue.blocking(work, call, run_keys, count);
}

contender vexil_entries::operator()(const merge& work) const {
    const row_queue queue(home, name);
    const auto a = queue.view(work.a);
    const auto b = queue.view(work.b);
    const vexil_output<std::uint32_t> merged(queue.get(), a->size() + b->size());
    return queue.queued(work, [=] { vex::merge(*a, *b, *merged); }, merged);
}

contender vexil_entries::operator()(const lower_bound& work) const {
    const row_queue queue(home, name);
    const auto sorted = queue.view(work.sorted);
    const auto needles = queue.view(work.needles);
    const vexil_output<std::uint32_t> positions(queue.get(), needles->size());
    return queue.queued(work, [=] { vex::lower_bound(*sorted, *needles, *positions); }, positions);
}

contender vexil_entries::operator()(const histogram& work) const {
    const row_queue queue(home, name);
    const auto samples = queue.view(work.samples);
    const vexil_output<std::uint32_t> counts(queue.get(), histogram::bins);
    return queue.queued(work, [=] { vex::histogram(*samples, *counts); }, counts);
}

contender vexil_entries::operator()(const segmented_reduce& work) const {
    const row_queue queue(home, name);
    const auto values = queue.view(work.values);
    const vex::checked_segments segments = work.length > 0 ? vex::equal_segments(work.segments(), work.length)
                                                           : vex::checked_segments(*queue.view(work.offsets));
    const vexil_output<float> totals(queue.get(), work.segments());
    return queue.queued(work, [=] { vex::segmented_reduce(*values, segments, *totals); }, totals);
}

contender vexil_entries::operator()(const reduce_by_group& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.view(work.keys);
    const auto values = queue.view(work.values);
    const vexil_output<std::uint32_t> group_keys(queue.get(), work.most_groups());
    const vexil_output<float> totals(queue.get(), work.most_groups());
    const host_array<std::uint32_t> count(1);
    const auto call = [=] {
        count[0] = static_cast<std::uint32_t>(vex::reduce_by_group(*keys, *values, *group_keys, *totals));
    };
    return queue.queued(work, call, group_keys, totals, count);
}

} // namespace bench
