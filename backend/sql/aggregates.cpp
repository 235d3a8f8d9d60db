#include "sql/aggregates.hpp"

#include "runtime/formula.hpp"
#include "sql/arithmetic.hpp"
#include "sql/grouping.hpp"
#include "sql/logic.hpp"
#include "sql/storing.hpp"
#include "sql/strings.hpp"

#include <vexil/detail/primitives.hpp>

#include <cmath>
#include <functional>

namespace vex::detail::sql {
namespace {

using enum standard_operator;

/// Makes a result of the totals of the fields.
using finisher = std::function<column(const std::vector<term>&)>;

folded_field first_row_field(const relation& rows) {
    return {converted(type_of<std::int64_t>(), row_numbers(rows.size)), minimum};
}

/// The argument, with NULL in place of each item that has come before in its group.
column without_repeats(const relation& rows, std::vector<column> keys, const column& argument) {
    if (argument.is_null()) return argument;
    keys.push_back(argument);
    const group_totals firsts = fold_groups(rows, keys, {first_row_field(rows)});
    return choose(rows.all(),
                  {marked_rows(rows.all(), rows.all().resized(firsts.groups), firsts.fields.front())},
                  {argument, column()});
}

/// The fields that the aggregations of some rows need.
class field_list {
public:
    field_list(const relation& rows, double share) : rows_(rows), share_(share) {}

    const std::vector<folded_field>& fields() const { return fields_; }

    std::size_t add(const std::string& name, folded_field field) {
        const auto [known, is_new] = numbers_.try_emplace(name, fields_.size());
        if (is_new) fields_.push_back(std::move(field));
        return known->second;
    }

    finisher add(aggregate_function function, const std::string& name, const column& argument) {
        switch (function) {
        case aggregate_function::count: return count(name, argument);
        case aggregate_function::min: return extreme(name, ranked(argument), minimum);
        case aggregate_function::max: return extreme(name, ranked(argument), maximum);
        case aggregate_function::sum: return nullable_sum(name, argument);
        case aggregate_function::sum_of_counts: return plain_sum(name, argument);
        default: return total(name, argument);
        }
    }

private:
    std::int64_t row_count() const { return static_cast<std::int64_t>(rows_.size); }

    std::size_t add_count(const std::string& name, const column& argument) {
        const column counted = argument.nullable ? argument : constant_column(1);
        return add(argument.nullable ? concat("count ", name) : "rows",
                   {converted(type_of<std::int64_t>(), is_present(counted)), sum});
    }

    /// NULLs become neutral.
    std::size_t add_fold(const std::string& name, const column& argument, standard_operator op) {
        const type_ref& type = argument.is_floating() ? type_of<double>() : type_of<std::int64_t>();
        const std::string body =
            concat("return ", null_test(argument, "a"), " ? ", neutral_text(type, op), " : a;");
        return add(concat(static_cast<int>(op), type->name, " ", name),
                   {formula(type, body, {{"a", argument.items}}), op});
    }

    finisher count(const std::string& name, const column& argument) {
        return [field = add_count(name, argument), bounds = range{0, row_count()}](const auto& totals) {
            return column(kind::integer, totals[field], false, bounds);
        };
    }

    /// The result is NULL in a group that has no items.
    finisher unless_empty(const std::string& name, const column& argument, finisher result) {
        return [count = add_count(name, argument), result = std::move(result)](const auto& totals) {
            column items = result(totals);
            items.bounds.require_room_for_null();
            const type_ref type = items.items.type();
            items.items = formula(type, concat("return count == 0 ? ", null_text(type), " : a;"),
                                  {{"count", totals[count]}, {"a", items.items}});
            items.nullable = true;
            return items;
        };
    }

    finisher extreme(const std::string& name, const column& argument, standard_operator op) {
        if (argument.is_null()) return [](const auto&) { return column(); };
        if (argument.wholes) decline("MIN or MAX may meet both an integer and an equal real");
        column result = argument;
        share_pool(rows_.all(), {&result});
        result.constant.reset();
        return unless_empty(name, argument,
                            [result, field = add_fold(name, result, op)](const auto& totals) mutable {
                                result.items = totals[field];
                                return result;
                            });
    }

    /// Whether no running total, in any order, can reach the limit.
    bool sums_below(double magnitude, double limit) const {
        constexpr double margin = 0.999;
        return magnitude * static_cast<double>(rows_.size) <= limit * share_ * margin;
    }

