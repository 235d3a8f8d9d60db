#include "sql/run/execute.hpp"

#include "sql/run/joins.hpp"
#include "sql/values/strings.hpp"

namespace vex::detail::sql {
namespace {

// What a row of a piece takes on its way through a join and a sort, and for each table that it has joined.
constexpr std::size_t piece_row_bytes = 96;
constexpr std::size_t piece_row_bytes_per_table = 32;

constexpr std::size_t smallest_piece = 1024;
constexpr std::size_t first_piece_if_few_are_wanted = std::size_t{1} << 18;

// A correlated subquery runs for each piece of the rows around it. If it read a table from SQLite every time,
// the work would grow as the product of their sizes.
constexpr std::size_t most_passes_per_device = 4;

/// Whether the items would stay as they are in a column of that affinity.
bool suits(const column& items, affinity prefers) {
    if (prefers == affinity::none || prefers == affinity::blob || items.is_null()) return true;
    if (prefers == affinity::text) return items.is_string();
    return prefers != affinity::mixed &&
           items.holds == (prefers == affinity::real ? kind::real : kind::integer);
}

// Arms that each read a UNION ALL of their own may both be mixed, but of different affinities.
void require_suited(const derived_table& table, const query_plan& arm, const stretch& rows) {
    for (const query_plan& other : table.arms) {
        if (table.is_whole_answer || &other == &arm) continue;
        for (std::size_t n = 0; n < rows.columns.size(); ++n) {
            const affinity prefers = other.outputs[n]->prefers;
            const bool is_same = prefers == arm.outputs[n]->prefers && prefers != affinity::mixed;
            if (!is_same && !suits(rows.columns[n], prefers))
                decline("the arms of a UNION ALL differ in the type of a column");
        }
    }
}

} // namespace

relation relation_of(const source& from, const stretch& rows) {
    relation named{rows.queue, rows.size};
    for (const auto& [number, text] : from.columns)
        named.columns.emplace(
            text,
            rows.size == 0 ? column() : rows.columns[from.table != nullptr ? named.columns.size() : number]);
    return named;
}

/// Feeds the driving table of one plan through its joins and its later clauses.
class executor::plan_run {
public:
    plan_run(executor& owner, const query_plan& plan, const run_site& site, const stretch_consumer& take)
        : owner_(owner), tables_(owner.tables_), plan_(plan), site_(site), take_(take) {}

    bool run() && {
        // A derived table that nothing else reads, and that joins nothing, need not be put together.
        if (const auto& lone = plan_.sources.front().derived;
            plan_.sources.size() == 1 && lone.use_count() == 1) {
            sizes_ = {0};
            start(0);
            owner_.run_arms(*lone,
                            {site_.device, nullptr, plan_.limit && plan_.streams(), lone->is_whole_answer},
                            [&](const stretch& rows) { return feed(rows); });
            return merger_->finish();
        }

        for (const source& from : plan_.sources)
            sizes_.push_back(from.table != nullptr ? tables_.row_count(*from.table)
                                                   : whole_table(from, home()).size);
        driver_ = choose_driver(plan_, sizes_);
        for (std::size_t n = 0; n < sizes_.size(); ++n)
            if (n != driver_) whole_table(plan_.sources[n], home()); // they have first call on the budget
        feed_driver(plan_.sources[driver_]);
        return merger_->finish();
    }

private:
    std::size_t home() const { return site_.device.value_or(0); }

    stretch whole_table(const source& from, std::size_t device) {
        if (from.table == nullptr) return from.derived ? owner_.rows_of(*from.derived, device) : *site_.outer;
        const auto copies = tables_.stretches(*from.table, from.columns_read(), placement::copied);
        if (!copies)
            decline("{} is over the memory budget, and is not the table that drives the join",
                    from.table->name);
        return (*copies)[device];
    }

    /// `chunk_bytes` of the budget are taken besides the resident columns.
    void start(std::size_t chunk_bytes) {
        const std::size_t half = tables_.working_bytes(chunk_bytes) / 2;
        const std::size_t rows =
            std::clamp(half / (piece_row_bytes + piece_row_bytes_per_table * sizes_.size()), smallest_piece,
                       most_rows / 2);
        const bool wants_few = site_.may_stop_early || (plan_.limit && plan_.streams());
        limits_ = {std::max(half, negligible_work_bytes),
                   {wants_few ? std::min(rows, first_piece_if_few_are_wanted) : rows, rows}};

        // What is kept of the pieces is not limited where it is the answer itself, or a part of one table.
        const bool is_all_answered =
            !plan_.limit && !plan_.having && std::ranges::none_of(plan_.aggregates, &node::is_distinct);
        const bool is_free = sizes_.size() == 1 || (site_.is_answer && is_all_answered);
        relation none{tables_.queues()[home()]};
        for (const source& from : plan_.sources)
            none.columns.merge(relation_of(from, {none.queue}).columns);
        merger_.emplace(clauses(plan_, owner_.evaluate_, owner_.sums_), std::move(none),
                        piece_limits{sizes_[driver_], rows, is_free ? most_rows : limits_.index_bytes / 32},
                        take_);
    }

