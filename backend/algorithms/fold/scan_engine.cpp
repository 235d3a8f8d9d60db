#include "algorithms/fold/scan_engine.hpp"

#include "algorithms/fold/reduce_engine.hpp"
#include "launch/status_board.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/programs/rehearsal.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// What comes before a partition. The device folds it: the host never applies the operator.
struct carry_in {
    const void* init;
    buffer summaries;
};

/// The files that hand a tile, or a chunk, to a sink.
struct finishers {
    std::string_view tile;
    std::string_view chunk;
};

finishers finishers_of(sink_kind kind) {
    if (kind == sink_kind::compacts) return {"block/compact_tile.cl", "thread/compact_chunk.cl"};
    if (kind == sink_kind::selects) return {"block/select_tile.cl", "thread/select_chunk.cl"};
    return {"block/store_tile.cl", "thread/store_chunk.cl"};
}

class site_scan {
public:
    site_scan(const fold& items, const sink& out, const carry_in& carry, const work_range& where)
        : items_(items), out_(out), carry_(carry), where_(where), plan_(plan()),
          tiles_(plan_.shape.tiles(where.size)) {}

    void run() const {
        switch (plan_.order) {
        case schedule::look_back: return look_back();
        case schedule::two_pass: return two_pass();
        case schedule::chunks: return chunks();
        }
    }

private:
    const type_ref& accumulator() const { return items_.op.accumulator; }

    launch_plan plan() const {
        workload work = items_.measure();
        switch (out_.kind) {
        case sink_kind::stores: work.written_item = items_.value_bytes; break;
        case sink_kind::compacts:
            work.kept_item = out_.payload_bytes + accumulator()->size;
            work.held_item = std::max(work.held_item, items_.value_bytes + out_.payload_bytes);
            break;
        case sink_kind::selects:
            work.kept_item = out_.payload_bytes;
            work.keeps_whole_tile = true;
            work.held_item = std::max(out_.payload_bytes, work.read_item); // all the loads start at once
            break;
        }
        return plan_launch(where_.queue, engine::scan, work, where_.size);
    }

    /// The source, the operator and the sink.
    bound_recipe code() const {
        bound_recipe all = items_.code();
        all.constant("HAS_INIT", carry_.init != nullptr);
        if (carry_.init != nullptr)
            all.reader("init", accumulator(), scalar_term(accumulator(), carry_.init));
        all.append(out_.code);
        return all;
    }

    void launch_tiles(std::string_view carries, const argument_list& leading) const {
        const bool has_short_packs = plan_.shape.pack > 1 && plan_.shape.pack * items_.value_bytes <= 16;
        bound_recipe all = code();
        all.constant("CAN_TAKE_TURNS", plan_.variant == file_variant::nvidia && has_short_packs);
        all.include(carries).include(finishers_of(out_.kind).tile).include("device/scan_tiles.cl");
        all.launch(where_, plan_, "scan_tiles", tiles_, leading);
    }

    argument_list arguments() const {
        argument_list first;
        first.add(where_.size)
            .add(carry_.summaries)
            .add(static_cast<std::uint32_t>(carry_.summaries.bytes() / accumulator()->size));
        return first;
    }

    void look_back() const {
        constexpr std::size_t span_tiles = 32;
        const auto board = status_board::of(where_.queue)
                               .take(where_.queue, tiles_ + tiles_ / span_tiles, accumulator()->size);
        launch_tiles("block/carry_look_back.cl", arguments().add(board.words).add(board.epoch));
    }

    void two_pass() const {
        buffer through_tile;
        if (tiles_ > 1) {
            through_tile = reduce_tiles(items_, where_, plan_);
            const term totals = buffer_term(accumulator(), through_tile);
            site_scan(fold_of_values(items_.op, totals), scan_sink(scan_kind::inclusive, totals), carry_,
                      where_.resized(tiles_))
                .run();
        }
        launch_tiles("block/carry_two_pass.cl", arguments().add(through_tile));
    }

    void chunks() const {
        // A driver deals blocks to its threads several at a time, so there are more workers than cores; those
        // that start late find nothing to do. One worker alone never waits, which is safe on any device.
        const device_traits& device = where_.queue.device().traits();
        const std::size_t workers = device.blocks_make_progress ? 8 * device.compute_units : 1;
        const auto board = status_board::of(where_.queue).take(where_.queue, tiles_, accumulator()->size);
        constexpr std::uint32_t polls = 2048; // about as long as it takes to fold a few chunks
        bound_recipe all = code();
        all.constant("NARROW_VECTORS", items_.value_bytes < 8 && items_.measure().calls == 0);
        all.include(finishers_of(out_.kind).chunk).include("device/scan_chunks.cl");
        const std::uint32_t patience = all.overwrites_input(where_) ? 0 : polls;
        all.launch(where_, plan_, "scan_chunks", std::min(tiles_, workers),
                   arguments().add(board.words).add(board.epoch).add(patience));
    }

    const fold& items_;
    const sink& out_;
    const carry_in& carry_;
    const work_range& where_;
    launch_plan plan_;
    std::size_t tiles_;
};

void scan_partition(const fold& items, const sink& out, const carry_in& carry, const work_range& where) {
    rehearsed([&] { within_block_limits([&] { site_scan(items, out, carry, where).run(); }); });
}

} // namespace

sink scan_sink(scan_kind kind, const term& output) {
    const type_ref& type = computed_type(output.type());
    sink out;
    out.code.constant("EXCLUSIVE", kind == scan_kind::exclusive).alias("result_t", type);
    out.code.writer("result", type, output).include("parts/scan_sink.cl");
    return out;
}

void scan(const fold& items, const sink& out, const void* init, const layout& shape) {
    if (shape.parts() == 1) return scan(items, out, init, shape, {});

    // Nothing comes after the last partition that has items, so it needs no summary.
    layout earlier = shape;
    while (earlier.parts() > 0 && earlier.size() == shape.size()) {
        earlier.queues.pop_back();
        earlier.offsets.pop_back();
    }
    if (earlier.size() == 0) return scan(items, out, init, shape, {});

    const vector_storage totals = totals_by_partition(items, earlier);
    std::vector<item_range> before(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        if (shape.part_size(part) > 0) before[part].end = totals.shape().offsets[part];
    const vector_storage summaries = share_ranges(totals, shape.queues, before);
    for_each_own_part(shape.queues, [&](std::size_t part) {
        if (shape.part_size(part) > 0)
            scan_partition(items, out, {init, summaries.part(part)}, work_range::of(shape, part));
    });
}

void scan(const fold& items, const sink& out, const void* init, const layout& shape,
          std::span<const std::byte> summaries) {
    std::size_t earlier_bytes = 0;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const work_range where = work_range::of(shape, part);
        if (where.size == 0) continue;
        on_owner(where.queue, [&] {
            scan_partition(items, out, {init, buffer(where.queue, earlier_bytes, summaries.data())}, where);
        });
        earlier_bytes += items.op.accumulator->size;
    }
}

} // namespace vex::detail