    /// The largest finite item. It takes a pass, so it is for columns whose bound is of no use.
    /// In a piece infinities count too, since a sum that they make a NaN would pass for that of no rows.
    double measured_magnitude(const column& reals) const {
        const type_ref& type = type_of<double>();
        const term sizes = formula(
            type, "return fabs(a) < INFINITY || (is_piece && a == a) ? fabs(a) : 0;",
            {{"a", reals.items}, {"is_piece", held<int>(share_ < 1)}, {"i", row_numbers(rows_.size)}});
        double largest = 0;
        reduce(fused(sizes), type, make_operator(maximum, type), nullptr, {rows_.queue}, &largest);
        return largest;
    }

    range bounds_of_sum(const range& items) const {
        return {std::min<std::int64_t>(items.least, 0) * row_count(),
                std::max<std::int64_t>(items.most, 0) * row_count()};
    }

    finisher real_sum(const std::string& name, const column& argument) {
        const column reals = cast_to_real(argument);
        const double limit = std::numeric_limits<double>::max();
        if (!sums_below(reals.magnitude, limit) && !sums_below(measured_magnitude(reals), limit))
            decline("a sum of reals may overflow");
        const double magnitude =
            2 * reals.magnitude * static_cast<double>(rows_.size); // with room for rounding
        return [field = add_fold(name, reals, sum), magnitude](const auto& totals) {
            return column(kind::real, totals[field], !std::isfinite(magnitude), {}, magnitude);
        };
    }

    // The sum is an integer if all its items are.
    finisher mixed_sum(const std::string& name, const column& argument) {
        if (!sums_below(argument.bounds.magnitude(), 0x1p53)) decline("a sum of integers may pass 53 bits");
        const term is_real = formula(type_of<std::int64_t>(), "return a == a && !is_whole;",
                                     {{"a", argument.items}, {"is_whole", wholes_of(argument)}});
        return [reals = add(concat("reals ", name), {is_real, sum}), result = real_sum(name, argument),
                bounds = bounds_of_sum(argument.bounds)](const auto& totals) {
            column items = result(totals);
            items.holds = kind::number;
            items.bounds = bounds;
            items.wholes = formula(type_of<int>(), "return reals == 0;", {{"reals", totals[reals]}});
            return items;
        };
    }

    /// It is 0 for no items.
    finisher plain_sum(const std::string& name, const column& argument) {
        if (argument.is_string()) decline("it sums strings");
        if (argument.holds == kind::real) return real_sum(name, argument);
        if (argument.holds == kind::number) return mixed_sum(name, argument);
        if (!sums_below(argument.bounds.magnitude(), 0x1p63)) decline("a sum of integers may overflow");
        return [field = add_fold(name, argument, sum), bounds = bounds_of_sum(argument.bounds)](
                   const auto& totals) { return column(kind::integer, totals[field], false, bounds); };
    }

    finisher nullable_sum(const std::string& name, const column& argument) {
        return unless_empty(name, argument, plain_sum(name, argument));
    }

    finisher total(const std::string& name, const column& argument) {
        const bool is_large =
            argument.holds == kind::integer && !sums_below(argument.bounds.magnitude(), 0x1p63);
        if (argument.is_floating() || is_large) return real_sum(name, argument);
        return
            [result = plain_sum(name, argument)](const auto& totals) { return cast_to_real(result(totals)); };
    }

    const relation& rows_;
    double share_;
    std::vector<folded_field> fields_;
    std::map<std::string, std::size_t> numbers_;
};

} // namespace

relation grouped(const relation& rows, const group_request& request) {
    field_list needs(rows, request.share);
    const bool has_keys = !request.keys.empty();
    if (has_keys) needs.add("first row", first_row_field(rows));

    std::vector<finisher> finishers;
    finishers.reserve(request.aggregations.size());
    std::map<std::string, column> unrepeated;
    for (const aggregation& each : request.aggregations) {
        const std::string name = concat(each.is_distinct ? "distinct " : "all ", each.argument_name);
        if (each.is_distinct && !unrepeated.contains(name))
            unrepeated[name] = without_repeats(rows, request.keys, each.argument);
        finishers.push_back(
            needs.add(each.function, name, each.is_distinct ? unrepeated[name] : each.argument));
    }
    const group_totals totals = fold_groups(rows, request.keys, needs.fields());

    relation groups{rows.queue, totals.groups};
    if (has_keys)
        groups =
            relation{rows.queue, rows.size, request.carried}.gathered(totals.fields.front(), totals.groups);
    groups.is_grouped = true;
    for (std::size_t n = 0; n < finishers.size(); ++n)
        groups.columns[request.aggregations[n].name] =
            groups.size == 0 ? column() : finishers[n](totals.fields);
    return groups;
}

} // namespace vex::detail::sql