    void feed_driver(const source& from) {
        const auto resident = from.table == nullptr
                                  ? std::optional(std::vector{whole_table(from, home())})
                                  : tables_.stretches(*from.table, from.columns_read(),
                                                      site_.device ? placement::copied : placement::spread);
        if (!resident) return feed_chunks(from);
        start(0);
        for (std::size_t n = 0; n < resident->size(); ++n)
            if ((from.table == nullptr || site_.device.value_or(n) == n) && !feed((*resident)[n])) return;
    }

    void feed_chunks(const source& from) {
        if (++owner_.passes_[&plan_] > most_passes_per_device * tables_.queues().size())
            decline("{} is over the memory budget, and a correlated subquery would read it many times",
                    from.table->name);
        const std::size_t bytes = tables_.make_room() / (sizes_.size() > 1 ? 2 : 1);
        start(bytes);
        for (row_reader rows = tables_.reader(*from.table, from.columns_read()); rows.has_more();) {
            const std::size_t device = site_.device.value_or(owner_.chunks_ % tables_.queues().size());
            ++owner_.chunks_;
            if (!feed(rows.read(tables_.queues()[device], most_rows, bytes))) return;
        }
    }

    bool feed(const stretch& rows) {
        if (rows.size == 0) return true;
        const relation driving = relation_of(plan_.sources[driver_], rows);
        const std::size_t device = owner_.device_of(rows.queue);
        if (!joiners_.contains(device)) {
            std::vector<relation> tables;
            tables.reserve(sizes_.size());
            for (const source& from : plan_.sources)
                tables.push_back(tables.size() == driver_ ? driving
                                                          : relation_of(from, whole_table(from, device)));
            joiners_.try_emplace(device, plan_, driver_, std::move(tables), sizes_, owner_.evaluate_,
                                 limits_);
        }
        return joiners_.at(device).join(driving, [&](const relation& piece) { return merger_->add(piece); });
    }

    executor& owner_;
    resident_tables& tables_;
    const query_plan& plan_;
    const run_site& site_;
    const stretch_consumer& take_;
    std::vector<std::size_t> sizes_;
    std::size_t driver_ = 0;
    join_limits limits_{};
    std::map<std::size_t, joiner> joiners_; ///< by device
    std::optional<piece_merger> merger_;
};

executor::executor(connection& sqlite, const row& parameters, resident_tables& tables, summation sums)
    : tables_(tables), sums_(sums), evaluate_(sqlite, parameters, std::ref(subqueries_)) {}

std::vector<value_list> executor::answer(const query_plan& plan) {
    std::vector<value_list> columns(plan.outputs.size());
    run(plan, {.is_answer = true}, [&](const stretch& rows) {
        download(rows.all(), rows.columns,
                 [&](std::size_t number, const value_view& item) { columns[number].push_back(item); });
        return true;
    });
    return columns;
}

bool executor::run(const query_plan& plan, const run_site& site, const stretch_consumer& take) {
    return plan_run(*this, plan, site, take).run();
}

bool executor::run_arms(const derived_table& table, const run_site& site, const stretch_consumer& take) {
    return std::ranges::all_of(table.arms, [&](const query_plan& arm) {
        return run(arm, site, [&](stretch rows) {
            require_suited(table, arm, rows);
            for (column& items : rows.columns)
                items = as_varying(rows.all(), items);
            return take(rows);
        });
    });
}

stretch executor::collected(std::size_t device, std::size_t width,
                            const std::function<void(const stretch_consumer&)>& produce) {
    stretch_collector all(tables_.queues()[device]);
    const std::size_t most =
        std::max(tables_.working_bytes(), negligible_work_bytes) / (sizeof(double) * width);
    produce([&](const stretch& rows) {
        if (all.size() > most) decline("the rows of a subquery would be over the memory budget");
        all.add(rows);
        return true;
    });
    stretch rows = all.take();
    rows.columns.resize(width);
    return rows;
}

stretch executor::whole(const query_plan& plan, const run_site& site) {
    return collected(site.device.value_or(0), plan.outputs.size(),
                     [&](const stretch_consumer& take) { run(plan, site, take); });
}

stretch executor::moved(const stretch& rows, std::size_t device) {
    return collected(device, rows.columns.size(), [&](const stretch_consumer& take) { take(rows); });
}

const stretch& executor::rows_of(const derived_table& table, std::size_t device) {
    if (const auto known = derived_.find({&table, device}); known != derived_.end()) return known->second;
    stretch rows = device > 0 ? moved(rows_of(table, 0), device)
                              : collected(0, table.columns.size(),
                                          [&](const stretch_consumer& take) { run_arms(table, {}, take); });
    return derived_.try_emplace({&table, device}, std::move(rows)).first->second;
}

std::size_t executor::device_of(const backend::command_queue& queue) {
    return std::ranges::find(tables_.queues(), queue) - tables_.queues().begin();
}

} // namespace vex::detail::sql
