#include "sparse/given_arrays.hpp"

#include "algorithms/each/for_each.hpp"
#include "base/text.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/views.hpp>

#include <cstring>
#include <limits>

namespace vex::detail {
namespace {

/// The CPU backend reads the caller's bytes where they are, and is done with them when a launch returns.
buffer host_share(const backend::command_queue& queue, const std::byte* first, std::size_t bytes) {
    const bool can_borrow = queue.device().traits().language == dialect::cpu && !records_work();
    return {queue, bytes, first, can_borrow ? use_host_pointer : backend::MEM_READ_WRITE};
}

/// Kernels take a plain array only from the start of its memory.
bool holds_shares(const vector_storage& items, const array_shares& shares) {
    for (std::size_t part = 0; part < shares.sizes.parts(); ++part)
        if (items.shape().offsets[part] != shares.firsts[part] || items.part(part).offset() != 0 ||
            items.shape().part_size(part) < shares.sizes.part_size(part))
            return false;
    return true;
}

vector_storage device_shares(const vector_storage& items, const array_shares& shares) {
    const layout& from = items.shape();
    vector_storage dealt(items.item_bytes());
    if (holds_shares(items, shares)) {
        std::vector<buffer> parts(from.parts());
        for (std::size_t part = 0; part < from.parts(); ++part)
            parts[part] = items.part(part);
        dealt.adopt(shares.sizes, std::move(parts));
        return dealt;
    }

    std::vector<transfer> transfers;
    for (std::size_t part = 0; part < from.parts(); ++part) {
        const std::size_t first = shares.firsts[part];
        for (std::size_t holder = 0; holder < from.parts(); ++holder) {
            const std::size_t begin = std::max(first, from.offsets[holder]);
            const std::size_t end = std::min(first + shares.sizes.part_size(part), from.offsets[holder + 1]);
            if (begin < end)
                transfers.push_back({holder, begin - from.offsets[holder], end - begin,
                                     shares.sizes.offsets[part] + begin - first});
        }
    }
    dealt.allocate(shares.sizes);
    all_to_all(items, transfers, dealt);
    return dealt;
}

template <class Signed>
std::size_t read_index(const void* from, bool is_signed) {
    Signed index;
    std::memcpy(&index, from, sizeof index);
    return is_signed ? static_cast<std::size_t>(index) : static_cast<std::make_unsigned_t<Signed>>(index);
}

} // namespace

given_array measured(given_array items) {
    if (!items.device) return items;
    const auto gives_size = [](const operand& bound) {
        const auto* position = std::get_if<position_data>(&bound.data);
        return bound.is_in_step() && (bound.vector() != nullptr || (position != nullptr && position->length));
    };
    if (std::ranges::any_of(items.device->operands, gives_size))
        items.length = properties_of(*items.device).second;
    return items;
}

given_array stored(const char* name, const given_array& items, const type_ref& type, const queue_list& queues,
                   std::size_t spare_length) {
    if (!items.device) return items;
    const term& given = *items.device;
    if (const queue_list own = properties_of(given).first; !own.empty())
        require_same_contexts(name, queues, own);
    const std::size_t known = measured(items).length;
    const std::size_t length = known == unknown_length ? spare_length : known;
    if (given.structure->kind == node_kind::vector && given.type()->id == type->id && length > 0 &&
        !given.operands.front().pending)
        return {.type = type, .length = length, .device = given};

    const term evaluated = vector_term(type, {type->size, layout::share(queues, length)});
    assign(evaluated, given);
    return {.type = type, .length = length, .device = evaluated};
}

vector_storage deal_out(const given_array& items, const array_shares& shares) {
    if (items.device) return device_shares(vector_of(*items.device), shares);
    const layout& sizes = shares.sizes;
    const std::size_t bytes = items.type->size;
    std::vector<buffer> parts(sizes.parts());
    for_each_own_part(sizes.queues, [&](std::size_t part) {
        if (sizes.part_size(part) > 0)
            parts[part] = host_share(sizes.queues[part],
                                     static_cast<const std::byte*>(items.host) + shares.firsts[part] * bytes,
                                     sizes.part_size(part) * bytes);
    });
    return from_own_parts(bytes, sizes, std::move(parts));
}

given_array on_host(const given_array& items) {
    if (!items.device) return items;
    const auto bytes = std::make_shared<std::vector<std::byte>>(all_gather(vector_of(*items.device)));
    return {.type = items.type, .host = bytes->data(), .length = items.length, .owner = bytes};
}

std::size_t index_at(const given_array& integers, std::size_t i) {
    const std::size_t bytes = integers.type->size;
    std::uint64_t fetched = 0;
    const void* from = &fetched;
    if (integers.device) {
        const vector_storage& items = vector_of(*integers.device);
        items.read(i, 1, &fetched, completion::blocking, items.shape().queues);
    } else {
        from = static_cast<const std::byte*>(integers.host) + i * bytes;
    }
    const bool is_signed = integers.type->kind == type_kind::signed_integer;
    if (bytes == 4) return read_index<std::int32_t>(from, is_signed);
    if (bytes == 8) return read_index<std::int64_t>(from, is_signed);
    return bytes == 2 ? read_index<std::int16_t>(from, is_signed) : read_index<std::int8_t>(from, is_signed);
}

std::string spell_index(const given_array& integers, std::size_t i) {
    const std::size_t index = index_at(integers, i);
    return integers.type->kind == type_kind::signed_integer
               ? formatted("{}", static_cast<std::ptrdiff_t>(index))
               : formatted("{}", index);
}

buffer as_numbers(const workbench& bench, const type_ref& type, const buffer& integers, std::size_t end,
                  std::size_t below) {
    // Read as it is, a negative integer lies beyond the end.
    if (type->size == bench.number->size &&
        (type->size == 8 || end <= std::numeric_limits<std::int32_t>::max()))
        return integers;
    const std::size_t count = integers.bytes() / type->size;
    buffer numbers = bench.numbers(count);
    for_each(
        bench.range(count), buffer_term(bench.number, numbers),
        formula(
            bench.number, "return (ulong)given + below < end + below ? (ulong)given : end;",
            {{"given", buffer_term(type, integers)}, {"end", scalar_of(end)}, {"below", scalar_of(below)}}));
    return numbers;
}

} // namespace vex::detail
