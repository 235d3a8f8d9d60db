// Folds that are broadcast along the rows that they fold, as in a softmax or a norm. One kernel takes a row,
// folds it as often as it must, and stores it, so that memory is read once.
#include "algorithms/axes/axis_fold.hpp"
#include "algorithms/axes/slabs.hpp"
#include "algorithms/axes/space_kernel.hpp"
#include "algorithms/each/aliasing.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

namespace vex::detail {
namespace {

constexpr std::array row_totals{"total0", "total1", "total2", "total3"};
constexpr std::size_t first_fold_term = 2; ///< after the target and the value
constexpr std::size_t chunk_row_bytes = 256 << 10;
constexpr std::size_t lane_bytes = 128; ///< the most that a thread's registers hold of a row

/// The folds of one assignment, each after those that it reads.
class row_plan {
public:
    row_plan(std::size_t rows, std::size_t width)
        : rows_(rows), width_(width), broadcast_(index_map{0, {{rows, 1}, {width, 0}}}.merged()) {}

    /// The term, reading the kernel's totals in the place of the folds of its rows.
    term with_totals(const term& items) {
        return rewritten(
            all_of_term(items), descent::in_step, [&](const subterm& part) -> std::optional<term> {
                const axis_fold* fold =
                    part->kind == node_kind::vector ? axis_fold::of(part.operands.front()) : nullptr;
                if (fold == nullptr || fold->rule.second_attempt || fold->results() != rows_ ||
                    fold->length != width_ || *part.operands.front().map != broadcast_)
                    return std::nullopt;
                const std::size_t number = number_of(*fold);
                if (number == row_totals.size()) return std::nullopt;
                return fold->finished(
                    variable_term(fold->rule.accumulator, formatted("{}[0]", row_totals.at(number))));
            });
    }

    std::vector<const axis_fold*> folds;
    std::vector<term> items; ///< of each fold, as accumulators

private:
    std::size_t number_of(const axis_fold& fold) {
        const auto known =
            std::ranges::find_if(folds, [&](const axis_fold* each) { return each->is_same_as(fold); });
        if (known != folds.end()) return known - folds.begin();
        term source = with_totals(fold.source());
        if (folds.size() == row_totals.size()) return row_totals.size();
        folds.push_back(&fold);
        items.push_back(fold.accumulators(source));
        return folds.size() - 1;
    }

