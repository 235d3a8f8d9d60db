#include "algorithms/segments/segments.hpp"

#include "algorithms/fold/scan_engine.hpp"
#include "describe/plain_record.hpp"
#include "runtime/exchange/exchange.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <cstring>

namespace vex::detail {
namespace {

/// These two are what each tile sets aside; kernels/parts/piece_sink.cl fills them in.
type_ref head_type_for(const type_ref& value) {
    const type_ref& flag = type_of<std::uint16_t>();
    return make_plain_record("vex_segment_head", {"segment", "ends_segment", "has_items", "value"},
                             {type_of<std::uint64_t>(), flag, flag, value});
}

type_ref tail_type_for(const type_ref& value) {
    return make_plain_record("vex_segment_tail", {"runs", "value"}, {type_of<std::uint32_t>(), value});
}

/// Each partition of `totals` gets the segments that end in that partition of the items.
class segment_reduction {
public:
    segment_reduction(segments& parts, const term& values, const callable& op, const void* init, term totals)
        : parts_(parts), op_(op), init_(init), totals_(std::move(totals)),
          items_(fold_of_values(plain_operator(totals_.type(), op), values)), tilings_(cut()),
          head_type_(head_type_for(totals_.type())), tail_type_(tail_type_for(totals_.type())),
          heads_(head_type_->size, one_per_tile()), tails_(tail_type_->size, heads_.shape()) {}

    void run() const {
        for (const segments::tiling& tiled : tilings_)
            fold_tiles(tiled);

        // Queued before the offset_check arrives, so that small inputs do not wait for it twice.
        const std::vector<std::byte> first_tail = make_first_tail();
        if (!parts_.may_be_long()) patch_by_walking(tilings_.front(), first_tail.data());
        parts_.require_valid();
        if (parts_.may_be_long()) patch_by_scan(first_tail.data());
    }

private:
    term heads() const { return vector_term(head_type_, heads_); }
    term tails() const { return vector_term(tail_type_, tails_); }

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
        bound_recipe kernel = items_.code();
        kernel.constant("HAS_INIT", 0)
            .alias("head_t", head_type_)
            .alias("tail_t", tail_type_)
            .reader("segment_init", totals_.type(), scalar_term(totals_.type(), init_))
            .writer("head", head_type_, heads())
            .writer("tail", tail_type_, tails())
            .writer("total", totals_.type(), totals_)
            .include(in_chunks ? "device/reduce_segment_chunks.cl" : "device/reduce_segment_tiles.cl");
        parts_.launch(tiled, std::move(kernel), in_chunks ? "reduce_segment_chunks" : "reduce_segment_tiles");
    }

    /// What comes before the first tile: a segment starts, with init.
    std::vector<std::byte> make_first_tail() const {
        const std::uint32_t runs = 1;
        std::vector<std::byte> tail(tail_type_->size);
        std::memcpy(tail.data(), &runs, sizeof runs);
        std::memcpy(&tail[tail_type_->fields.back().offset], init_, totals_.type()->size);
        return tail;
    }

    fold_operator on_tails() const {
        fold_operator within_segments{.accumulator = tail_type_, .code = {}, .facts = {}};
        within_segments.code.alias("acc_t", tail_type_)
            .function("combine_values", totals_.type(), op_)
            .include("parts/run_operator.cl");
        return within_segments;
    }

    bound_recipe patching(std::string_view file) const {
        bound_recipe code;
        code.alias("head_t", head_type_)
            .reader("head", head_type_, heads())
            .writer("total", totals_.type(), totals_)
            .include(file);
        return code;
    }

    void patch_by_walking(const segments::tiling& tiled, const void* first_tail) const {
        const work_range where = work_range::of(tails_.shape(), 0);
        if (where.size == 0) return;
        bound_recipe kernel = on_tails().code;
        kernel.reader("tail", tail_type_, tails())
            .reader("first_tail", tail_type_, scalar_term(tail_type_, first_tail))
            .append(patching("device/patch_short_segments.cl"));

        const launch_plan plan{tiled.plan.order, {.threads = tiled.plan.shape.threads}, tiled.plan.variant};
        kernel.launch(where, plan, "patch_short_segments", plan.shape.tiles(where.size),
                      argument_list().add(static_cast<std::uint32_t>(where.size)).add(tiled.findings));
    }

    void patch_by_scan(const void* first_tail) const {
        scan(fold_of_values(on_tails(), tails()), {.code = patching("parts/patch_sink.cl")}, first_tail,
             tails_.shape());
    }

    segments& parts_;
    callable op_;
    const void* init_;
    term totals_;
    fold items_;
    std::vector<segments::tiling> tilings_;
    type_ref head_type_;
    type_ref tail_type_;
    vector_storage heads_;
    vector_storage tails_;
};

} // namespace

void reduce_segments(segments& parts, const term& values, const type_ref& type, const callable& op,
                     const void* init, const vector_storage& totals) {
    const layout& ends = parts.ends();
    const auto reduce_into = [&](const vector_storage& target) {
        const term results = vector_term(type, target);
        const std::size_t length = parts.equal_length();
        within_block_limits([&] {
            if (length == 0 ||
                !reduce_equal_segments(work_range::of(parts.items(), 0), length, values, op, init, results))
                segment_reduction(parts, values, op, init, results).run();
        });
    };
    if (ends.offsets == totals.shape().offsets) return reduce_into(totals);

    const vector_storage local(type->size, ends);
    reduce_into(local);
    std::vector<transfer> transfers;
    transfers.reserve(ends.parts());
    for (std::size_t part = 0; part < ends.parts(); ++part)
        transfers.push_back({part, 0, ends.part_size(part), ends.offsets[part]});
    all_to_all(local, transfers, totals);
}

} // namespace vex::detail
