#include "sql/run/aggregates.hpp"

#include "sql/run/grouping.hpp"
#include "sql/values/arithmetic.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

#include <cmath>
#include <functional>

namespace vex::detail::sql {
namespace {

using enum standard_operator;

/// Makes a result of the totals of the fields.
using finisher = std::function<column(const std::vector<folded_field>&)>;

folded_field first_row_field(const relation& rows) {
    return {converted(type_of<std::int64_t>(), row_numbers(rows.size)), minimum};
}

/// The argument, with NULL in place of each item that has come before in its group.
column without_repeats(const relation& rows, std::vector<column> keys, const column& argument) {
    if (argument.is_null()) return argument;
    keys.push_back(argument);
    const group_totals firsts = fold_groups(rows, keys, {first_row_field(rows)});
    const untyped_vector marks = zeros_for(rows.all());
    raise_marks(marks, rows.all().resized(firsts.groups), firsts.fields.front().items);
    return choose(rows.all(), {items_of(marks)}, {argument, column()});
}

std::string name_of_argument(const aggregation& call) {
    return formatted("{} {}", call.is_distinct ? "distinct" : "all", call.argument_name);
}

std::string remainder_name(const std::string& sum) {
    return formatted("remainder of {}", sum);
}

/// The fields that the aggregations of some rows need.
class field_list {
public:
    field_list(const relation& rows, const group_request& request)
        : rows_(rows), share_(request.share), is_compensated_(request.sums == summation::compensated) {}

    const std::vector<folded_field>& fields() const { return fields_; }

    std::size_t add(const std::string& name, folded_field field) {
        const auto [known, is_new] = numbers_.try_emplace(name, fields_.size());
        if (is_new) fields_.push_back(std::move(field));
        return known->second;
    }

    finisher add(aggregate_function function, const std::string& name, const column& argument) {
        switch (function) {
        case aggregate_function::count: return count(name, argument);
        case aggregate_function::min: return extreme(name, ordered(argument), minimum);
        case aggregate_function::max: return extreme(name, ordered(argument), maximum);
        case aggregate_function::sum: return nullable_sum(name, argument);
        case aggregate_function::sum_of_counts: return plain_sum(name, argument);
        default: return total(name, argument);
        }
    }

    /// Notes what the items of that argument have rounded off, since they are sums themselves.
    void add_remainders(const std::string& name, const column& remainders) {
        if (!remainders.is_null()) remainders_.emplace(name, as_reals(remainders));
    }

    bool keeps_remainders() const { return is_compensated_ && share_ < 1; }

    /// What the sum of that argument has rounded off.
    column remainders_of(const std::string& name, const std::vector<folded_field>& totals) const {
        const auto field = numbers_.find(remainder_name(name));
        if (field == numbers_.end()) return constant_column(0.0);
        return {kind::real, *totals[field->second].remainders, false};
    }

private:
    std::int64_t row_count() const { return static_cast<std::int64_t>(rows_.size); }

    std::size_t add_count(const std::string& name, const column& argument) {
        const column counted = argument.nullable ? argument : constant_column(1);
        return add(argument.nullable ? formatted("count {}", name) : "rows",
                   {converted(type_of<std::int64_t>(), is_present(counted)), sum});
    }

    /// NULLs become neutral.
    std::size_t add_fold(const std::string& name, const column& argument, standard_operator op) {
        const type_ref& type = argument.is_floating() ? type_of<double>() : type_of<std::int64_t>();
        const std::string body =
            formatted("return {} ? {} : a;", null_test(argument, "a"), neutral_text(type, op));
        return add(formatted("{}{} {}", static_cast<int>(op), type->name, name),
                   {formula(type, body, {{"a", argument.items}}), op});
    }

    /// A double may not hold all of an integer, so its lowest bits are a remainder from the start.
    std::size_t add_compensated_sum(const std::string& name, const column& argument) {
        const auto part = [&](const char* expression) {
            return formula(type_of<double>(),
                           formatted("return {} ? 0 : {};", null_test(argument, "a"), expression),
                           {{"a", argument.items}});
        };
        if (!argument.is_floating())
            return add(remainder_name(name), {part("a - a % 4096"), sum, part("a % 4096")});
        const auto earlier = remainders_.find(name);
        return add(remainder_name(name),
                   {part("a"), sum, earlier != remainders_.end() ? earlier->second : literal_of(0.0)});
    }

    finisher count(const std::string& name, const column& argument) {
        return [field = add_count(name, argument), bounds = range{0, row_count()}](const auto& totals) {
            return column(kind::integer, totals[field].items, false, bounds);
        };
    }

    /// The result is NULL in a group that has no items.
    finisher unless_empty(const std::string& name, const column& argument, finisher result) {
        return [count = add_count(name, argument), result = std::move(result)](const auto& totals) {
            column items = result(totals);
            items.bounds.require_room_for_null();
            const type_ref type = items.items.type();
            items.items = formula(type, formatted("return count == 0 ? {} : a;", null_text(type)),
                                  {{"count", totals[count].items}, {"a", items.items}});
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
                                result.items = totals[field].items;
                                return result;
                            });
    }

