#include "runtime/exchange.hpp"

#include "runtime/buffer.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

struct place {
    const backend::command_queue& queue;
    const buffer& memory;
    std::size_t offset;
};

void move_bytes(const place& from, const place& to, std::size_t bytes) {
    if (from.queue == to.queue)
        return copy_bytes(to.queue, from.memory, from.offset, to.memory, to.offset, bytes);

    constexpr std::size_t round_bytes = std::size_t{64} << 20;
    std::vector<std::byte> host(std::min(bytes, round_bytes));
    for (std::size_t done = 0; done < bytes; done += round_bytes) {
        const std::size_t size = std::min(round_bytes, bytes - done);
        from.memory.read_bytes(from.queue, from.offset + done, size, host.data(), completion::blocking);
        to.memory.write_bytes(to.queue, to.offset + done, size, host.data(), completion::blocking);
    }
}

} // namespace

std::vector<std::byte> all_gather(const vector_storage& items) {
    std::vector<std::byte> bytes(items.size() * items.item_bytes());
    items.read(0, items.size(), bytes.data(), completion::blocking, items.shape().queues);
    return bytes;
}

void all_to_all(const vector_storage& source, std::span<const transfer> transfers,
                const vector_storage& target) {
    const std::size_t item_bytes = source.item_bytes();
    const layout& shape = target.shape();
    for (const transfer& sent : transfers) {
        for (std::size_t part = 0; part < shape.parts(); ++part) {
            const std::size_t begin = std::max(sent.to, shape.offsets[part]);
            const std::size_t end = std::min(sent.to + sent.count, shape.offsets[part + 1]);
            if (begin >= end) continue;
            move_bytes({source.shape().queues[sent.part], source.part(sent.part),
                        (sent.first + begin - sent.to) * item_bytes},
                       {shape.queues[part], target.part(part), (begin - shape.offsets[part]) * item_bytes},
                       (end - begin) * item_bytes);
        }
    }
}

} // namespace vex::detail
