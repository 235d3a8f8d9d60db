#include "algorithms/fold/compaction.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/fold/count_type.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/scalars/scalar_state.hpp"
#include "base/text.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

bool ends_input(const layout& shape, std::size_t part) {
    return shape.part_size(part) > 0 && shape.offsets[part + 1] == shape.size();
}

void copy_front(const vector_storage& from, std::size_t count, const vector_storage& to) {
    const transfer front{0, 0, count, 0};
    all_to_all(from, {&front, 1}, to);
}

/// The items of an input that has been checked against `shape`.
term moved_to_first(const term& items, const layout& shape) {
    std::vector<term> columns = columns_of(storable(items));
    for (term& column : columns) {
        term stored = vector_term(column.type(), {column.type()->size, shape});
        for_each_own_part(shape.queues,
                          [&](std::size_t part) { for_each(work_range::of(shape, part), stored, column); });
        repartition(stored.operands.front(), all_on_first(shape.queues, shape.size()));
        column = stored;
    }
    return join_columns(columns);
}

} // namespace

sink compacting_scan::sink_to(std::vector<term> targets) const {
    sink out{kind, code, payload->size};
    if (late_output) {
        out.code.writer(late_writer, late_output, targets.back());
        targets.pop_back();
    }
    out.code.writer("output", payload, join_columns(targets));
    return out;
}

kept_counts count_kept(const fold& items, const layout& shape) {
    kept_counts counted{summarise(items, shape), {0}};
    const std::byte* summary = counted.summaries.data();
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        counted.offsets.push_back(counted.total());
        if (shape.part_size(part) == 0) continue;
        counted.offsets.back() += read_count(count_type_for(shape.size()), summary);
        summary += items.op.accumulator->size;
    }
    return counted;
}

