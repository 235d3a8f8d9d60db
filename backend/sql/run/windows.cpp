#include "sql/run/windows.hpp"

#include "sql/run/aggregates.hpp"
#include "sql/run/ordering.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

#include <ranges>

namespace vex::detail::sql {
namespace {

std::span<const node_ref> sorting_terms(const node& window) {
    return std::span(window.operands).last(window.over.count());
}

bool sort_alike(const node& a, const node& b) {
    return a.over.order == b.over.order &&
           std::ranges::equal(sorting_terms(a), sorting_terms(b), {}, &node::text, &node::text);
}

std::vector<sort_key> keys_of_window(const node& window, const relation& rows, evaluator& evaluate) {
    std::vector<sort_key> keys;
    for (const node_ref& each : sorting_terms(window)) {
        const bool partitions = keys.size() < window.over.partitions;
        keys.push_back(
            {evaluate(*each, rows),
             partitions ? sort_direction() : window.over.order[keys.size() - window.over.partitions]});
    }
    return keys;
}

term scanned(const work_range& rows, const term& items, standard_operator op) {
    const untyped_vector totals(type_of<row_index>(), rows.queue, rows.size);
    scan(scan_kind::inclusive, converted(totals.type(), items), totals.items(),
         make_operator(op, totals.type()), nullptr);
    return items_of(totals);
}

/// The runs of adjacent rows with the same keys.
class row_runs {
public:
    row_runs(const work_range& rows, const std::vector<sort_key>& keys)
        : rows_(rows), starts_(run_starts(rows, keys)),
          firsts_(scanned(rows,
                          formula(type_of<row_index>(), "return starts ? i : 0;",
                                  {{"starts", starts_.items()}, {"i", row_numbers(rows.size)}}),
                          standard_operator::maximum)) {}

    // For each row: the first and the last row of its run, and how many runs come before that.
    const term& firsts() const { return firsts_; }
    term lasts() const {
        const untyped_vector of_first = zeros_for(rows_);
        raise_marks(of_first, rows_, firsts_,
                    formula(of_first.type(), "return i == last || starts[i + 1] ? i : 0;",
                            {{"starts", starts_.address()},
                             {"last", scalar_of(static_cast<row_index>(rows_.size - 1))},
                             {"i", row_numbers(rows_.size)}}));
        return gather_term(firsts_, of_first.items());
    }
    term numbers() const { return scanned(rows_, starts_.items(), standard_operator::sum); }

private:
    work_range rows_;
    untyped_vector starts_;
    term firsts_;
};

/// Rows in the order of some windows.
class sorted_window {
public:
    sorted_window(const relation& rows, std::vector<sort_key> keys, std::size_t partitions,
                  evaluator& evaluate)
        : rows_(rows), keys_(std::move(keys)), evaluate_(evaluate),
          partitions_(rows.all(), {keys_.begin(), keys_.begin() + static_cast<std::ptrdiff_t>(partitions)}) {}

    column operator()(const node& window, summation sums) {
        const std::vector<node_ref> arguments(window.operands.begin(),
                                              window.operands.end() - std::ssize(sorting_terms(window)));
        if (window.word == "row_number") return ordinal(row_numbers(rows_.size));
        if (window.word == "rank") return ordinal(peers().firsts());
        if (window.word == "dense_rank") return ordinal(peers().numbers());
        if (window.word == "lag" || window.word == "lead")
            return neighbour(window.word, evaluate_(arguments, rows_));

        const column argument = arguments.empty() ? constant_column(1) : evaluate_(*arguments.front(), rows_);
        column totals =
            running_totals(rows_, partitions_.firsts(), function_named(window.word), argument, sums);
        if (window.over.end == frame_end::own_row) return totals;
        return gathered((window.over.end == frame_end::peers ? peers() : partitions_).lasts(), totals);
    }

private:
    const row_runs& peers() { return peers_ ? *peers_ : peers_.emplace(rows_.all(), keys_); }

    /// The numbers, counted from 1 in each partition.
    column ordinal(const term& numbers) const {
        return {kind::integer,
                formula(type_of<row_index>(), "return own - first + 1;",
                        {{"own", numbers}, {"first", gather_term(partitions_.firsts(), numbers)}}),
                false,
                {1, static_cast<std::int64_t>(rows_.size)}};
    }

    column neighbour(std::string_view function, std::vector<column> arguments) const {
        if (arguments.size() == 1) arguments.push_back(constant_column(1));
        arguments.resize(3);
        const column& distance = arguments[1];
        if (!distance.constant || distance.holds != kind::integer || distance.bounds.least < 0)
            decline("the distance of {} is not a constant integer, from 0 on", function);

        const std::int64_t steps = std::min<std::int64_t>(distance.bounds.least, most_rows);
        const term places = items_of(stored(
            rows_.all(),
            formula(
                type_of<row_index>(),
                "const long j = i + steps;\nreturn j >= 0 && j < size && firsts[j] == firsts[i] ? j : -1;",
                {{"i", row_numbers(rows_.size)},
                 {"steps", scalar_of(function == "lag" ? -steps : steps)},
                 {"size", scalar_of(static_cast<row_index>(rows_.size))},
                 {"firsts", address_term(partitions_.firsts())}})));
        return chosen_from(rows_.all(), places, arguments[0], arguments[2]);
    }

    const relation& rows_;
    std::vector<sort_key> keys_;
    evaluator& evaluate_;
    row_runs partitions_;
    std::optional<row_runs> peers_;
};

} // namespace

relation with_windows(relation rows, const std::vector<node_ref>& windows, evaluator& evaluate,
                      summation sums) {
    for (const node_ref& window : windows | std::views::reverse) {
        if (rows.columns.contains(window->text)) continue;
        std::vector<sort_key> keys = keys_of_window(*window, rows, evaluate);
        const untyped_vector order = keys.empty() ? rows.kept_rows() : ordered_rows(rows, keys, rows.size);
        rows = rows.gathered(order);
        if (rows.size == 0) {
            rows.columns[window->text] = {};
            continue;
        }

        for (sort_key& key : keys)
            key.items = gathered(items_of(order), key.items);
        sorted_window sorted(rows, std::move(keys), window->over.partitions, evaluate);
        for (const node_ref& each : windows)
            if (sort_alike(*each, *window))
                rows.columns[each->text] = lightened(rows.all(), as_varying(rows.all(), sorted(*each, sums)));
    }
    return rows;
}

} // namespace vex::detail::sql
