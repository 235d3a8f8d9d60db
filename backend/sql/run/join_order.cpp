#include "sql/run/join_order.hpp"

#include <numeric>

namespace vex::detail::sql {
namespace {

bool is_within(const node_ref& expression, std::uint64_t sources) {
    return (expression->sources & ~sources) == 0;
}

/// Removes the conditions that pass the test from the list, and returns them.
std::vector<node_ref> take_if(std::vector<node_ref>& conditions,
                              const std::function<bool(const node_ref&)>& test) {
    const auto ready = std::ranges::stable_partition(conditions, std::not_fn(test));
    std::vector<node_ref> taken(ready.begin(), ready.end());
    conditions.erase(ready.begin(), ready.end());
    return taken;
}

std::vector<node_ref> take_within(std::vector<node_ref>& conditions, std::uint64_t sources) {
    return take_if(conditions, [&](const node_ref& each) { return is_within(each, sources); });
}

/// The side of an equality that reads only the table, if the other reads only those that are joined.
std::optional<std::size_t> own_side(const node& condition, std::size_t table, std::uint64_t joined) {
    for (std::size_t side = 0; side < 2 && condition.is(form::infix, "="); ++side) {
        const node_ref& known = condition.operands[1 - side];
        if (known->sources != 0 && is_within(known, joined) &&
            condition.operands[side]->sources == bit_of(table))
            return side;
    }
    return std::nullopt;
}

// A table's own key finds the one row that can match, so any other equalities are only tested.
void add_pair_conditions(const query_plan& plan, std::vector<node_ref> conditions, std::uint64_t joined,
                         join_step& step) {
    const auto side_of = [&](const node_ref& each) { return own_side(*each, step.source, joined); };
    const auto by_key = std::ranges::find_if(conditions, [&](const node_ref& each) {
        return side_of(each) && plan.is_key(*each->operands[*side_of(each)]);
    });
    const node_ref only = by_key != conditions.end() ? *by_key : nullptr;
    step.joins_by_key = only != nullptr;
    step.equalities = take_if(
        conditions, [&](const node_ref& each) { return only ? each == only : side_of(each).has_value(); });
    for (const node_ref& equality : step.equalities) {
        step.own_keys.push_back(equality->operands[*side_of(equality)]);
        step.known_keys.push_back(equality->operands[1 - *side_of(equality)]);
    }
    (step.is_left ? step.on : step.after) = std::move(conditions);
}

/// A step, and the conditions that are left after it.
struct next_step {
    join_step step;
    std::vector<node_ref> pending;
};

/// Gives nothing if the table cannot join those yet.
std::optional<next_step> try_step(const query_plan& plan, std::size_t table, std::uint64_t joined,
                                  std::vector<node_ref> pending) {
    const source& from = plan.sources[table];
    join_step step{table, from.is_left_joined};
    std::vector<node_ref> on = from.on;
    std::vector<node_ref>& own = step.is_left ? on : pending;
    step.filters = take_within(own, bit_of(table));
    add_pair_conditions(plan, take_within(own, joined | bit_of(table)), joined, step);
    if ((step.own_keys.empty() && !from.is_single_row()) || !on.empty()) return std::nullopt;
    if (step.is_left) step.after = take_within(pending, joined | bit_of(table));
    return next_step{std::move(step), std::move(pending)};
}

} // namespace

std::vector<join_step> order_joins(const query_plan& plan, std::size_t driver,
                                   const std::function<double(const join_step&)>& cost) {
    std::vector<node_ref> pending = plan.conditions;
    const std::vector<node_ref> last = take_if(pending, &node::has_correlation);
    std::uint64_t joined = bit_of(driver);
    std::vector<join_step> steps{{.source = driver, .filters = take_within(pending, joined)}};
    while (steps.size() < plan.sources.size()) {
        std::optional<next_step> best;
        for (std::size_t table = 0; table < plan.sources.size(); ++table) {
            auto next = (joined & bit_of(table)) == 0 ? try_step(plan, table, joined, pending) : std::nullopt;
            if (next && (!best || cost(next->step) < cost(best->step))) best = std::move(next);
        }
        if (!best) return {};
        joined |= bit_of(best->step.source);
        pending = std::move(best->pending);
        steps.push_back(std::move(best->step));
    }
    steps.back().after.insert(steps.back().after.end(), last.begin(), last.end());
    return steps;
}

std::size_t choose_driver(const query_plan& plan, const std::vector<std::size_t>& sizes) {
    std::vector<std::size_t> drivers(sizes.size());
    std::iota(drivers.begin(), drivers.end(), 0);
    std::ranges::stable_sort(drivers, std::greater(), [&](std::size_t source) { return sizes[source]; });
    for (const std::size_t driver : drivers)
        if (!plan.sources[driver].is_left_joined &&
            !order_joins(plan, driver, [](const join_step&) { return 0.0; }).empty())
            return driver;
    decline("a join or a correlated subquery has no equality between its tables");
}

} // namespace vex::detail::sql
