#include "algorithms/order/radix_select.hpp"

#include "algorithms/each/repartition.hpp"
#include "algorithms/fold/selection.hpp"
#include "algorithms/order/radix_passes.hpp"
#include "algorithms/order/radix_sort.hpp"
#include "algorithms/order/select_tuning.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "terms/formula.hpp"
#include "terms/resident_value.hpp"

#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <cstdint>

namespace vex::detail {
namespace {

/// A word that one kernel leaves on the device for the next.
class handed_word {
public:
    explicit handed_word(const backend::command_queue& queue)
        : value_(allocate_resident({queue}, sizeof(std::uint64_t), resident_value::origin::other)),
          memory_(value_->copy_for(queue)) {}

    const buffer& memory() const { return memory_; }
    term target() const { return buffer_term(type_of<std::uint64_t>(), memory_); }
    term value() const { return resident_term(type_of<std::uint64_t>(), value_); }

private:
    resident_data value_;
    buffer memory_;
};

/// What a sample and the pass after it leave beside the list.
struct sifting {
    explicit sifting(const backend::command_queue& queue)
        : bound_bits(queue), bound_index(queue), found(queue) {}

    handed_word bound_bits;
    handed_word bound_index;
    handed_word found; ///< the number of candidates
};

/// wide_t, of kernels/thread/entry.cl.
const type_ref& wide_type_for(const work_range& where, const term& keys) {
    return keys.type()->size > sizeof(std::uint32_t) ? type_of<std::uint64_t>()
                                                     : index_type_for(where.queue, where.size);
}

/// The first items of vectors on one queue, in the same memory.
records front_of(const records& vectors, std::size_t count) {
    std::vector<term> columns = columns_of(vectors);
    for (term& column : columns) {
        vector_storage front(column.type()->size);
        front.adopt(layout::from_sizes(layout_of(vectors).queues, {count}), {vector_of(column).part(0)});
        column = vector_term(column.type(), front);
    }
    return join_records(columns, 1);
}

class selector {
public:
    selector(const work_range& where, const records& input, const select_plan& plan, direction way)
        : where_(where), input_(input), plan_(plan), number_(input.keys.type()),
          wide_(wide_type_for(where, input.keys)), entries_(radix_key_constants(*number_, way)) {
        entries_.alias("key_t", make_scalar_type(type_kind::unsigned_integer, number_->size))
            .alias("number_t", number_)
            .alias("wide_t", wide_)
            .reader("number", number_, input.keys);
        if (plan.sample) sifted_.emplace(where.queue);
    }

    void sort_in_block(const records& output) const {
        const term listed = scratch(number_, capacity());
        const term indices = scratch(wide_, capacity());
        if (plan_.sample) {
            find_bound(*plan_.sample);
            sift(listed, indices);
        }

        bound_recipe code = last_block(listed, indices);
        code.writer("number", number_, output.keys).constant("HAS_INDICES", output.values.has_value());
        if (input_.values && output.values)
            code.reader("position", output.values->type(), *input_.values)
                .writer("position", output.values->type(), *output.values);
        code.include("device/sort_front.cl").launch(where_, plan_.block, "sort_front", 1, last_arguments());
    }

    /// Returns vectors of the plan's room, in which a stable sort puts the wanted records first.
    records list_in_order() const {
        const std::size_t size = std::max<std::size_t>(capacity(), plan_.quota.room);
        const scratch_records list(input_, layout::from_sizes({where_.queue}, {size}));
        const term payloads = side_by_side(input_);
        const term listed = side_by_side(list.items());
        if (plan_.sample) {
            find_bound(*plan_.sample);
            sift_in_order(payloads, listed);
        }

        bound_recipe code = last_block(list.items().keys, position_term());
        code.alias("payload_t", payloads.type())
            .reader("payload", payloads.type(), payloads)
            .reader("listed_payload", payloads.type(), listed)
            .writer("listed_payload", payloads.type(), listed)
            .writer("listed", number_, list.items().keys)
            .include("device/fit_list.cl");
        code.launch(where_, plan_.block, "fit_list", padding_blocks(where_, plan_), last_arguments());
        return front_of(list.items(), plan_.quota.room);
    }

private:
    std::size_t capacity() const { return plan_.sample ? plan_.sample->capacity : 0; }

    term scratch(const type_ref& type, std::size_t size) const {
        return buffer_term(type, buffer(where_.queue, size * type->size));
    }

    /// For kernels/block/radix_select.cl.
    bound_recipe selecting_block(const term& listed, const term& indices) const {
        bound_recipe code = entries_;
        code.alias("acc_t", index_type_for(where_.queue, where_.size))
            .constant("BATCH", plan_.batch)
            .constant("BIN_BITS", plan_.bin_bits)
            .reader("listed", number_, listed)
            .reader("listed_index", wide_, indices);
        return code;
    }

