// reduce_by_key is one scan whose sink compacts.
//
// On one device the runs are counted by the pass that writes them, so the outputs need room beforehand. On
// several, the summaries give every partition's count first; each then writes its runs locally, and an
// exchange takes them to where the outputs' own partitions want them.
#include "core/concat.hpp"
#include "engines/reduce.hpp"
#include "engines/scan.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/operands.hpp"
#include "primitives/runs.hpp"
#include "runtime/buffer.hpp"
#include "runtime/exchange.hpp"
#include "runtime/pool.hpp"

#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

/// One vector per output: the key columns, then the totals.
using columns = std::vector<const vector_storage*>;

/// Scratch in the shape of the outputs.
struct owned_columns {
    std::vector<vector_storage> vectors;

    columns view() const {
        columns all;
        for (const vector_storage& each : vectors)
            all.push_back(&each);
        return all;
    }
};

class run_reduction {
public:
    run_reduction(const char* operation, keyed_values input, const term& keys, const term& totals)
        : operation_(operation), input_(std::move(input)), outputs_(columns_of(keys)) {
        outputs_.push_back(totals);
        require_pure(operation, input_.keys);
        require_pure(operation, input_.values);
        require_distinct_outputs();
        shape_ = layout_finder(operation)
                     .input("keys", input_.keys)
                     .input("values", input_.values)
                     .find(output(0).shape().queues);
        for (const term& column : outputs_)
            aliases_.add_output(column, reach::elsewhere);
    }

    std::size_t resizing() {
        if (shape_.size() == 0) {
            const layout empty = shape_.parts() == 0 ? shape_ : layout::share(shape_.queues, 0);
            return replace_outputs(allocate(empty), 0);
        }
        const runs keyed(input_, outputs_.back().type(), shape_);
        if (shape_.parts() == 1) {
            if (auto roomy = room_for_every_item()) {
                const std::size_t count = write_in_one_pass(keyed, roomy->view(), shape_.size());
                return replace_outputs(trimmed(std::move(*roomy), count), count);
            }
        }
        const counted_runs counted = count(keyed);
        owned_columns exact = allocate(layout::share(shape_.queues, counted.total()));
        write_counted(keyed, counted, exact.view());
        return replace_outputs(std::move(exact), counted.total());
    }

    std::size_t into() {
        if (shape_.size() == 0) return 0;
        columns targets;
        std::size_t room = shape_.size();
        for (std::size_t c = 0; c < outputs_.size(); ++c) {
            if (output(c).shape().parts() > 0)
                require_same_contexts(operation_, shape_.queues, output(c).shape().queues);
            targets.push_back(&output(c));
            room = std::min(room, output(c).size());
        }

        // An input that is also an output must survive a refusal, so then the runs are counted first.
        const bool in_place = overwrites_inputs();
        aliases_.protect(input_.keys, reach::elsewhere);
        aliases_.protect(input_.values, reach::elsewhere);
        const runs keyed(input_, outputs_.back().type(), shape_);
        if (shape_.parts() == 1 && (!in_place || room == shape_.size()))
            return require_room(write_in_one_pass(keyed, targets, room), room);

        const counted_runs counted = count(keyed);
        require_room(counted.total(), room);
        write_counted(keyed, counted, targets);
        return counted.total();
    }

private:
    struct counted_runs {
        std::vector<std::byte> summaries;
        std::vector<std::size_t> offsets; ///< the runs that start before each partition, then all of them
        std::size_t total() const { return offsets.back(); }
    };

    /// Where each partition's outputs begin and end.
    struct windows {
        std::vector<std::uint64_t> first_run;
        std::vector<std::uint64_t> room;
    };

    vector_storage& output(std::size_t column) const { return *outputs_[column].operands.front().resizable; }
    bool overwrites_inputs() const {
        return aliases_.overlaps(input_.keys) || aliases_.overlaps(input_.values);
    }

    void require_distinct_outputs() const {
        for (std::size_t a = 0; a < outputs_.size(); ++a)
            for (std::size_t b = 0; b < a; ++b)
                if (&output(a) == &output(b) || share_memory(output(a), output(b)))
                    throw error(concat(operation_, ": one vector is given for two outputs"));
    }

    std::size_t require_room(std::size_t count, std::size_t room) const {
        if (count <= room) return count;
        throw error(concat(operation_, ": there are ", count, " runs but an output has only ", room,
                           " items; make it larger, or call reduce_by_key"));
    }

    owned_columns allocate(const layout& shape) const {
        owned_columns made;
        for (const term& column : outputs_)
            made.vectors.emplace_back(column.type()->size, shape);
        return made;
    }

    /// An output's own buffer, if nothing else uses it and it can hold `items`; otherwise a new one.
    vector_storage reuse_or_allocate(std::size_t column, std::size_t items, std::size_t most_items) const {
        const vector_storage& old = output(column);
        const layout shape = layout::share(shape_.queues, items);
        if (old.shape().queues != shape_.queues || overwrites_inputs()) return {old.item_bytes(), shape};

        const buffer& memory = old.part(0);
        const std::size_t fits = memory.capacity() / old.item_bytes();
        if (memory.memory().use_count() != 1 || !memory.memory()->is_reusable() || fits < items ||
            fits > most_items)
            return {old.item_bytes(), shape};
        vector_storage same(old.item_bytes());
        same.adopt(shape, {memory.resized(items * old.item_bytes())});
        return same;
    }

    /// Returns nothing if the device has not that much memory.
    std::optional<owned_columns> room_for_every_item() const {
        try {
            owned_columns roomy;
            for (std::size_t c = 0; c < outputs_.size(); ++c)
                roomy.vectors.push_back(
                    reuse_or_allocate(c, shape_.size(), std::numeric_limits<std::size_t>::max()));
            return roomy;
        } catch (const backend::out_of_memory&) {
            return std::nullopt;
        }
    }

