#include "engines/fragment.hpp"

#include "runtime/launch.hpp"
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

/// The operands of a kernel, as they lie in one site.
class site_operands {
public:
    site_operands(const recipe& parts, const short_list<operand>& operands, const site& where) {
        const operand* bound = operands.data();
        for (const recipe::ingredient& part : parts.ingredients())
            for (const slot& place : part.slots())
                locate(place, *bound++, where);
    }

    bool are_aligned_to(std::size_t bytes) const { return vector_address_bits_ % bytes == 0; }

    /// OpenCL 1.2 cannot pass a pointer into a buffer, so kernels on sub-ranges take offsets too.
    bool need_offsets() const { return need_offsets_; }

    void add_to(pending_launch& call) const {
        for (const auto& [items, value, bytes, offset] : arguments_) {
            if (items != nullptr) call.add_pointer(items->memory().get(), 0, items->bytes());
            if (items == nullptr || need_offsets_) call.add_value(value != nullptr ? value : &offset, bytes);
        }
    }

private:
    /// A buffer and its offset; a scalar's value; or a position, which is only an offset.
    struct argument {
        const buffer* items = nullptr;
        const void* value = nullptr;
        std::size_t bytes = sizeof offset;
        std::uint64_t offset = 0;
    };

    void locate(const slot& place, const operand& bound, const site& where) {
        if (place.repeats > 0) return;
        argument& next = arguments_.emplace_back();
        if (place.takes_buffer()) {
            next.items = &buffer_of(bound, where);
            next.offset = next.items->offset();
            need_offsets_ = need_offsets_ || next.offset != 0;
            if (place.leaf == node_kind::vector && next.items->memory())
                vector_address_bits_ |= next.offset | (next.items->memory()->is_aligned() ? 0U : 1U);
        } else if (place.leaf == node_kind::position) {
            next.offset = *static_cast<const std::uint64_t*>(bound.value) + where.offset;
        } else {
            next.value = static_cast<const std::byte*>(bound.value) + where.part * bound.stride;
            next.bytes = place.type->size;
        }
    }

    short_list<argument> arguments_;
    std::uint64_t vector_address_bits_ = 0;
    bool need_offsets_ = false;
};

} // namespace

// Defined here, so that `{}` does not first zero the kilobytes that its lists have room for.
fragment::fragment() = default;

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
                      const argument_list& arguments) const try {
    if (is_remote(where.queue)) return;
    const bool is_host = where.queue.device().traits().is_host();
    const bool on_host = is_host && plan.order == schedule::chunks;
    const site_operands operands(parts_, operands_, where);
    const bool aligned = operands.are_aligned_to(is_host ? memory_alignment : 16);
    const common_constants common{.threads = plan.shape.threads,
                                  .rows = plan.shape.rows,
                                  .pack = plan.shape.pack,
                                  .prefetch_tiles = plan.shape.prefetch_tiles,
                                  .word_bytes = !aligned  ? 1U
                                                : on_host ? 32U
                                                          : 16U,
                                  .on_host = on_host,
                                  .stream_stores =
                                      on_host && aligned && plan.outgrows_cache && !overwrites_input(where),
                                  .takes_offsets = operands.need_offsets()};

    pending_launch call(where.queue, arguments);
    operands.add_to(call);
    call.run(*find_kernel(where.queue, parts_, common, entry, plan.variant),
             {{blocks, 1, 1}, {plan.shape.threads, 1, 1}});
} catch (...) {
    ranks_of(where.queue).fail(std::current_exception());
}

} // namespace vex::detail
