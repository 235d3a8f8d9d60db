// The outputs of a scan that keeps only some of its items, so that their size is not known beforehand.
//
// On one device the kept items are counted by the pass that writes them, so the outputs need room first. On
// several, the summaries give every partition's count; each then writes to a window of its own, and an
// exchange takes the items to where the outputs' partitions want them.
#pragma once

#include "algorithms/each/output_columns.hpp"
#include "algorithms/fold/scan_engine.hpp"
#include "terms/call_signature.hpp"

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <vector>

#include <vexil/compiled/algorithms/scalars.hpp>

namespace vex::detail {

struct compacting_scan {
    /// An accumulator begins with the number of items kept, in the type that count_type_for() gives.
    fold items;

    sink_kind kind;

    /// The sink's files. They write with store_output and store_late_output, and can also use:
    ///   load_first_kept     the ordinal of the kept item with which the outputs begin
    ///   load_room           how many items they hold; others must not be written
    ///   load_is_last        whether this partition ends the input
    ///   store_kept_count    which that partition must call
    bound_recipe code;

    type_ref payload; ///< what a kept item takes with it

    /// If any, that of a last output which is written only at the next kept item, as the total of a run is.
    type_ref late_output{};
    std::string_view late_writer = "late_output"; ///< another name lets `code` define store_late_output

    /// The sink that writes to these vectors, one per output.
    sink sink_to(std::vector<term> targets) const;
};

struct kept_counts {
    std::vector<std::byte> summaries;
    std::vector<std::size_t> offsets; ///< the items kept before each partition, then all of them

    std::size_t total() const { return offsets.back(); }
};

/// A pass over the items of a compacting_scan that only counts. Blocks.
kept_counts count_kept(const fold& items, const layout& shape);

/// Only a host that knows the counts can send the items of several devices to their places. So with a count
/// that stays on the devices, the first of them does all the work.
enum class count_place { host, devices };

/// A 64-bit word, on the partition that ends the input.
vector_storage allocate_count(const layout& shape, count_place place);

/// For `work` that launches a kernel which stores such a count, and returns that. Blocks.
std::size_t repeat_or_count(call_signature& signature, const std::function<vector_storage()>& work);

/// For `work` that ends by filling a compaction, and leaving the number of its results in `count`.
void repeat_or_compact(call_signature& signature, const scalar_storage& count,
                       const std::function<void()>& work);

class compaction {
public:
    struct input {
        const char* name;
        term& items;
    };

    /// Makes the scan of inputs with that layout. A call that repeats a known launch does without it.
    using describer = std::function<compacting_scan(const layout&)>;

    /// Checks the operands. Each output is a vector. The scan depends only on the operation, the operands and
    /// the `functions`.
    compaction(const char* operation, std::initializer_list<input> inputs,
               std::initializer_list<callable> functions, std::vector<term> outputs, describer describe,
               count_place count = count_place::host);

    /// That of the inputs.
    const layout& shape() const { return shape_; }

    /// Blocks, and returns the number of items kept. If it throws for want of room, the inputs are unchanged.
    std::size_t fill(output_size size = output_size::fitted);

    /// Writes to the front of the outputs, without a wait.
    void fill(const scalar_storage& count);

private:
    using columns = output_columns::scratch;

    /// Where the vectors that each partition writes begin, and their sizes.
    struct windows {
        std::vector<std::uint64_t> first_kept;
        std::vector<std::uint64_t> room;
    };

    const compacting_scan& kept();
    std::size_t room_in_outputs() const;
    std::size_t fill_front();
    std::size_t require_room(std::size_t count, std::size_t room) const;

    vector_storage reuse_or_allocate(std::size_t column, std::size_t items, std::size_t most_items) const;
    std::optional<columns> room_for_every_item() const;
    columns trimmed(columns roomy, std::size_t count) const;
    std::size_t replace_outputs(const columns& results, std::size_t count) const;

    void write(const std::vector<term>& targets, const windows& window, std::span<const std::byte> summaries);
    std::size_t write_in_one_pass(const std::vector<term>& targets, std::size_t room);
    void write_and_exchange(const kept_counts& counted, const std::vector<term>& targets);

    const char* operation_;
    output_columns outputs_;
    describer describe_;
    std::optional<compacting_scan> described_;
    call_signature signature_;
    layout shape_;
    bool overwrites_inputs_ = false;
    count_place count_;
    vector_storage kept_count_{sizeof(std::uint64_t)}; ///< written by the partition that ends the input
};

} // namespace vex::detail
