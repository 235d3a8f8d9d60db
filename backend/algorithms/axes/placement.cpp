#include "algorithms/axes/placement.hpp"

#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <utility>

namespace vex::detail {
namespace {

bool is_view(const subterm& part) {
    return part->kind == node_kind::gather && part->children.size() == 2 &&
           part->children.front()->kind == node_kind::position && part.operands.front().map;
}

/// Whether the leaf has an item for each index.
bool has_own_items(const subterm& part) {
    if (part->kind != node_kind::vector && part->kind != node_kind::position) return false;
    const reading reads = part.operands.front().reads;
    return reads != reading::own_partition && reads != reading::any_copy;
}

/// The part stays as it is, and is read where the map says.
term gathered_by(const index_map& order, const subterm& part) {
    term whole = position_term();
    whole.structure = view_structure(part.structure);
    whole.operands.front().reads = reading::mapped_item;
    set_map(whole.operands.front(), order.merged());
    for (const operand& bound : part.operands)
        whole.operands.emplace_back(bound).set_gathered();
    return whole;
}

term mapped_leaf(const subterm& leaf, const index_map& order) {
    const operand& given = leaf.operands.front();
    std::optional<index_map> map = given.map ? composed(*given.map, order) : order;
    if (!map) return gathered_by(order, leaf);

    term mapped = leaf.copy();
    operand& bound = mapped.operands.front();
    if (auto* position = std::get_if<position_data>(&bound.data))
        map->start += static_cast<std::ptrdiff_t>(std::exchange(position->offset, 0));
    bound.reads = reading::mapped_item;
    bound.slice = nullptr;
    set_map(bound, map->merged());
    return mapped;
}

/// A vex::stencil has its own way with the ends of partitions, so it runs first, flat.
term stored_stencil(const subterm& stencil) {
    term flat = stencil.copy();
    flat.operands.front().reads = reading::neighbours;
    flat.operands.front().slice = nullptr;
    term leaf(make_leaf(node_kind::vector, flat.type()));
    add_computed_array(
        {leaf.operands}, flat.type(), {flat.operands.front().vector()->size()}, {flat},
        [flat](const vector_storage& result) { assign(vector_term(flat.type(), result), flat); });
    leaf.operands.front().shape = nullptr;
    return leaf;
}

bool has_routine(const expr_node& node) {
    return node.kind == node_kind::routine ||
           (node.wiring.empty() &&
            std::ranges::any_of(node.children, [](const expr& child) { return has_routine(*child); }));
}

void check_operand(const char* operation, const term& items, const operand& bound, const queue_list& queues) {
    if (const auto* missing = std::get_if<missing_data>(&bound.data))
        throw error(formatted("{}: {}", operation, missing->complaint));
    if (bound.vector() == nullptr || bound.reads == reading::any_copy) return;
    const layout& own = bound.vector()->shape();
    if (bound.needs_items && own.size() == 0)
        throw error(formatted("{}: a permutation reads from an empty vector", operation));
    if (own.parts() > 0) require_same_contexts(operation, queues, own.queues);
    if (own.parts() > 1 && !is_mapped(bound) && bound.reads != reading::own_partition &&
        (bound.is_pointer || has_routine(*items.structure)))
        throw_needs_one_device(operation, own.parts());
}

/// Adds the sizes at which the map's axes end, unless they do not divide, or are not divided by, those so
/// far.
void add_cuts(length_list& cuts, const index_map& map) {
    const std::size_t known = cuts.size();
    std::size_t cut = 1;
    for (std::size_t k = map.axes.size(); k-- > 0;) {
        cut *= map.axes[k].length;
        if (std::ranges::count(cuts, cut) > 0) continue;
        if (std::ranges::any_of(cuts,
                                [&](std::size_t other) { return cut % other != 0 && other % cut != 0; }))
            return cuts.resize(known);
        cuts.push_back(cut);
    }
}

} // namespace

term dissolved(const subterm& items, const index_map& order) {
    return rewritten(items, descent::in_step, [&](const subterm& part) -> std::optional<term> {
        if (has_own_items(part)) return mapped_leaf(part, order);
        if (part->kind == node_kind::routine) return dissolved(stored_stencil(part), order);
        if (!part->wiring.empty()) return gathered_by(order, part);
        if (!is_view(part)) return std::nullopt;
        const std::optional<index_map> inner = composed(*part.operands.front().map, order);
        return inner ? dissolved(part.child(1), *inner) : gathered_by(order, part);
    });
}

void make_ready(const char* operation, term& items, const queue_list& queues, std::size_t size) {
    compute_arrays(items, queues);
    for (operand& bound : items.operands) {
        check_operand(operation, items, bound, queues);
        if (const auto pending = std::exchange(bound.pending, nullptr)) {
            const reading reads = bound.reads;
            if (is_mapped(bound) && bound.map->is_identity()) bound.reads = reading::own_item;
            pending->prepare(bound, layout::share(queues, size));
            bound.reads = reads;
        }
    }
    if (shared_call call(operation, queues); call) enter_term(call.number("size", size), "expression", items);
}

std::optional<strided_items> strides_of(const char* operation, term source) {
    const array_shape shape = shape_of(operation, source);
    if (items_in(shape) == 0) return std::nullopt;
    settle(source.operands, shape);
    const index_map whole = index_map::dense(shape);
    const term leaf = dissolved(source, whole);
    if (leaf.structure->kind != node_kind::vector) return std::nullopt;
    const operand& bound = leaf.operands.front();
    if (bound.pending || !is_mapped(bound)) return std::nullopt;
    const std::optional<index_map> map = composed(*bound.map, whole);
    if (!map || map->axes.size() != shape.size() || std::ranges::any_of(map->axes, &map_axis::has_edges))
        return std::nullopt;
    return strided_items{*bound.vector(), *map};
}

strided_space::strided_space(std::vector<term> dissolved_terms, std::size_t size, std::size_t cut)
    : terms(std::move(dissolved_terms)) {
    length_list cuts{1, size, cut};
    for (const term& each : terms)
        for (const operand& bound : each.operands)
            if (is_mapped(bound)) add_cuts(cuts, *bound.map);
    std::ranges::sort(cuts, std::greater());
    for (std::size_t k = 1; k < cuts.size(); ++k)
        if (cuts[k - 1] > cuts[k]) lengths.push_back(cuts[k - 1] / cuts[k]);
    if (lengths.empty()) lengths = {1};
    place();
}

strided_space::strided_space(std::vector<term> dissolved_terms, length_list wanted)
    : lengths(std::move(wanted)), terms(std::move(dissolved_terms)) {
    place();
}

void strided_space::place() {
    const index_map whole = index_map::dense({lengths.data(), lengths.size()});
    const auto placed = [&](const operand& bound) {
        std::optional<index_map> map = composed(*bound.map, whole);
        return map && map->axes.size() == lengths.size() ? map : std::nullopt;
    };
    const auto gather_misfit = [&](const subterm& part) -> std::optional<term> {
        if (!has_own_items(part) || placed(part.operands.front())) return std::nullopt;
        return gathered_by(whole, part);
    };
    const auto add_accesses = [&](std::size_t number) {
        const std::size_t known = accesses.size();
        for (std::size_t slot = 0; slot < terms[number].operands.size(); ++slot) {
            if (!is_mapped(terms[number].operands[slot])) continue;
            std::optional<index_map> map = placed(terms[number].operands[slot]);
            if (!map) return accesses.resize(known), false;
            accesses.push_back({number, slot, std::move(*map)});
        }
        return true;
    };
    for (std::size_t number = 0; number < terms.size(); ++number) {
        if (add_accesses(number)) continue;
        terms[number] = rewritten(all_of_term(terms[number]), descent::in_step, gather_misfit);
        add_accesses(number);
    }
}

std::size_t product_of(const length_list& lengths) {
    return std::reduce(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies());
}

void strided_space::reorder(const length_list& order) {
    const auto reordered = [&](auto& list) {
        const auto before = list;
        for (std::size_t k = 0; k < order.size(); ++k)
            list[k] = before[order[k]];
    };
    reordered(lengths);
    for (access& each : accesses)
        reordered(each.map.axes);
}

void strided_space::narrow(std::size_t axis, std::size_t begin, std::size_t count) {
    lengths[axis] = count;
    for (access& each : accesses)
        each.map.narrow(axis, begin, count);
}

void strided_space::insert_axis(std::size_t axis) {
    const auto before = static_cast<std::ptrdiff_t>(axis);
    lengths.insert(lengths.begin() + before, 1);
    for (access& each : accesses)
        each.map.axes.insert(each.map.axes.begin() + before, map_axis{});
}

// The margin is for the threads beyond the end of the last block.
bool strided_space::fits_int() const {
    constexpr double most = 0x1p31 - 0x1p24;
    const auto fits = [](const access& each) {
        double reach = std::abs(static_cast<double>(each.map.start));
        for (const map_axis& axis : each.map.axes) {
            if (3 * static_cast<double>(axis.extent) > most) return false;
            reach +=
                std::abs(static_cast<double>(axis.stride)) *
                (axis.has_edges() ? static_cast<double>(axis.extent) : static_cast<double>(axis.length - 1));
        }
        return reach < most;
    };
    return static_cast<double>(size()) < most && std::ranges::all_of(accesses, fits);
}

void strided_space::commit(bool is_narrow, unsigned pack, std::size_t lead) {
    for (access& each : accesses) {
        each.map.from = coordinates::placed;
        each.map.is_narrow = is_narrow;
        each.map.is_aligned = pack > 1 && has_items(each) && lead_of(each.map, pack) == lead;
        set_map(operand_of(each), each.map);
    }
}

std::optional<std::size_t> lead_of(const index_map& map, unsigned pack) {
    const auto keeps_lead = [&](const map_axis& axis) {
        return static_cast<std::size_t>(axis.stride) % pack == 0;
    };
    if (map.axes.back().stride != 1 || map.axes.back().has_edges() ||
        !std::all_of(map.axes.begin(), map.axes.end() - 1, keeps_lead))
        return std::nullopt;
    return static_cast<std::size_t>(map.start) % pack;
}

} // namespace vex::detail
