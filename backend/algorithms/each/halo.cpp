#include "algorithms/each/halo.hpp"

#include "algorithms/each/for_each.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "terms/formula.hpp"

#include <vexil/types.hpp>

#include <algorithm>

namespace vex::detail {

halo::halo(const layout& source, const type_ref& index, std::vector<buffer> wanted,
           std::vector<std::size_t> counts)
    : index_(index), copies_{source.queues, {0}} {
    complete_rows(source.queues, counts);
    std::vector<std::size_t> sent(source.parts());
    std::size_t arrived = 0;
    for (std::size_t part = 0; part < source.parts(); ++part) {
        for (std::size_t holder = 0; holder < source.parts(); ++holder) {
            const std::size_t count = counts[routes_.size()];
            routes_.push_back({holder, sent[holder], count, arrived});
            sent[holder] += count;
            arrived += count;
        }
        copies_.offsets.push_back(arrived);
    }
    sent_ = layout::from_sizes(source.queues, sent);
    picks_ = from_own_parts(index->size, copies_, std::move(wanted));
    if (source.parts() == 1) return;

    picks_ = send_back(picks_);
    const term places = vector_term(index, picks_);
    const term firsts = per_partition_term(type_of<std::uint64_t>(), source.offsets);
    for (std::size_t part = 0; part < source.parts(); ++part)
        for_each(work_range::of(sent_, part), places,
                 formula(index, "return index - first;", {{"index", places}, {"first", firsts}}));
}

vector_storage halo::exchange(const term& items, const queue_list& queues) const {
    shared_call("the ghosts of a matrix or a graph", queues).vector(picks_);
    vector_storage outgoing(items.type()->size, {queues, sent_.offsets});
    for (std::size_t part = 0; part < queues.size(); ++part)
        if (sent_.part_size(part) > 0)
            for_each(work_range::of(outgoing.shape(), part), vector_term(items.type(), outgoing),
                     gather_term(buffer_term(index_, picks_.part(part)), items));
    if (queues.size() == 1) return outgoing;

    vector_storage copies(items.type()->size, {queues, copies_.offsets});
    all_to_all(outgoing, routes_, copies);
    return copies;
}

vector_storage halo::send_back(const vector_storage& items) const {
    std::vector<transfer> back;
    for (std::size_t part = 0; part < copies_.parts(); ++part) {
        for (std::size_t holder = 0; holder < copies_.parts(); ++holder) {
            const transfer& out = route(holder, part);
            back.push_back(
                {part, out.to - copies_.offsets[part], out.count, sent_.offsets[holder] + out.first});
        }
    }
    vector_storage returned(items.item_bytes(), sent_);
    all_to_all(items, back, returned);
    return returned;
}

std::vector<std::uint64_t> halo::group_starts(std::size_t holder) const {
    std::vector<std::uint64_t> starts(copies_.parts() + 1, sent_.part_size(holder));
    for (std::size_t part = 0; part < copies_.parts(); ++part)
        starts[part] = route(holder, part).first;
    return starts;
}

void halo_news::count(std::size_t holder, const std::vector<std::size_t>& starts) {
    std::ranges::copy(starts, &starts_[holder * starts.size()]);
}

void halo_news::announce() {
    complete_rows(queues_, starts_);
    const std::size_t parts = queues_.size();
    const auto start = [&](std::size_t holder, std::size_t part) {
        return starts_[holder * (parts + 1) + part];
    };
    sent_ = received_ = {queues_, {0}};
    for (std::size_t part = 0, arrived = 0; part < parts; ++part) {
        for (std::size_t holder = 0; holder < parts; ++holder) {
            if (holder == part) continue;
            transfers_.push_back(
                {holder, start(holder, part), start(holder, part + 1) - start(holder, part), arrived});
            arrived += transfers_.back().count;
        }
        received_.offsets.push_back(arrived);
        sent_.offsets.push_back(sent_.size() + start(part, parts));
    }
}

vector_storage halo_news::send(std::size_t item_bytes, std::vector<buffer> items) const {
    vector_storage received(item_bytes, received_);
    all_to_all(from_own_parts(item_bytes, sent_, std::move(items)), transfers_, received);
    return received;
}

} // namespace vex::detail
