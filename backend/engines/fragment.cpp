#include "engines/fragment.hpp"

#include "runtime/overlap.hpp"
#include "runtime/pool.hpp"
#include "runtime/programs.hpp"
#include "runtime/ranks.hpp"

#include <vexil/detail/immortal.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

const buffer& buffer_of(const operand& bound, const site& where) {
    static const immortal<buffer> none;
    if (bound.memory != nullptr) return *bound.memory;
    return bound.vector->shape().parts() == 0 ? *none : bound.vector->part(where.part);
}

bool all_aligned(const short_list<slot>& slots, const short_list<operand>& operands, const site& where) {
    const std::size_t widest_word = where.queue.device().traits().is_host() ? memory_alignment : 16;
    for (std::size_t n = 0; n < slots.size(); ++n) {
        if (slots[n].leaf != node_kind::vector) continue;
        const buffer& items = buffer_of(operands[n], where);
        if (items.memory() && (!items.memory()->is_aligned() || items.offset() % widest_word != 0))
            return false;
    }
    return true;
}

bool any_offset(const short_list<slot>& slots, const short_list<operand>& operands, const site& where) {
    for (std::size_t n = 0; n < slots.size(); ++n)
        if (slots[n].takes_buffer() && buffer_of(operands[n], where).offset() != 0) return true;
    return false;
}

void bind(const slot& place, const operand& bound, const site& where, argument_list& arguments) {
    if (place.takes_buffer())
        arguments.add(buffer_of(bound, where));
    else if (place.leaf == node_kind::position)
        arguments.add(*static_cast<const std::uint64_t*>(bound.value) + where.offset);
    else
        arguments.add_bytes(static_cast<const std::byte*>(bound.value) + where.part * bound.stride,
                            place.type->size);
}

} // namespace

fragment& fragment::constant(std::string_view name, std::uint64_t value) {
    parts_.constant(name, value);
    return *this;
}

fragment& fragment::alias(std::string_view name, const type_ref& type) {
    parts_.alias(name, type);
    return *this;
}

fragment& fragment::function(std::string_view name, const type_ref& type, const function_ref& called) {
    parts_.function(name, type, called);
    return *this;
}

fragment& fragment::include(std::string_view path) {
    parts_.include(path);
    return *this;
}

fragment& fragment::reader(std::string_view name, const type_ref& type, const term& source) {
    parts_.reader(name, type, source.structure);
    operands_.insert(operands_.end(), source.operands.begin(), source.operands.end());
    return *this;
}

fragment& fragment::writer(std::string_view name, const type_ref& type, const term& target) {
    parts_.writer(name, type, target.structure);
    operands_.insert(operands_.end(), target.operands.begin(), target.operands.end());
    return *this;
}

fragment& fragment::append(const fragment& other) {
    parts_.append(other.parts_);
    operands_.insert(operands_.end(), other.operands_.begin(), other.operands_.end());
    return *this;
}

void fragment::measure(workload& work) const {
    for (const recipe::ingredient& part : parts_.ingredients()) {
        if (part.structure == nullptr) continue;
        work.calls += part.structure->calls;
        for (const slot& place : part.structure->slots) {
            if (place.leaf != node_kind::vector || place.repeats > 0) continue;
            work.reads_by_rank = work.reads_by_rank || place.role == slot_role::edge_source;
            work.widest_item = std::max(work.widest_item, place.type->size);
            work.narrowest_item = std::min(work.narrowest_item, place.type->size);
            (part.what == recipe::role::reader ? work.read_item : work.written_item) += place.type->size;
        }
    }
}

bool fragment::overwrites_input(const site& where) const {
    const short_list<slot> slots = parts_.slots();
    for (std::size_t written = 0; written < slots.size(); ++written) {
        if (!slots[written].addressed) continue;
        const buffer& output = buffer_of(operands_[written], where);
        for (std::size_t read = 0; read < slots.size(); ++read)
            if (slots[read].takes_buffer() && !slots[read].addressed &&
                overlap(buffer_of(operands_[read], where), output))
                return true;
    }
    return false;
}

void fragment::launch(const site& where, const launch_plan& plan, std::string_view entry, std::size_t blocks,
                      argument_list arguments) &&
    try {
    if (is_remote(where.queue)) return;
    const device_traits& device = where.queue.device().traits();
    const short_list<slot> slots = parts_.slots();
    const bool aligned = all_aligned(slots, operands_, where);
    const bool on_host = device.is_host() && plan.order == schedule::chunks;

    parts_.constant("THREADS", plan.shape.threads)
        .constant("ROWS", plan.shape.rows)
        .constant("PACK", plan.shape.pack);

    parts_.constant("PREFETCH_TILES", plan.shape.prefetch_tiles).constant("ON_HOST", on_host);
    parts_.constant("WORD_BYTES", !aligned ? 1 : on_host ? 32 : 16);
    parts_.constant("STREAM_STORES", on_host && aligned && plan.outgrows_cache && !overwrites_input(where));

    // OpenCL 1.2 cannot pass a pointer into a buffer, so kernels on sub-ranges take offsets too.
    const bool takes_offsets = any_offset(slots, operands_, where);
    if (takes_offsets) parts_.constant("TAKES_OFFSETS", 1);
    for (std::size_t n = 0; n < slots.size(); ++n) {
        if (slots[n].repeats > 0) continue;
        if (takes_offsets && slots[n].takes_buffer())
            arguments.add_with_offset(buffer_of(operands_[n], where));
        else
            bind(slots[n], operands_[n], where, arguments);
    }
    detail::launch(where.queue, *find_kernel(where.queue, parts_, entry, plan.variant), blocks,
                   plan.shape.threads, arguments);
} catch (...) {
    ranks_of(where.queue).fail(std::current_exception());
}

} // namespace vex::detail
