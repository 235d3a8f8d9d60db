#include "algorithms/axes/axis_fold.hpp"

#include "algorithms/axes/slabs.hpp"
#include "algorithms/axes/space_kernel.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace vex::detail {
namespace {

/// As apply_function, but the arguments keep their own operands, and so can still be dissolved.
term call_of(const function_ref& function, const std::vector<term>& arguments) {
    term call = tuple_term(arguments);
    call.structure = memoised([&] { return make_call(function, function->result, call.structure->children); },
                              function->id, call.structure->id);
    return call;
}

const operand* widest_vector(const term& items) {
    const operand* widest = nullptr;
    const auto reach = [](const operand& bound) { return bound.map->span().high - bound.map->span().low; };
    for (const operand& bound : items.operands)
        if (is_mapped(bound) && bound.vector() != nullptr &&
            (widest == nullptr || reach(bound) > reach(*widest)))
            widest = &bound;
    return widest;
}

/// `rule_for` takes the number of items in each fold.
void add_fold_by(const collector& into, const std::function<fold_rule(std::size_t)>& rule_for, term source,
                 axis_numbers numbers, kept_axes kept) {
    const operand* slice = source.structure->kind == node_kind::gather ? &source.operands.front() : nullptr;
    const bool is_flat = slice != nullptr && slice->map && !slice->shape &&
                         source.structure->children.front()->kind == node_kind::position;
    array_shape whole = is_flat ? array_shape() : shape_of("reduce", source);
    if (is_flat)
        for (const map_axis& axis : slice->map->axes)
            whole.push_back(axis.length);
    settle(source.operands, whole);

    const std::vector<bool> is_folded = axes_named("reduce", numbers, whole.size());
    const index_map dense = index_map::dense(whole);
    index_map order;
    index_map folded;
    array_shape shape;
    for (std::size_t k = 0; k < whole.size(); ++k) {
        (is_folded[k] ? folded : order).axes.push_back(dense.axes[k]);
        if (!is_folded[k] || kept == kept_axes::all) shape.push_back(is_folded[k] ? 1 : whole[k]);
    }
    order.axes.insert(order.axes.end(), folded.axes.begin(), folded.axes.end());

    fold_rule rule = rule_for(folded.size());
    if (folded.size() == 0 && items_in(shape) > 0 && rule.identity.empty())
        throw error(formatted(
            "reduce: the folded axes of the shape {} have no items, and this fold has no result for none",
            text_of(whole)));

    // A slice's lone result stands beside any size, as a scalar does.
    const bool is_lone = is_flat && items_in(shape) == 1;
    const auto fold =
        std::make_shared<axis_fold>(std::move(rule), is_lone ? array_shape() : shape,
                                    order.size() > 0 ? dissolved(source, order) : source, folded.size());
    if (is_flat && source.structure->has_locals) fold->as_written = {std::move(source), std::move(order)};
    computed_array::add(into, fold);
    if (is_flat && !is_lone) into.operands.back().shape = nullptr;
}

} // namespace

axis_fold::axis_fold(fold_rule kind, array_shape extents, term source, std::size_t items)
    : computed_array(kind.result, std::move(extents), {std::move(source)}), rule(std::move(kind)),
      length(items) {}

const axis_fold* axis_fold::of(const operand& bound) {
    return dynamic_cast<const axis_fold*>(computed_array::of(bound));
}

term axis_fold::accumulators(const term& items) const {
    term wide = with_wide_sums(items, *rule.accumulator);
    if (!rule.absorb) return wide;
    if (rule.absorb->parameters.size() == 1) return call_of(rule.absorb, {wide});
    return call_of(rule.absorb, {wide, dissolved(position_term(), {0, {{results(), 0}, {length, 1}}})});
}

term axis_fold::finished(const term& total) const {
    if (!rule.finish) return total;
    if (rule.finish->parameters.size() == 1) return call_of(rule.finish, {total});
    return call_of(rule.finish, {total, scalar_of(std::uint64_t{length})});
}

void axis_fold::compute(const vector_storage& result) const {
    const term target = vector_term(type, result);
    if (length == 0) return detail::assign(target, scalar_term(type, rule.identity.data()));
    store_totals(*this, dissolved(target, index_map::dense(results()).merged()),
                 finished(staged_term(rule.accumulator)), result.shape().queues);
    if (rule.second_attempt && rule.second_attempt->first_attempt().leaves_doubt(target, results()))
        axis_fold(under_exact_rule(rule, *rule.second_attempt), shape, source(), length).compute(result);
}