    /// Whether no running total, in any order, can reach the limit.
    bool sums_below(double magnitude, double limit) const {
        constexpr double margin = 0.999;
        return magnitude * static_cast<double>(rows_.size) <= limit * share_ * margin;
    }

    /// The largest finite item. It takes a pass, so it is for columns whose bound is of no use.
    /// In a stretch infinities count too, since a sum that they make a NaN would pass for that of no rows.
    double measured_magnitude(const column& reals) const {
        const type_ref& type = type_of<double>();
        const term sizes = formula(
            type, "return fabs(a) < INFINITY || (is_partial && a == a) ? fabs(a) : 0;",
            {{"a", reals.items}, {"is_partial", scalar_of<int>(share_ < 1)}, {"i", row_numbers(rows_.size)}});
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
        const std::size_t field =
            is_compensated_ ? add_compensated_sum(name, argument) : add_fold(name, reals, sum);
        return [field, magnitude, is_last = is_compensated_ && !keeps_remainders()](const auto& totals) {
            term items = totals[field].items;
            if (is_last)
                items = formula(type_of<double>(), "return isfinite(rest) ? a + rest : a;",
                                {{"a", items}, {"rest", *totals[field].remainders}});
            return column(kind::real, items, !std::isfinite(magnitude), {}, magnitude);
        };
    }

    // The sum is an integer if all its items are.
    finisher mixed_sum(const std::string& name, const column& argument) {
        if (!sums_below(argument.bounds.magnitude(), 0x1p53)) decline("a sum of integers may pass 53 bits");
        const term is_real = formula(type_of<std::int64_t>(), "return a == a && !is_whole;",
                                     {{"a", argument.items}, {"is_whole", wholes_of(argument)}});
        return [reals = add(formatted("reals {}", name), {is_real, sum}), result = real_sum(name, argument),
                bounds = bounds_of_sum(argument.bounds)](const auto& totals) {
            column items = result(totals);
            items.holds = kind::number;
            items.bounds = bounds;
            items.wholes = formula(type_of<int>(), "return reals == 0;", {{"reals", totals[reals].items}});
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
                   const auto& totals) { return column(kind::integer, totals[field].items, false, bounds); };
    }

    finisher nullable_sum(const std::string& name, const column& argument) {
        return unless_empty(name, argument, plain_sum(name, argument));
    }

    finisher total(const std::string& name, const column& argument) {
        const double limit = keeps_remainders() ? 0x1p53 : 0x1p63;
        const bool is_large =
            argument.holds == kind::integer && !sums_below(argument.bounds.magnitude(), limit);
        if (argument.is_floating() || is_large) return real_sum(name, argument);
        return
            [result = plain_sum(name, argument)](const auto& totals) { return cast_to_real(result(totals)); };
    }

    const relation& rows_;
    double share_;
    bool is_compensated_;
    std::map<std::string, term> remainders_;
    std::vector<folded_field> fields_;
    std::map<std::string, std::size_t> numbers_;
};

} // namespace

aggregate_function function_named(std::string_view name) {
    using enum aggregate_function;
    return name == "count"   ? count
           : name == "sum"   ? sum
           : name == "total" ? total
           : name == "min"   ? min
                             : max;
}

column running_totals(const relation& rows, const term& run, aggregate_function function,
                      const column& argument, summation sums) {
    field_list needs(rows, {.sums = sums});
    const finisher finish = needs.add(function, "argument", argument);
    return finish(fold_runs(rows.all(), run, needs.fields()));
}

relation grouped(const relation& rows, const group_request& request) {
    field_list needs(rows, request);
    const bool has_keys = !request.keys.empty();
    if (has_keys) needs.add("first row", first_row_field(rows));

    std::vector<finisher> finishers;
    finishers.reserve(request.aggregations.size());
    std::map<std::string, column> unrepeated;
    for (const aggregation& each : request.aggregations) {
        const std::string name = name_of_argument(each);
        if (const auto earlier = rows.columns.find(remainder_name(each.name)); earlier != rows.columns.end())
            needs.add_remainders(name, earlier->second);
        if (each.is_distinct && !unrepeated.contains(name))
            unrepeated[name] = without_repeats(rows, request.keys, each.argument);
        finishers.push_back(
            needs.add(each.function, name, each.is_distinct ? unrepeated[name] : each.argument));
    }
    const group_totals totals = fold_groups(rows, request.keys, needs.fields());

    relation groups{rows.queue, totals.groups};
    if (has_keys)
        groups = relation{rows.queue, rows.size, request.carried}.gathered(totals.fields.front().items,
                                                                           totals.groups);
    groups.is_grouped = true;
    for (std::size_t n = 0; n < finishers.size(); ++n) {
        const aggregation& each = request.aggregations[n];
        groups.columns[each.name] = groups.size == 0 ? column() : finishers[n](totals.fields);
        if (needs.keeps_remainders() &&
            (each.function == aggregate_function::sum || each.function == aggregate_function::total))
            groups.columns[remainder_name(each.name)] =
                groups.size == 0 ? column() : needs.remainders_of(name_of_argument(each), totals.fields);
    }
    return groups;
}

} // namespace vex::detail::sql