    std::size_t rows_;
    std::size_t width_;
    index_map broadcast_;
};

/// Lets the value read the last fold's items as `staged`, if they are part of it and cost something to
/// compute.
bool keep_last_items(const row_plan& plan, term& value) {
    const term& last = plan.items.back();
    if (last.structure->calls == 0 || last.type()->id != plan.folds.back()->rule.accumulator->id)
        return false;
    bool keeps = false;
    value = rewritten(all_of_term(value), descent::in_step, [&](const subterm& part) -> std::optional<term> {
        if (part->id != last.structure->id || !are_same(part.copy(), last)) return std::nullopt;
        keeps = true;
        return staged_term(last.type());
    });
    return keeps;
}

std::size_t widest_accumulator(const row_plan& plan) {
    std::size_t bytes = 4;
    for (const axis_fold* fold : plan.folds)
        bytes = std::max(bytes, fold->rule.accumulator->size);
    return bytes;
}

/// Of a chunk's rows, in items.
std::size_t longest_row(const backend::command_queue& queue, std::size_t item_bytes) {
    return std::min(chunk_row_bytes, queue.device().traits().shared_bytes / 2) / item_bytes;
}

/// The most threads that a team may have.
unsigned widest_team(const backend::command_queue& queue, std::size_t accumulator_bytes) {
    const device_traits& device = queue.device().traits();
    return std::bit_floor(
        clamped(std::min(most_threads(device), usable_shared_bytes(device) / accumulator_bytes), 1, 1024));
}

/// A row fits up to 16,384 floats on an NVIDIA GPU, and 65,536 on the CPU backend. The folds of longer rows,
/// like those beyond the number of row_totals, are stored first.
bool fits_on_chip(const backend::command_queue& queue, const row_plan& plan, std::size_t width) {
    const std::size_t bytes = widest_accumulator(plan);
    if (schedule_of(queue) == schedule::chunks) return width <= longest_row(queue, bytes);
    return bytes <= 32 && width <= widest_team(queue, bytes) / 2 *
                                       std::bit_floor(lane_bytes / std::min<std::size_t>(bytes, 8));
}

void store_rows(strided_space& space, const row_plan& plan, bool keeps, const work_range& where) {
    space_kernel kernel(space, where);
    const std::size_t width = space.lengths.back();
    const std::size_t rows = space.size() / width;
    tile_shape& shape = kernel.plan.shape;
    std::ptrdiff_t lead = -1;
    std::size_t lanes = 1;
    if (kernel.in_chunks) {
        lead = kernel.assign_rows(space);
        // The folds' packs begin with the row, wherever the target's do.
        for (strided_space::access& each : space.accesses) {
            if (each.term < first_fold_term) continue;
            each.map.is_aligned = false;
            set_map(space.operand_of(each), each.map);
        }
    } else {
        const tile_budget budget = budget_for(where.queue, tile_use::row_fold);
        const unsigned pack = kernel.pack_for(budget);
        shape = kernel.shape_for(
            budget, width % pack == 0 && lead_of(space.accesses.front().map, pack) == 0 ? pack : 1);
        const std::size_t packs = width / shape.pack;
        shape.rows =
            kernel.is_large ? clamped(std::bit_ceil(packs), 1, shape.rows) : std::min(shape.rows, 8U);

        // A short row is shared out thinly, which leaves room for more warps.
        if (kernel.is_large && shape.rows > 2 && packs <= std::size_t{warp_threads} * shape.rows / 2)
            shape.rows /= 2;

        // Two blocks on each compute unit keep memory busy while one of them computes.
        const unsigned most = widest_team(where.queue, widest_accumulator(plan));
        while (packs > std::size_t{std::max(most / 2, std::min(most, shape.threads))} * shape.rows)
            shape.rows *= 2;
        lanes = std::bit_ceil(divide_up(packs, shape.rows));
        shape.threads = std::min(std::max(shape.threads, static_cast<unsigned>(lanes)), most);
        kernel.assign(space);
    }

    const type_ref& last = plan.folds.back()->rule.accumulator;
    kernel.stage(keeps ? last : nullptr);
    const auto commutes = [](const axis_fold* fold) { return fold->rule.op->facts.commutes; };
    kernel.code.constant("FOLDS", plan.folds.size())
        .constant("FOLDS_LAST", 1)
        .constant("IN_ORDER", !std::ranges::all_of(plan.folds, commutes))
        .include(kernel.in_chunks ? "thread/places.cl" : "thread/team.cl");
    for (std::size_t n = 0; n < plan.folds.size(); ++n) {
        add_fold_hooks(kernel.code, n, plan.folds[n]->rule, space.terms[first_fold_term + n]);
        kernel.code.variable(row_totals.at(n), plan.folds[n]->rule.accumulator, 1)
            .instance(kernel.in_chunks ? "thread/fold_run.cl" : "block/fold_row.cl", n);
    }

    if (kernel.in_chunks) {
        kernel.code.constant("LONGEST_ROW", longest_row(where.queue, last->size))
            .include("device/fold_rows_chunks.cl");
        const std::size_t chunk = kernel.chunk_of(rows, width);
        return kernel.launch("fold_rows_chunks", divide_up(rows, chunk), space.lengths,
                             kernel.grid().add(rows, chunk, lead));
    }
    kernel.code.include("device/fold_rows_tiles.cl");
    kernel.launch("fold_rows_tiles", divide_up(rows, shape.threads / lanes), space.lengths,
                  kernel.grid().add(rows, width / shape.pack, std::countr_zero(lanes)));
}

/// Whether the last axis is a whole row, along which all the operands lie.
bool lies_in_rows(const strided_space& space, std::size_t width) {
    return space.lengths.back() == width &&
           std::ranges::all_of(space.accesses, [&](const strided_space::access& each) {
               return !space.has_items(each) || std::abs(each.map.axes.back().stride) <= 1;
           });
}

} // namespace

bool store_with_row_folds(const axis_fold& fold, const term& target, const term& value,
                          const array_call& call) {
    const std::size_t width = fold.length;
    if (call.size != fold.results() * width) return false;
    const operand& stored = target.operands.front();
    const auto splits_row = [&](std::size_t offset) { return offset % width != 0; };
    if (call.queues.size() > 1 &&
        (!stored.map->is_identity() || std::ranges::any_of(stored.vector()->shape().offsets, splits_row)))
        return false;

    row_plan plan(fold.results(), width);
    std::vector<term> terms{target, plan.with_totals(value)};
    const auto fits = [&](const backend::command_queue& queue) { return fits_on_chip(queue, plan, width); };
    if (plan.folds.empty() || !std::ranges::all_of(call.queues, fits)) return false;
    const bool keeps = keep_last_items(plan, terms[1]);
    terms.insert(terms.end(), plan.items.begin(), plan.items.end());

    alias_guard aliases;
    aliases.add_output(target, reach::own_index);
    const auto is_unsafe = [&](const term& each) { return aliases.endangers(each); };
    if (std::ranges::any_of(terms, is_unsafe) || !lies_in_rows(strided_space(terms, call.size, width), width))
        return false;

    for (term& each : terms)
        make_ready("assignment", each, call.queues, call.size);
    strided_space space(std::move(terms), call.size, width);
    const std::size_t cut_axes = space.last();
    for_each_slab(std::move(space), cut_axes, call.queues, [&](strided_space& slab, const work_range& where) {
        store_rows(slab, plan, keeps, where);
    });
    return true;
}

} // namespace vex::detail
