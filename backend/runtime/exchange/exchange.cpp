#include "runtime/exchange/exchange.hpp"

#include "runtime/exchange/rank_transfer.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

void move_bytes(const device_bytes& from, const device_bytes& to) {
    const std::size_t bytes = from.memory.bytes();
    if (from.queue == to.queue) return copy_bytes(to.queue, from.memory, 0, to.memory, 0, bytes);

    constexpr std::size_t round_bytes = std::size_t{64} << 20;
    std::vector<std::byte> host(std::min(bytes, round_bytes));
    for (std::size_t done = 0; done < bytes; done += round_bytes) {
        const std::size_t size = std::min(round_bytes, bytes - done);
        from.memory.read_bytes(from.queue, done, size, host.data(), completion::blocking);
        to.memory.write_bytes(to.queue, done, size, host.data(), completion::blocking);
    }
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
    const vector_storage copies(item_bytes, layout::from_sizes(queues, std::vector(queues.size(), count)));
    for (std::size_t part = 0; part < queues.size(); ++part)
        copies.write(part * count, count, items.data(), completion::blocking, queues);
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
    if (!between_ranks.empty()) send_across(ranks, between_ranks);
}

void send_items(const vector_storage& from, const layout& shape, const vector_storage& to) {
    std::vector<transfer> parts;
    parts.reserve(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        parts.push_back({part, 0, shape.part_size(part), shape.offsets[part]});
    all_to_all(from, parts, to);
}

} // namespace vex::detail
