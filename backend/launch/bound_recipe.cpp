#include "launch/bound_recipe.hpp"

#include "base/text.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/programs/launch.hpp"
#include "runtime/programs/programs.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "runtime/queues/index_watch.hpp"
#include "terms/index_map.hpp"
#include "terms/resident_value.hpp"

#include <vexil/compiled/base/lifetimes.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Null for an operand that is no vector.
const buffer* buffer_of(const operand& bound, const work_range& where) {
    static const immortal<buffer> none;
    const vector_storage* items = bound.vector();
    if (items == nullptr) return std::get_if<buffer>(&bound.data);
    const queue_list& queues = items->shape().queues;
    if (queues.empty()) return &*none;
    if (bound.reads != reading::any_copy) return &items->part(where.part);
    const auto own = std::ranges::find(queues, where.queue.context(), &backend::command_queue::context);
    return &items->part(static_cast<std::size_t>(own - queues.begin()));
}

/// Whether one address and one set of strides can serve for both, as they do for the points of a stencil.
bool can_follow(const operand& bound, const operand& leader) {
    const auto* items = std::get_if<buffer>(&bound.data);
    const auto* leading = std::get_if<buffer>(&leader.data);
    const auto step_alike = [](const map_axis& a, const map_axis& b) {
        return a.stride == b.stride && a.step == b.step;
    };
    return items != nullptr && leading != nullptr && leader.map && !leader.is_written &&
           items->memory() == leading->memory() && items->offset() == leading->offset() &&
           bound.type->id == leader.type->id && bound.map->from == coordinates::placed &&
           leader.map->from == coordinates::placed &&
           std::ranges::equal(bound.map->axes, leader.map->axes, step_alike);
}

/// The operands of a kernel, as they lie in one range. generate/program_hooks.cpp declares them in the same
/// order.
class range_operands {
public:
    range_operands(const recipe& parts, const short_list<operand>& operands, const work_range& where)
        : checks_indices_(parts.checks_indices()) {
        for (std::size_t n = 0; n < operands.size(); ++n) {
            const recipe::slot& place = parts.slots()[n];
            if (place.repeats != 0) continue;
            place.map.for_each_number([&](map_number which, unsigned axis) {
                arguments_.push_back(
                    {.bytes = place.map.is_narrow ? sizeof(int) : sizeof(std::int64_t),
                     .number = static_cast<std::uint64_t>(operands[n].map->number(which, axis))});
            });
            const bool is_only_a_map = place.map.from == coordinates::placed &&
                                       std::holds_alternative<position_data>(operands[n].data);
            if (place.map.follows == 0 && !is_only_a_map) locate(operands[n], where);
        }
    }

    bool are_aligned_to(std::size_t bytes) const { return vector_address_bits_ % bytes == 0; }

    /// OpenCL 1.2 cannot pass a pointer into a buffer, so kernels on sub-ranges take offsets too.
    bool need_offsets() const { return need_offsets_; }

    void add_to(pending_launch& call) const {
        for_each_parameter(
            [&](const buffer& items, memory_use use) {
                call.add_pointer(items.memory().get(), 0, items.bytes(), use);
            },
            [&](const void* value, std::size_t bytes, std::uint64_t) { call.add_value(value, bytes); });
        if (checks_indices_) call.add_index_report();
    }

    void teach(repeatable_call& learner) const {
        for_each_parameter([&](const buffer& items, memory_use use) { learner.note_buffer(items, use); },
                           [&](const void* value, std::size_t bytes, std::uint64_t mark) {
                               learner.note_value(value, bytes, mark);
                           });
        if (checks_indices_) learner.note_index_report();
    }

private:
    /// A buffer, with its offset as the number; a scalar's buffer, with no bytes; a scalar's value; or a
    /// number alone.
    struct argument {
        const buffer* items = nullptr;
        const void* value = nullptr;
        std::size_t bytes = sizeof number;
        std::uint64_t number = 0;
        std::uint64_t mark = 0; ///< of a scalar's value
    };

    void for_each_parameter(const auto& on_buffer, const auto& on_value) const {
        for (const auto& [items, value, bytes, number, mark] : arguments_) {
            const bool is_scalar = bytes == 0;
            if (items != nullptr) on_buffer(*items, is_scalar ? memory_use::read : memory_use::write);
            if (items == nullptr || (need_offsets_ && !is_scalar))
                on_value(value != nullptr ? value : &number, bytes, mark);
        }
    }