    /// Without a sample it is 0, and so no candidates are found.
    term value_of(handed_word sifting::* word) const {
        return sifted_ ? (*sifted_.*word).value() : scalar_of(std::uint64_t{0});
    }

    bound_recipe& add_bound(bound_recipe& code) const {
        return code.reader("bound_bits", wide_, value_of(&sifting::bound_bits))
            .reader("bound_index", wide_, value_of(&sifting::bound_index));
    }

    bound_recipe last_block(const term& listed, const term& indices) const {
        bound_recipe code = selecting_block(listed, indices);
        add_bound(code).reader("found", type_of<std::uint64_t>(), value_of(&sifting::found));
        return code;
    }

    argument_list last_arguments() const {
        return argument_list().add(where_.size).add(plan_.quota.wanted).add(plan_.quota.room).add(capacity());
    }

    void find_bound(const sample_plan& sample) const {
        const std::size_t batch_items = std::size_t{plan_.batch} * plan_.block.shape.threads;
        const term listed = scratch(number_, round_up(sample.size, batch_items));
        bound_recipe code = selecting_block(listed, position_term());
        code.writer("listed", number_, listed)
            .writer("bound_bits", wide_, sifted_->bound_bits.target())
            .writer("bound_index", wide_, sifted_->bound_index.target())
            .writer("found", wide_, sifted_->found.target())
            .include("device/find_bound.cl");
        argument_list arguments;
        arguments.add(sample.size).add(sample.stretch).add(sample.quota.wanted).add(sample.quota.room);
        code.launch(where_, plan_.block, "find_bound", 1, arguments);
    }

    void sift(const term& listed, const term& indices) const {
        workload keys;
        entries_.measure(keys);
        const launch_plan plan = plan_sift(where_, keys);

        bound_recipe code = entries_;
        add_bound(code).writer("listed", number_, listed).writer("listed_index", wide_, indices);
        code.include("device/sift_tiles.cl");
        code.launch(where_, plan, "sift_tiles", plan.blocks(where_.size),
                    argument_list().add(where_.size).add(capacity()).add(sifted_->found.memory()));
    }

    /// As copy_if does, on the scan engine.
    void sift_in_order(const term& payloads, const term& listed) const {
        bound_recipe source = entries_;
        add_bound(source)
            .alias("payload_t", payloads.type())
            .alias("condition_t", wide_)
            .reader("payload", payloads.type(), payloads)
            .include("parts/bound_condition.cl")
            .include("parts/condition_source.cl");
        const selection candidates(std::move(source), payloads.type(), where_.size);

        const type_ref& counter = candidates.items().op.accumulator;
        sink out = candidates.kept().sink_to({listed});
        out.code.writer("kept_count", counter, sifted_->found.target())
            .reader("first_kept", counter, scalar_of(std::uint64_t{0}))
            .reader("room", counter, scalar_of(std::uint64_t{capacity()}))
            .reader("is_last", counter, scalar_of(std::uint64_t{1}));
        scan(candidates.items(), out, nullptr, layout::from_sizes({where_.queue}, {where_.size}));
    }

    const work_range& where_;
    const records& input_;
    const select_plan& plan_;
    type_ref number_;
    type_ref wide_;
    bound_recipe entries_; ///< what kernels/thread/entry.cl needs, and load_number()
    std::optional<sifting> sifted_;
};

records list_all(const work_range& where, const records& input) {
    const scratch_records list(input, layout::from_sizes({where.queue}, {where.size}));
    copy_records(where, input, list.items());
    return list.items();
}

void select_front(const work_range& where, const records& input, std::size_t count, const records& output,
                  const callable& order) {
    const direction way = order->facts.order.value();
    const auto plan = plan_select(where, count, wide_type_for(where, input.keys)->size);
    if (plan && plan->sorts_in_block) return selector(where, input, *plan, way).sort_in_block(output);

    const records list = plan ? selector(where, input, *plan, way).list_in_order() : list_all(where, input);
    sort("top_k", list, order);
    copy_records(where.resized(count), list, output);
}

} // namespace

bool suits_radix_select(const term& keys, const callable& order) {
    return order->facts.order && computed_type(keys.type())->is_arithmetic() &&
           keys.type()->id == order->parameters.front().type->id;
}

void radix_select(const layout& shape, std::size_t part, const records& input, std::size_t count,
                  const records& output, const callable& order) {
    records from{part_of(with_shared_loads(input.keys), shape, part)};
    records to{part_of(output.keys, shape, part)};
    if (input.values && output.values) {
        from.values = converted(output.values->type(), part_of(*input.values, shape, part));
        to.values = part_of(*output.values, shape, part);
    }
    const work_range where{shape.queues[part], 0, 0, shape.part_size(part)};
    rehearsed([&] { within_block_limits([&] { select_front(where, from, count, to, order); }); });
}

} // namespace vex::detail