    /// Where runs are so few that moving them costs next to nothing, the room goes back to the pool.
    owned_columns trimmed(owned_columns roomy, std::size_t count) const {
        constexpr std::size_t sparse = 64;
        constexpr std::size_t worth_returning = std::size_t{1} << 20;
        if (count > shape_.size() / sparse || shape_.size() < worth_returning) return roomy;

        owned_columns exact;
        const transfer all{0, 0, count, 0};
        for (std::size_t c = 0; c < outputs_.size(); ++c) {
            exact.vectors.push_back(reuse_or_allocate(c, count, shape_.size() - 1));
            all_to_all(roomy.vectors[c], {&all, 1}, exact.vectors[c]);
        }
        return exact;
    }

    /// Gives the outputs the first `count` items of `results`.
    std::size_t replace_outputs(owned_columns results, std::size_t count) const {
        const layout shape = shape_.parts() == 0 ? shape_ : layout::share(shape_.queues, count);
        for (std::size_t c = 0; c < outputs_.size(); ++c) {
            std::vector<buffer> parts(shape.parts());
            for (std::size_t part = 0; part < shape.parts(); ++part)
                parts[part] = results.vectors[c].part(part);
            output(c).adopt(shape, std::move(parts));
        }
        return count;
    }

    counted_runs count(const runs& keyed) const {
        counted_runs counted{summarise(keyed.items(), shape_), {0}};
        const std::byte* summary = counted.summaries.data();
        for (std::size_t part = 0; part < shape_.parts(); ++part) {
            const bool has_items = shape_.part_size(part) > 0;
            counted.offsets.push_back(counted.offsets.back() + (has_items ? keyed.count_in(summary) : 0));
            if (has_items) summary += keyed.items().op.accumulator->size;
        }
        return counted;
    }

    void write(const runs& keyed, const columns& targets, const windows& window,
               std::span<const std::byte> summaries) {
        const type_ref& word = type_of<std::uint64_t>();
        const type_ref& rank = keyed.rank_type();
        std::vector<std::size_t> is_last(shape_.parts());
        for (std::size_t part = 0; part < shape_.parts(); ++part)
            is_last[part] = shape_.part_size(part) > 0 && shape_.offsets[part + 1] == shape_.size() ? 1 : 0;
        run_count_.allocate(layout::from_sizes(shape_.queues, is_last));

        std::vector<term> keys;
        for (std::size_t c = 0; c + 1 < targets.size(); ++c)
            keys.push_back(vector_term(outputs_[c].type(), *targets[c]));
        const type_ref& total_type = outputs_.back().type();

        sink out{.code = {}, .payload_bytes = input_.keys.type()->size};
        out.code.alias("rank_t", rank)
            .writer("run_key", input_.keys.type(), keys.size() == 1 ? keys.front() : tuple_term(keys))
            .writer("total", total_type, vector_term(total_type, *targets.back()))
            .writer("run_count", word, vector_term(word, run_count_))
            .reader("first_run", rank, per_partition_term(word, window.first_run.data()))
            .reader("room", rank, per_partition_term(word, window.room.data()))
            .reader("is_last", word, per_partition_term(word, is_last.data()))
            .include("thread/run_total_sink.cl");
        scan(keyed.items(), out, nullptr, shape_, summaries);
    }

    /// Runs beyond `room` are counted but not written.
    std::size_t write_in_one_pass(const runs& keyed, const columns& targets, std::size_t room) {
        write(keyed, targets, {{0}, {room}}, {});
        std::uint64_t count = 0;
        run_count_.read(0, 1, &count, completion::blocking, shape_.queues);
        return count;
    }

    void write_counted(const runs& keyed, const counted_runs& counted, const columns& targets) {
        if (shape_.parts() == 1) return write(keyed, targets, {{0}, {counted.total()}}, {});

        // A partition opens the runs that start in it, and closes each run before one of those. Its window
        // therefore begins with the run that it inherits.
        windows window;
        std::vector<transfer> keys;
        std::vector<transfer> totals;
        for (std::size_t part = 0; part < shape_.parts(); ++part) {
            const std::size_t begin = counted.offsets[part];
            const std::size_t end = counted.offsets[part + 1];
            const std::size_t first = std::max<std::size_t>(begin, 1) - 1;
            const bool has_items = shape_.part_size(part) > 0;
            window.first_run.push_back(first);
            window.room.push_back(has_items ? end - first : 0);
            if (!has_items) continue;
            const bool is_last = shape_.offsets[part + 1] == shape_.size();
            keys.push_back({part, begin - first, end - begin, begin});
            totals.push_back({part, 0, end - first - (is_last ? 0 : 1), first});
        }

        const owned_columns local = allocate(layout::from_sizes(shape_.queues, window.room));
        write(keyed, local.view(), window, counted.summaries);
        for (std::size_t c = 0; c < targets.size(); ++c)
            all_to_all(local.vectors[c], c + 1 < targets.size() ? keys : totals, *targets[c]);
    }

    const char* operation_;
    keyed_values input_;
    std::vector<term> outputs_;
    layout shape_;
    alias_guard aliases_;
    vector_storage run_count_{sizeof(std::uint64_t)}; ///< written by the partition that ends the input
};

} // namespace

std::size_t reduce_by_key(keyed_values input, const term& keys, const term& totals) {
    return run_reduction("reduce_by_key", std::move(input), keys, totals).resizing();
}

std::size_t reduce_by_key_into(keyed_values input, const term& keys, const term& totals) {
    return run_reduction("reduce_by_key_into", std::move(input), keys, totals).into();
}

} // namespace vex::detail