    void locate(const operand& bound, const work_range& where) {
        if (bound.pending) throw error("an operand has reached a kernel unprepared");
        if (const buffer* items = buffer_of(bound, where))
            locate(bound, *items);
        else if (const auto* scalar = std::get_if<scalar_data>(&bound.data))
            arguments_.push_back(
                {.value = scalar->on_part(where.part), .bytes = bound.type->size, .mark = bound.mark});
        else if (const auto* position = std::get_if<position_data>(&bound.data))
            arguments_.push_back({.number = position->offset + where.offset});
        else if (const resident_value* resident = resident_in(bound))
            locate(*resident, where);
    }

    // The slot of a formula takes a number that its compiler cannot know; see hook_writer.cpp.
    void locate(const resident_value& scalar, const work_range& where) {
        static constexpr float opaque = 1;
        if (scalar.copies.empty())
            arguments_.push_back({.value = &opaque, .bytes = sizeof opaque});
        else
            arguments_.push_back({.items = &scalar.copy_for(where.queue), .bytes = 0});
    }

    void locate(const operand& bound, const buffer& items) {
        arguments_.push_back({.items = &items, .number = items.offset()});
        need_offsets_ = need_offsets_ || items.offset() != 0;
        if (!bound.is_pointer && items.memory())
            vector_address_bits_ |= items.offset() | (items.memory()->is_aligned() ? 0U : 1U);
        if (!checks_indices_) return;
        if (bound.is_pointer) arguments_.push_back({.number = items.bytes() / bound.type->size});
        if (bound.type->size > index_watch::largest_item)
            throw error(formatted("indices are checked for items of up to {} bytes, and these have {}; use "
                                  "vex::unchecked(indices)",
                                  index_watch::largest_item, bound.type->size));
    }

    bool checks_indices_;
    short_list<argument> arguments_;
    std::uint64_t vector_address_bits_ = 0;
    bool need_offsets_ = false;
};

} // namespace

// Defined here, so that `{}` does not first zero the kilobytes that its lists have room for.
bound_recipe::bound_recipe() = default;

bound_recipe& bound_recipe::constant(std::string_view name, std::uint64_t value) {
    parts_.constant(name, value);
    return *this;
}

bound_recipe& bound_recipe::macros(std::string_view lines) {
    parts_.macros(lines);
    return *this;
}

bound_recipe& bound_recipe::alias(std::string_view name, const type_ref& type) {
    parts_.alias(name, type);
    return *this;
}

bound_recipe& bound_recipe::variable(std::string_view name, const type_ref& type, std::size_t count) {
    parts_.variable(name, type, count);
    return *this;
}

bound_recipe& bound_recipe::instance(std::string_view path, std::size_t number) {
    parts_.instance(path, number);
    return *this;
}

bound_recipe& bound_recipe::function(std::string_view name, const type_ref& type, const callable& called) {
    if (called->facts.is_exact_sum) refuse_exact_plus();
    parts_.function(name, type, called.function, called.captures.structure);
    add_operands(called.captures);
    return *this;
}

bound_recipe& bound_recipe::include(std::string_view path) {
    parts_.include(path);
    return *this;
}

void bound_recipe::add_operand(const operand& bound) {
    recipe::slot& place = parts_.slot_at(operands_.size());
    if (const auto* constant = std::get_if<constant_data>(&bound.data)) {
        place.constant = constant->value;
    } else if (bound.mark != 0) {
        const auto same =
            std::ranges::find_if(operands_, [&](const operand& each) { return each.is_same_as(bound); });
        place.repeats = static_cast<std::uint32_t>(operands_.end() - same);
    }
    if (bound.map) {
        place.map = bound.map->form();
        const auto leader =
            std::ranges::find_if(operands_, [&](const operand& each) { return can_follow(bound, each); });
        place.map.follows = static_cast<std::uint16_t>(operands_.end() - leader);
    }
    if (resident_in(bound) != nullptr) place.scalar = recipe::passing::by_address;
    operands_.push_back(bound);
}

void bound_recipe::add_operands(const term& source) {
    const std::size_t first = operands_.size();
    for (const operand& bound : source.operands)
        add_operand(bound);
    add_formulas(first);
}

// It also comes to the operands that it adds itself.
void bound_recipe::add_formulas(std::size_t first) {
    for (std::size_t slot = first; slot < operands_.size(); ++slot) {
        const resident_value* scalar = resident_in(operands_[slot]);
        if (scalar == nullptr || !scalar->copies.empty() || parts_.slots()[slot].repeats != 0) continue;
        parts_.derived(slot, operands_[slot].type, scalar->formula.structure);
        for (const operand& bound : scalar->formula.operands)
            add_operand(bound);
    }
}

