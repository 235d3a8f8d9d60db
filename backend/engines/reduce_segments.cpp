#include "engines/reduce_segments.hpp"

#include "core/plain_record.hpp"
#include "engines/scan.hpp"
#include "runtime/exchange.hpp"
#include "runtime/state.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <cstring>

namespace vex::detail {
namespace {

/// Vectors of what each tile sets aside, which kernels/thread/piece_sink.cl fills in.
struct loose_end_leaves {
    expr heads;
    expr tails;
};

/// They are kept, since a fast device would idle while the host described them again.
std::shared_ptr<const loose_end_leaves> leaves_for(const backend::command_queue& queue,
                                                   const type_ref& value) {
    return queue.state().engine_objects.get<build_cache<loose_end_leaves>>().get(value->id, [&] {
        const type_ref& flag = type_of<std::uint16_t>();
        const type_ref head =
            make_plain_record("vex_segment_head", {"segment", "ends_segment", "has_items", "value"},
                              {type_of<std::uint64_t>(), flag, flag, value});
        const type_ref tail =
            make_plain_record("vex_segment_tail", {"runs", "value"}, {type_of<std::uint32_t>(), value});
        return std::make_shared<loose_end_leaves>(
            loose_end_leaves{make_leaf(node_kind::vector, head), make_leaf(node_kind::vector, tail)});
    });
}

/// Each partition of `totals` gets the segments that end in that partition of the items.
class segment_reduction {
public:
    segment_reduction(segments& parts, const term& values, const function_ref& op, const void* init,
                      term totals)
        : parts_(parts), op_(op), init_(init), totals_(std::move(totals)),
          items_(fold_of_values(plain_operator(totals_.type(), op), values)), tilings_(cut()),
          leaves_(leaves_for(parts.items().queues.front(), totals_.type())),
          heads_(head_type()->size, one_per_tile()), tails_(tail_type()->size, heads_.shape()) {}

    void run() const {
        for (const segments::tiling& tiled : tilings_)
            fold_tiles(tiled);

        // Queued before the verdict arrives, so that small inputs do not wait for it twice.
        const std::vector<std::byte> first_tail = make_first_tail();
        if (tilings_.size() == 1) patch_by_walking(tilings_.front(), first_tail.data());
        parts_.require_valid();
        if (parts_.may_be_long()) patch_by_scan(first_tail.data());
    }

private:
    const type_ref& head_type() const { return leaves_->heads->type; }
    const type_ref& tail_type() const { return leaves_->tails->type; }
    term heads() const { return {leaves_->heads, {{.vector = &heads_}}}; }
    term tails() const { return {leaves_->tails, {{.vector = &tails_}}}; }

    std::vector<segments::tiling> cut() const {
        std::vector<segments::tiling> tilings;
        tilings.reserve(parts_.items().parts());
        for (std::size_t part = 0; part < parts_.items().parts(); ++part)
            tilings.push_back(parts_.cut(part, items_.measure()));
        return tilings;
    }

    layout one_per_tile() const {
        std::vector<std::size_t> tiles(tilings_.size());
        std::ranges::transform(tilings_, tiles.begin(), &segments::tiling::tiles);
        return layout::from_sizes(parts_.items().queues, tiles);
    }

    void fold_tiles(const segments::tiling& tiled) const {
        const bool in_chunks = tiled.plan.order == schedule::chunks;
        fragment kernel = items_.code();
        kernel.constant("HAS_INIT", 0)
            .alias("head_t", head_type())
            .alias("tail_t", tail_type())
            .reader("segment_init", totals_.type(), scalar_term(totals_.type(), init_))
            .writer("head", head_type(), heads())
            .writer("tail", tail_type(), tails())
            .writer("total", totals_.type(), totals_)
            .include(in_chunks ? "device/reduce_segment_chunks.cl" : "device/reduce_segment_tiles.cl");
        parts_.launch(tiled, std::move(kernel), in_chunks ? "reduce_segment_chunks" : "reduce_segment_tiles");
    }

    /// What comes before the first tile: a segment starts, with init.
    std::vector<std::byte> make_first_tail() const {
        const std::uint32_t runs = 1;
        std::vector<std::byte> tail(tail_type()->size);
        std::memcpy(tail.data(), &runs, sizeof runs);
        std::memcpy(&tail[tail_type()->fields.back().offset], init_, totals_.type()->size);
        return tail;
    }

    fold_operator on_tails() const {
        fold_operator within_segments{.accumulator = tail_type(), .code = {}, .facts = {}};
        within_segments.code.alias("acc_t", tail_type())
            .function("combine_values", totals_.type(), op_)
            .include("thread/run_operator.cl");
        return within_segments;
    }

    fragment patching(std::string_view file) const {
        fragment code;
        code.alias("head_t", head_type())
            .reader("head", head_type(), heads())
            .writer("total", totals_.type(), totals_)
            .include(file);
        return code;
    }

    void patch_by_walking(const segments::tiling& tiled, const void* first_tail) const {
        const site where = site::of(tails_.shape(), 0);
        if (where.size == 0) return;
        fragment kernel = on_tails().code;
        kernel.reader("tail", tail_type(), tails())
            .reader("first_tail", tail_type(), scalar_term(tail_type(), first_tail))
            .append(patching("device/patch_short_segments.cl"));

        const launch_plan plan{tiled.plan.order, {.threads = tiled.plan.shape.threads}, tiled.plan.variant};
        std::move(kernel).launch(
            where, plan, "patch_short_segments", plan.shape.tiles(where.size),
            argument_list().add(static_cast<std::uint32_t>(where.size)).add(tiled.findings));
    }

    void patch_by_scan(const void* first_tail) const {
        scan(fold_of_values(on_tails(), tails()), {.code = patching("thread/patch_sink.cl")}, first_tail,
             tails_.shape());
    }

    segments& parts_;
    const function_ref& op_;
    const void* init_;
    term totals_;
    fold items_;
    std::vector<segments::tiling> tilings_;
    std::shared_ptr<const loose_end_leaves> leaves_;
    vector_storage heads_;
    vector_storage tails_;
};

} // namespace

void reduce_segments(segments& parts, const term& values, const type_ref& type, const function_ref& op,
                     const void* init, const vector_storage& totals) {
    const layout& ends = parts.ends();
    if (ends.offsets == totals.shape().offsets)
        return segment_reduction(parts, values, op, init, vector_term(type, totals)).run();

    const vector_storage local(type->size, ends);
    segment_reduction(parts, values, op, init, vector_term(type, local)).run();
    std::vector<transfer> transfers;
    transfers.reserve(ends.parts());
    for (std::size_t part = 0; part < ends.parts(); ++part)
        transfers.push_back({part, 0, ends.part_size(part), ends.offsets[part]});
    all_to_all(local, transfers, totals);
}

} // namespace vex::detail
