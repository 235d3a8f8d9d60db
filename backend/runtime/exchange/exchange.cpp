#include "runtime/exchange/exchange.hpp"

#include "runtime/exchange/rank_transfer.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/recording/recorder.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// For queues of two backends, which cannot wait for each other.
void move_through_host(const device_bytes& from, const device_bytes& to) {
    const std::size_t bytes = from.memory.bytes();
    constexpr std::size_t round_bytes = std::size_t{64} << 20;
    std::vector<std::byte> host(std::min(bytes, round_bytes));
    for (std::size_t done = 0; done < bytes; done += round_bytes) {
        const std::size_t size = std::min(round_bytes, bytes - done);
        from.memory.read_bytes(from.queue, done, size, host.data(), completion::blocking);
        to.memory.write_bytes(to.queue, done, size, host.data(), completion::blocking);
    }
}

stream_place place_for(const device_bytes& items, memory_use kind) {
    const queue_state& queue = items.queue.state();
    return {*queue.stream, items.memory.memory()->for_use_on(*queue.memory, kind), items.memory.offset()};
}

void move_between_queues(const device_bytes& from, const device_bytes& to) {
    const std::size_t bytes = from.memory.bytes();
    const stream_place source = place_for(from, memory_use::read);
    const stream_place target = place_for(to, memory_use::write);
    if (target.stream.reaches(source.stream)) {
        target.stream.fetch(source.stream, source.memory, source.offset, target.memory, target.offset, bytes);
    } else if (source.stream.has_gates() && target.stream.has_gates()) {
        to.queue.state().relays.from(from.queue.state().stream)->send(source, target, bytes);
    } else {
        return move_through_host(from, to);
    }
    to.queue.state().transferred_bytes += bytes;
}

void move_bytes(const device_bytes& from, const device_bytes& to) {
    if (from.queue == to.queue)
        return copy_bytes(to.queue, from.memory, 0, to.memory, 0, from.memory.bytes());
    issue(to.queue, step_kind::outside_graphs,
          [from, to](driver::stream&) { move_between_queues(from, to); });
}

} // namespace

std::vector<std::byte> all_gather(const vector_storage& items) {
    std::vector<std::byte> bytes(items.size() * items.item_bytes());
    items.read(0, items.size(), bytes.data(), completion::blocking, items.shape().queues);
    return bytes;
}

vector_storage copy_to_each(const queue_list& queues, std::size_t item_bytes,
                            std::span<const std::byte> items) {
    const std::size_t count = items.size() / item_bytes;
    std::vector<buffer> parts;
    parts.reserve(queues.size());
    for (const backend::command_queue& queue : queues)
        parts.emplace_back(queue, items.size(), items.data());
    vector_storage copies(item_bytes);
    copies.adopt(layout::from_sizes(queues, std::vector(queues.size(), count)), std::move(parts));
    return copies;
}

vector_storage share_with_all(const vector_storage& items, const queue_list& queues) {
    return share_ranges(items, queues, std::vector(queues.size(), item_range{0, items.size()}));
}

vector_storage share_ranges(const vector_storage& items, const queue_list& queues,
                            const std::vector<item_range>& ranges) {
    layout shape{queues, {0}};
    for (const auto& [begin, end] : ranges)
        shape.offsets.push_back(shape.size() + end - begin);
    const vector_storage copies(items.item_bytes(), shape);

    // For ranks, one gather costs less than a message from each to each.
    const layout& held = items.shape();
    if (ranks_of(held.queues).size() > 1) {
        issue(queues.front(), step_kind::outside_graphs, [=](driver::stream&) {
            const std::vector<std::byte> all = all_gather(items);
            for (std::size_t part = 0; part < queues.size(); ++part)
                copies.part(part).write_bytes(queues[part], 0, copies.part(part).bytes(),
                                              all.data() + ranges[part].begin * items.item_bytes(),
                                              completion::blocking);
        });
        return copies;
    }

    std::vector<transfer> sent;
    for (std::size_t part = 0; part < queues.size(); ++part) {
        for (std::size_t holder = 0; holder < held.parts(); ++holder) {
            const std::size_t begin = std::max(ranges[part].begin, held.offsets[holder]);
            const std::size_t end = std::min(ranges[part].end, held.offsets[holder + 1]);
            if (begin < end)
                sent.push_back({holder, begin - held.offsets[holder], end - begin,
                                shape.offsets[part] + begin - ranges[part].begin});
        }
    }
    all_to_all(items, sent, copies);
    return copies;
}

void all_to_all(const vector_storage& source, std::span<const transfer> transfers,
                const vector_storage& target) {
    const auto items_of = [](const vector_storage& items, std::size_t part, std::size_t first,
                             std::size_t count) {
        const std::size_t bytes = items.item_bytes();
        return device_bytes{items.shape().queues[part],
                            items.part(part).window(first * bytes, count * bytes)};
    };
    const std::vector<std::size_t>& offsets = target.shape().offsets;
    rank_group& ranks = ranks_of(source.shape().queues);
    shared_call("a copy between devices", source.shape().queues).vector(source).vector(target);

    std::vector<rank_transfer> between_ranks;
    for (const transfer& sent : transfers) {
        const std::size_t last = std::min(sent.to + sent.count, target.size());
        for (std::size_t begin = sent.to, end = 0; begin < last; begin = end) {
            const std::size_t part = std::ranges::upper_bound(offsets, begin) - offsets.begin() - 1;
            end = std::min(last, offsets[part + 1]);
            const device_bytes from = items_of(source, sent.part, sent.first + begin - sent.to, end - begin);
            const device_bytes to = items_of(target, part, begin - offsets[part], end - begin);
            if (ranks.size() == 1)
                move_bytes(from, to);
            else if (owner_of(from.queue) != owner_of(to.queue))
                between_ranks.push_back({from, to});
            else if (!is_remote(from.queue))
                ranks.alone([&] { move_bytes(from, to); });
        }
    }
    if (between_ranks.empty()) return;
    issue(source.shape().queues.front(), step_kind::outside_graphs,
          [&ranks, sent = std::move(between_ranks)](driver::stream&) { send_across(ranks, sent); });
}

void send_items(const vector_storage& from, const layout& shape, const vector_storage& to) {
    std::vector<transfer> parts;
    parts.reserve(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        parts.push_back({part, 0, shape.part_size(part), shape.offsets[part]});
    all_to_all(from, parts, to);
}

} // namespace vex::detail
