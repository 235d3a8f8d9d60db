#include "sql/run/execute.hpp"

#include "sql/load/column_builder.hpp"
#include "sql/run/clauses.hpp"
#include "sql/run/joins.hpp"

#include <span>

namespace vex::detail::sql {
namespace {

relation relation_of(const source& from, const stretch& rows) {
    relation named{rows.queue, rows.size};
    for (const auto& [number, text] : from.columns)
        named.columns.emplace(text, rows.columns[named.columns.size()]);
    return named;
}

/// Gathers relations with the same columns on one device.
class relation_builder {
public:
    explicit relation_builder(const backend::command_queue& queue) : whole_{queue} {}

    void add(const relation& rows) {
        if (rows.size > most_rows - whole_.size)
            decline("more than {} rows would meet on one device", most_rows);
        whole_.size += rows.size;
        std::vector<column> columns;
        for (const auto& [name, items] : rows.columns) {
            columns.push_back(items);
            if (whole_.columns.try_emplace(name).second)
                builders_.emplace_back(whole_.queue, "a partial result");
        }
        download(rows.all(), std::move(columns),
                 [&](std::size_t number, const value_view& item) { builders_[number].add(item); });
    }

    relation finish() && {
        auto builder = builders_.begin();
        for (auto& [name, items] : whole_.columns)
            items = builder++->finish();
        return std::move(whole_);
    }

private:
    relation whole_;
    std::vector<column_builder> builders_;
};

class executor {
public:
    executor(const query_plan& plan, resident_tables& tables, evaluator& evaluate, summation sums)
        : plan_(plan), tables_(tables), evaluate_(evaluate), later_(plan, evaluate, sums),
          steps_(plan_joins(plan, sizes())), driver_(plan.sources[steps_.front().source]),
          reduced_(tables.queues().front()), done_{std::vector<value_list>(plan.outputs.size())} {}

    execution run() && {
        load_joined_tables();
        const auto resident = tables_.stretches(*driver_.table, driver_.columns_read(), placement::spread);
        if (resident && resident->size() == 1) {
            deliver(later_.finish(joined(resident->front(), 0)));
            return std::move(done_);
        }
        if (resident)
            run_shares(*resident);
        else
            run_chunks();
        if (!later_.streams()) deliver(later_.finish_reduced(std::move(reduced_).finish()));
        return std::move(done_);
    }

private:
    std::vector<std::size_t> sizes() {
        std::vector<std::size_t> counts;
        counts.reserve(plan_.sources.size());
        for (const source& from : plan_.sources)
            counts.push_back(tables_.row_count(*from.table));
        return counts;
    }

    void load_joined_tables() {
        for (const join_step& step : std::span(steps_).subspan(1)) {
            const source& from = plan_.sources[step.source];
            auto copies = tables_.stretches(*from.table, from.columns_read(), placement::copied);
            if (!copies)
                decline("{} is over the memory budget, and is not the table that drives the join",
                        from.table->name);
            copies_.push_back(*std::move(copies));
        }
    }

    relation joined(const stretch& driving, std::size_t device) {
        std::vector<relation> tables{relation_of(driver_, driving)};
        for (std::size_t n = 1; n < steps_.size(); ++n)
            tables.push_back(relation_of(plan_.sources[steps_[n].source], copies_[n - 1][device]));
        return join_tables(steps_, std::move(tables), evaluate_);
    }

    relation reduce(const stretch& driving, std::size_t device) {
        const auto all =
            static_cast<double>(tables_.row_count(*driver_.table) + 1); // so a stretch's share is below 1
        return later_.reduce_stretch(joined(driving, device), static_cast<double>(driving.size) / all);
    }

    void collect(const relation& reduced) {
        if (!later_.streams()) return reduced_.add(reduced);
        const std::size_t count = std::min(reduced.size, later_.end_row() - streamed_);
        const std::size_t skipped =
            std::min(later_.first_row() - std::min(streamed_, later_.first_row()), count);
        deliver(reduced.gathered(row_numbers(count - skipped, skipped), count - skipped));
        streamed_ += count;
    }

    // All devices are given their work before any is waited for.
    void run_shares(const std::vector<stretch>& shares) {
        std::vector<relation> reduced;
        for (std::size_t device = 0; device < shares.size(); ++device)
            if (shares[device].size > 0 || device == 0) reduced.push_back(reduce(shares[device], device));
        for (const relation& each : reduced)
            collect(each);
    }

    void run_chunks() {
        const std::size_t bytes = tables_.make_room();
        for (row_reader rows = tables_.reader(*driver_.table, driver_.columns_read()); rows.has_more();) {
            const std::size_t device = done_.chunks++ % tables_.queues().size();
            collect(reduce(rows.read(tables_.queues()[device], most_rows, bytes), device));
            if (streamed_ == later_.end_row() && later_.streams()) return;
        }
    }

    void deliver(const relation& rows) {
        download(rows.all(), later_.outputs(rows),
                 [&](std::size_t number, const value_view& item) { done_.columns[number].push_back(item); });
    }

    const query_plan& plan_;
    resident_tables& tables_;
    evaluator& evaluate_;
    clauses later_;
    std::vector<join_step> steps_;
    const source& driver_;
    std::vector<std::vector<stretch>> copies_; ///< for each step but the first, on each device
    relation_builder reduced_;
    std::size_t streamed_ = 0;
    execution done_;
};

} // namespace

execution execute(const query_plan& plan, resident_tables& tables, evaluator& evaluate, summation sums) {
    return executor(plan, tables, evaluate, sums).run();
}

} // namespace vex::detail::sql