bound_recipe& bound_recipe::reader(std::string_view name, const type_ref& type, const term& source) {
    parts_.reader(name, type, source.structure);
    add_operands(source);
    return *this;
}

bound_recipe& bound_recipe::formula(std::string_view name, const type_ref& type, const term& source,
                                    std::initializer_list<type_ref> parameters) {
    parts_.formula(name, type, source.structure, parameters);
    add_operands(source);
    return *this;
}

// What is stored to shares no parameter, so that one kernel serves in place and out of place.
bound_recipe& bound_recipe::writer(std::string_view name, const type_ref& type, const term& target) {
    const std::size_t first = operands_.size();
    parts_.writer(name, type, target.structure);
    const auto stored = stored_slots(*target.structure);
    for (std::size_t slot = 0; slot < target.operands.size(); ++slot) {
        if (std::ranges::count(stored, slot) == 0) {
            add_operand(target.operands[slot]);
            continue;
        }
        if (const auto& map = target.operands[slot].map) parts_.slot_at(operands_.size()).map = map->form();
        operands_.emplace_back(target.operands[slot]).is_written = true;
    }
    add_formulas(first);
    return *this;
}

bound_recipe& bound_recipe::append(const bound_recipe& other) {
    parts_.append(other.parts_);
    operands_.insert(operands_.end(), other.operands_.begin(), other.operands_.end());
    return *this;
}

void bound_recipe::measure(workload& work) const {
    std::size_t n = 0;
    for (const recipe::ingredient& part : parts_.ingredients()) {
        if (part.structure == nullptr) continue;
        if (part.what != recipe::role::derived) work.calls += part.structure->calls;
        for (const std::size_t end = n + part.structure->slots; n < end; ++n) {
            const operand& bound = operands_[n];
            const bool has_items = bound.vector() != nullptr || std::holds_alternative<buffer>(bound.data);
            if (!has_items || bound.is_pointer || bound.stays_in_cache || parts_.slots()[n].repeats > 0)
                continue;
            work.reads_hot_front = work.reads_hot_front || bound.has_hot_front;
            work.widest_item = std::max(work.widest_item, bound.type->size);
            work.narrowest_item = std::min(work.narrowest_item, bound.type->size);
            (part.what == recipe::role::writer ? work.written_item : work.read_item) += bound.type->size;
        }
    }
}

bool bound_recipe::overwrites_input(const work_range& where) const {
    for (const operand& output : operands_) {
        if (!output.is_written) continue;
        for (const operand& input : operands_)
            if (const buffer* items = buffer_of(input, where);
                items != nullptr && !input.is_written && overlap(*items, *buffer_of(output, where)))
                return true;
    }
    return false;
}

void bound_recipe::launch(const work_range& where, const launch_plan& plan, std::string_view entry,
                          std::size_t blocks, const argument_list& arguments) const {
    on_owner(where.queue, [&] {
        const bool is_host = where.queue.device().traits().is_host();
        const bool on_host = is_host && plan.order == schedule::chunks;
        const range_operands operands(parts_, operands_, where);
        const bool aligned = operands.are_aligned_to(is_host ? memory_alignment : 16);
        const common_constants common{.threads = plan.shape.threads,
                                      .rows = plan.shape.rows,
                                      .pack = plan.shape.pack,
                                      .prefetch_tiles = plan.shape.prefetch_tiles,
                                      .word_bytes = !aligned  ? 1U
                                                    : on_host ? 32U
                                                              : 16U,
                                      .on_host = on_host,
                                      .stream_stores = on_host && aligned && plan.outgrows_cache &&
                                                       !overwrites_input(where),
                                      .takes_offsets = operands.need_offsets()};

        if (rehearsal::wanted() != nullptr) return want_kernel(where.queue, parts_, common, plan.variant);

        pending_launch call(where.queue, arguments);
        operands.add_to(call);
        const kernel_ref kernel = find_kernel(where.queue, parts_, common, entry, plan.variant);
        const driver::grid shape{{blocks, 1, 1}, {plan.shape.threads, 1, 1}};
        call.run(kernel, shape);
        if (repeatable_call* const learner = repeatable_call::learner()) {
            learner->note_launch(kernel, shape, arguments);
            operands.teach(*learner);
        }
    });
}

} // namespace vex::detail
