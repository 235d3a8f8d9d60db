// Chooses the order of the joins, and applies each condition as early as it can.
#include "sql/run/joins.hpp"

#include <numeric>

namespace vex::detail::sql {
namespace {

bool is_within(const node_ref& expression, std::uint64_t sources) {
    return (expression->sources & ~sources) == 0;
}

/// Removes from the list the conditions that read only those tables, and returns them.
std::vector<node_ref> take_within(std::vector<node_ref>& conditions, std::uint64_t sources) {
    const auto ready = std::ranges::stable_partition(
        conditions, [&](const node_ref& each) { return !is_within(each, sources); });
    std::vector<node_ref> taken(ready.begin(), ready.end());
    conditions.erase(ready.begin(), ready.end());
    return taken;
}

void add_pair_condition(const node_ref& condition, std::uint64_t joined, join_step& step) {
    for (std::size_t side = 0; side < 2 && condition->is(form::infix, "="); ++side) {
        const node_ref& known = condition->operands[side];
        const node_ref& added = condition->operands[1 - side];
        if (known->is_constant() || !is_within(known, joined) || added->sources != bit_of(step.source))
            continue;
        step.keys.emplace_back(known, added);
        return step.equalities.push_back(condition);
    }
    (step.is_left ? step.on : step.after).push_back(condition);
}

/// Gives nothing, and leaves `pending` alone, if the table cannot join those yet.
std::optional<join_step> try_step(const query_plan& plan, std::size_t next, std::uint64_t joined,
                                  std::vector<node_ref>& pending) {
    join_step step{next, plan.sources[next].is_left_joined};
    std::vector<node_ref> rest = step.is_left ? plan.sources[next].on : pending;
    step.filters = take_within(rest, bit_of(next));
    for (const node_ref& condition : take_within(rest, joined | bit_of(next)))
        add_pair_condition(condition, joined, step);
    step.joins_by_key = std::ranges::any_of(
        step.keys, [&](const auto& key) { return plan.sources[next].is_key(*key.second); });
    if (step.keys.empty() || (step.is_left && !rest.empty())) return std::nullopt;

    if (step.is_left)
        step.after = take_within(pending, joined | bit_of(next));
    else
        pending = std::move(rest);
    return step;
}

std::optional<std::vector<join_step>> try_order(const query_plan& plan, std::size_t driver) {
    std::vector<node_ref> pending = plan.conditions;
    std::uint64_t joined = bit_of(driver);
    std::vector<join_step> steps{{.source = driver, .filters = take_within(pending, joined)}};
    while (steps.size() < plan.sources.size()) {
        std::optional<join_step> step;
        for (std::size_t next = 0; next < plan.sources.size() && !step; ++next)
            if ((joined & bit_of(next)) == 0) step = try_step(plan, next, joined, pending);
        if (!step) return std::nullopt;
        joined |= bit_of(step->source);
        steps.push_back(*std::move(step));
    }
    return steps;
}

} // namespace

std::vector<join_step> plan_joins(const query_plan& plan, const std::vector<std::size_t>& sizes) {
    std::vector<std::size_t> drivers(sizes.size());
    std::iota(drivers.begin(), drivers.end(), 0);
    std::ranges::stable_sort(drivers, std::greater(), [&](std::size_t source) { return sizes[source]; });
    for (const std::size_t driver : drivers)
        if (auto steps = plan.sources[driver].is_left_joined ? std::nullopt : try_order(plan, driver))
            return *std::move(steps);
    decline("a join has no equality between its tables");
}

} // namespace vex::detail::sql