bool axis_fold::store_fused(const term& target, const term& value, const array_call& call) const {
    if (length == 0 || rule.second_attempt) return false;
    if (call.size != results()) return store_with_row_folds(*this, target, value, call);

    // On several devices the results are computed where their items are.
    const operand& stored = target.operands.front();
    if (call.queues.size() > 1 && (queues.empty() || !stored.map->is_identity() ||
                                   stored.vector()->shape().offsets != result_layout().offsets))
        return false;
    const std::optional<term> rest = rest_of(target, value, finished(staged_term(rule.accumulator)), call);
    if (rest) store_totals(*this, target, *rest, call.queues);
    return rest.has_value();
}

bool axis_fold::is_same_as(const computed_array& other) const {
    const auto* fold = dynamic_cast<const axis_fold*>(&other);
    const auto id_of = [](const function_ref& function) { return function ? function->id : digest(); };
    return fold == this ||
           (fold != nullptr && length == fold->length && results() == fold->results() &&
            type->id == fold->type->id && rule.op->id == fold->rule.op->id &&
            id_of(rule.absorb) == id_of(fold->rule.absorb) &&
            id_of(rule.finish) == id_of(fold->rule.finish) && are_same(source(), fold->source()) &&
            (!rule.op.captures.structure || are_same(rule.op.captures, fold->rule.op.captures)));
}

// Each result goes where its first item is.
layout axis_fold::result_layout() const {
    const operand* leader = queues.size() > 1 && length * results() > 0 ? widest_vector(source()) : nullptr;
    if (leader == nullptr) return row_layout(queues, shape);
    layout lying = leader->vector()->shape();
    for (std::size_t& offset : lying.offsets) {
        std::size_t before = 0;
        for (std::size_t step = std::bit_floor(results()); step > 0; step /= 2)
            if (before + step <= results() &&
                std::cmp_less(leader->map->at((before + step - 1) * length), offset))
                before += step;
        offset = before;
    }
    return {queues, lying.offsets};
}

std::shared_ptr<const computed_array> axis_fold::widened_for(const type_info& output) const {
    if (rule.kind != fold_kind::sum && rule.kind != fold_kind::mean) return nullptr;
    const type_ref wider = accumulator_for(type, output);
    if (wider->id == type->id) return nullptr;
    return std::make_shared<axis_fold>(standard_fold(rule.kind, wider, length), shape, source(), length);
}

void add_fold(const collector& into, const total_kind& kind, const callable& op, term source,
              axis_numbers numbers, kept_axes kept) {
    fold_rule rule{fold_kind::other, kind.result, kind.accumulator, op, {}, kind.finish};
    if (const auto* identity = static_cast<const std::byte*>(kind.identity))
        rule.identity.assign(identity, identity + kind.result->size);
    if (op->facts.is_exact_sum) {
        const exact_rule exact("reduce", op, kind.result);
        const exact_rule first = records_work() ? exact : exact.first_attempt(); // a replay cannot look
        rule = under_exact_rule(std::move(rule), first);
        if (first.may_doubt()) rule.second_attempt = exact;
    }
    add_fold_by(into, [&](std::size_t) { return rule; }, std::move(source), numbers, kept);
}

void add_fold(const collector& into, fold_kind kind, const type_ref& type, term source, axis_numbers numbers,
              kept_axes kept) {
    add_fold_by(
        into, [&](std::size_t length) { return standard_fold(kind, type, length); }, std::move(source),
        numbers, kept);
}

void add_fold_hooks(bound_recipe& code, std::size_t number, const fold_rule& rule, const term& accumulators) {
    static constexpr std::array types{"acc_t0", "acc_t1", "acc_t2", "acc_t3"};
    static constexpr std::array operators{"combine0", "combine1", "combine2", "combine3"};
    static constexpr std::array items{"item0", "item1", "item2", "item3"};
    code.alias(types.at(number), rule.accumulator)
        .function(operators.at(number), rule.accumulator, rule.op)
        .reader(items.at(number), rule.accumulator, accumulators);
}

const strided_space::access* widest_access(const strided_space& space, std::size_t term) {
    const strided_space::access* widest = nullptr;
    const auto reach = [](const strided_space::access& each) {
        return each.map.span().high - each.map.span().low;
    };
    for (const strided_space::access& each : space.accesses)
        if (each.term == term && space.has_items(each) && (widest == nullptr || reach(each) > reach(*widest)))
            widest = &each;
    return widest;
}

} // namespace vex::detail