vector_storage allocate_count(const layout& shape, count_place place) {
    std::vector<std::size_t> sizes(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        sizes[part] = ends_input(shape, part) ? 1 : 0;
    vector_storage count(sizeof(std::uint64_t));
    count.allocate(layout::from_sizes(shape.queues, sizes), nullptr,
                   place == count_place::host ? awaited_result : backend::MEM_READ_WRITE);
    if (repeatable_call* const learner = repeatable_call::learner()) learner->note_scratch(count.part(0));
    return count;
}

std::size_t repeat_or_count(call_signature& signature, const std::function<vector_storage()>& work) {
    std::uint64_t count = 0;
    repeatable_call call(signature, 1);
    if (call.is_known()) {
        const buffer word(call.queue(), sizeof count, nullptr, awaited_result);
        call.repeat({&word, 1});
        word.read_bytes(call.queue(), 0, sizeof count, &count, completion::blocking);
    } else {
        const vector_storage word = work();
        call.learn();
        word.read(0, 1, &count, completion::blocking, word.shape().queues);
    }
    return count;
}

void repeat_or_compact(call_signature& signature, const scalar_storage& count,
                       const std::function<void()>& work) {
    const queue_list& queues = count.queues();
    if (queues.size() != 1 || signature.queue() == nullptr || *signature.queue() != queues.front())
        signature.refuse();
    signature.add_bytes(&count.shared()->type->id, sizeof(digest));

    repeatable_call call(signature, 1);
    if (!call.is_known()) {
        work();
        return call.learn();
    }
    const type_ref& word = type_of<std::uint64_t>();
    const resident_data kept = allocate_resident(queues, word->size, resident_value::origin::fold);
    call.repeat({&kept->copies.front().memory, 1});
    count.assign(resident_term(word, kept));
}

compaction::compaction(const char* operation, std::initializer_list<input> inputs,
                       std::initializer_list<callable> functions, std::vector<term> outputs,
                       describer describe, count_place count)
    : operation_(operation), outputs_(operation, std::move(outputs)), describe_(std::move(describe)),
      signature_(operation, {}), count_(count) {
    layout_finder operands(operation);
    for (const auto& [name, items] : inputs) {
        operands.input(name, items);
        overwrites_inputs_ = overwrites_inputs_ || outputs_.are_read_by(items);
    }
    shape_ = operands.find(outputs_[0].shape().queues);

    if (count == count_place::host) {
        for (const auto& [name, items] : inputs)
            signature_.add(items);
        for (const callable& function : functions)
            signature_.add(function);
    } else if (shape_.parts() > 1) {
        for (const auto& [name, items] : inputs)
            items = moved_to_first(items, shape_);
        shape_ = all_on_first(shape_.queues, shape_.size());
    }
}

const compacting_scan& compaction::kept() {
    if (!described_) described_ = describe_(shape_);
    return *described_;
}

std::size_t compaction::fill(output_size size) {
    if (rehearsal::wanted() == nullptr) require_unrecorded(operation_); // which may go as far as the wait
    if (size == output_size::given || outputs_.are_views()) return fill_front();
    if (shape_.size() == 0) return replace_outputs(outputs_.allocate(shape_), 0);
    if (shape_.parts() == 1) {
        if (auto roomy = room_for_every_item()) {
            const std::size_t count = write_in_one_pass(outputs_.terms_of(*roomy), shape_.size());
            return replace_outputs(trimmed(std::move(*roomy), count), count);
        }
    }
    const kept_counts counted = count_kept(kept().items, shape_);
    const columns exact = outputs_.allocate(layout::share(shape_.queues, counted.total()));
    if (shape_.parts() == 1)
        write_in_one_pass(outputs_.terms_of(exact), counted.total());
    else
        write_and_exchange(counted, outputs_.terms_of(exact));
    return replace_outputs(exact, counted.total());
}

// The items beyond the count must stay as they are, so scratch starts as a copy of the outputs.
void compaction::fill(const scalar_storage& count) {
    const type_ref& word = type_of<std::uint64_t>();
    require_indices_below(operation_, *count.shared()->type, shape_.size() + 1);
    if (shape_.size() == 0) return count.assign(scalar_of(std::uint64_t{0}));

    const std::size_t room = room_in_outputs();
    const bool goes_aside = shape_.parts() > 1 || overwrites_inputs_;
    const columns aside = goes_aside ? outputs_.allocate(all_on_first(shape_.queues, room)) : columns();
    for (std::size_t c = 0; c < aside.size(); ++c)
        send_items(outputs_[c], outputs_[c].shape(), aside[c]);
    write(goes_aside ? outputs_.terms_of(aside) : outputs_.terms(),
          {std::vector<std::uint64_t>(shape_.parts()), std::vector<std::uint64_t>(shape_.parts(), room)}, {});
    for (std::size_t c = 0; c < aside.size(); ++c)
        copy_front(aside[c], room, outputs_[c]);

    const queue_list& queues = count.queues().empty() ? shape_.queues : count.queues();
    const bool is_there = queues.size() == 1 && queues == shape_.queues;
    count.assign(resident_term(word, resident_of(is_there ? kept_count_ : share_with_all(kept_count_, queues),
                                                 resident_value::origin::fold)));
}

std::size_t compaction::room_in_outputs() const {
    std::size_t room = shape_.size();
    for (std::size_t c = 0; c < outputs_.size(); ++c) {
        if (outputs_[c].shape().parts() > 0)
            require_same_contexts(operation_, shape_.queues, outputs_[c].shape().queues);
        room = std::min(room, outputs_[c].size());
    }
    return room;
}

std::size_t compaction::fill_front() {
    if (shape_.size() == 0) return 0;
    const std::size_t room = room_in_outputs();
    if (shape_.parts() > 1) {
        const kept_counts counted = count_kept(kept().items, shape_);
        require_room(counted.total(), room);
        write_and_exchange(counted, outputs_.terms());
        return counted.total();
    }
    if (!overwrites_inputs_) return require_room(write_in_one_pass(outputs_.terms(), room), room);

    const columns aside = outputs_.allocate(layout::share(shape_.queues, room));
    const std::size_t count = require_room(write_in_one_pass(outputs_.terms_of(aside), room), room);
    for (std::size_t c = 0; c < outputs_.size(); ++c)
        copy_front(aside[c], count, outputs_[c]);
    return count;
}

std::size_t compaction::require_room(std::size_t count, std::size_t room) const {
    if (count <= room) return count;
    for (std::size_t c = 0; c < outputs_.size(); ++c)
        require_room_in(operation_, outputs_[c], count);
    const std::string_view name = operation_;
    throw error(
        formatted("{}: there are {} results but an output has only {} items; make it larger, or call {}",
                  name, count, room, name.substr(0, name.rfind("_into"))));
}

// An output's own buffer, if nothing else uses it and it can hold `items`; otherwise a new one.
vector_storage compaction::reuse_or_allocate(std::size_t column, std::size_t items,
                                             std::size_t most_items) const {
    const vector_storage& old = outputs_[column];
    const layout shape = layout::share(shape_.queues, items);
    if (old.shape().queues != shape_.queues || old.is_view() || overwrites_inputs_)
        return {old.item_bytes(), shape};

    const buffer& memory = old.part(0);
    const std::size_t fits = memory.capacity() / old.item_bytes();
    if (memory.memory().use_count() != 1 || !memory.memory()->is_reusable() || fits < items ||
        fits > most_items)
        return {old.item_bytes(), shape};
    vector_storage same(old.item_bytes());
    same.adopt(shape, {memory.resized(items * old.item_bytes())});
    return same;
}

// Returns nothing if the device has not that much memory.
std::optional<compaction::columns> compaction::room_for_every_item() const {
    try {
        columns roomy;
        for (std::size_t c = 0; c < outputs_.size(); ++c)
            roomy.push_back(reuse_or_allocate(c, shape_.size(), std::numeric_limits<std::size_t>::max()));
        return roomy;
    } catch (const backend::out_of_memory&) {
        return std::nullopt;
    }
}

// Where so few items are kept that moving them costs next to nothing, the room goes back to the pool.
compaction::columns compaction::trimmed(columns roomy, std::size_t count) const {
    constexpr std::size_t sparse = 64;
    constexpr std::size_t worth_returning = std::size_t{1} << 20;
    if (count > shape_.size() / sparse || shape_.size() < worth_returning) return roomy;

    columns exact;
    for (std::size_t c = 0; c < outputs_.size(); ++c)
        exact.push_back(reuse_or_allocate(c, count, shape_.size() - 1));
    for_each(work_range::of(shape_, 0).resized(count), join_columns(outputs_.terms_of(exact)),
             join_columns(outputs_.terms_of(roomy)));
    return exact;
}

// Gives the outputs the first `count` items of `results`.
std::size_t compaction::replace_outputs(const columns& results, std::size_t count) const {
    outputs_.replace(results, shape_.parts() == 0 ? shape_ : layout::share(shape_.queues, count));
    return count;
}

void compaction::write(const std::vector<term>& targets, const windows& window,
                       std::span<const std::byte> summaries) {
    kept_count_ = allocate_count(shape_, count_);
    std::vector<std::size_t> is_last(shape_.parts());
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        is_last[part] = kept_count_.shape().part_size(part);

    const type_ref& word = type_of<std::uint64_t>();
    const type_ref& counter = count_type_for(shape_.size());
    const bool reports = count_ == count_place::devices && window.room.front() < shape_.size();
    sink out = kept().sink_to(targets);
    if (reports) {
        out.code = bound_recipe().include("parts/checked_count.cl").append(out.code);
        out.code.add_report();
    }
    out.code.writer(reports ? "count" : "kept_count", word, vector_term(word, kept_count_))
        .reader("first_kept", counter, per_partition_term(word, window.first_kept))
        .reader("room", counter, per_partition_term(word, window.room))
        .reader("is_last", word, per_partition_term(word, is_last));
    scan(kept().items, out, nullptr, shape_, summaries);
}

// For one partition. Items beyond `room` are counted but not written.
std::size_t compaction::write_in_one_pass(const std::vector<term>& targets, std::size_t room) {
    for (const term& target : targets)
        signature_.add(target);
    signature_.add(room);
    return repeat_or_count(signature_, [&] {
        write(targets, {{0}, {room}}, {});
        return kept_count_;
    });
}

// A partition writes the late output of the last item kept before it, so its window begins with that item.
void compaction::write_and_exchange(const kept_counts& counted, const std::vector<term>& targets) {
    windows window;
    std::vector<transfer> prompt;
    std::vector<transfer> late;
    for (std::size_t part = 0; part < shape_.parts(); ++part) {
        const std::size_t begin = counted.offsets[part];
        const std::size_t end = counted.offsets[part + 1];
        const std::size_t first = std::max<std::size_t>(begin, 1) - 1;
        const bool writes = shape_.part_size(part) > 0 && end > 0;
        window.first_kept.push_back(first);
        window.room.push_back(writes ? end - first : 0);
        if (!writes) continue;
        prompt.push_back({part, begin - first, end - begin, begin});
        late.push_back({part, 0, end - first - (ends_input(shape_, part) ? 0 : 1), first});
    }

    const columns local = outputs_.allocate(layout::from_sizes(shape_.queues, window.room));
    write(outputs_.terms_of(local), window, counted.summaries);
    for (std::size_t c = 0; c < targets.size(); ++c)
        all_to_all(local[c], kept().late_output && c + 1 == targets.size() ? late : prompt,
                   vector_of(targets[c]));
}

} // namespace vex::detail
