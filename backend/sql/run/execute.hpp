// Runs the plans of one statement on the devices.
#pragma once

#include "sql/load/resident_tables.hpp"
#include "sql/run/pieces.hpp"
#include "sql/run/subqueries.hpp"

namespace vex::detail::sql {

/// Where a plan runs, and for whom.
struct run_site {
    std::optional<std::size_t> device{}; ///< or else on all
    const stretch* outer = nullptr;      ///< of a correlated subquery, on that device
    bool may_stop_early = false;
    bool is_answer = false; ///< of the whole statement
};

class executor {
public:
    executor(connection& sqlite, const row& parameters, resident_tables& tables, summation sums);
    executor(const executor&) = delete;
    executor& operator=(const executor&) = delete;

    std::vector<value_list> answer(const query_plan& plan);

    /// How many the tables that are over the budget have been read in.
    std::size_t chunks() const { return chunks_; }

    /// Passes on the outputs, in order, and never an empty stretch. Returns false if `take` has.
    bool run(const query_plan& plan, const run_site& site, const stretch_consumer& take);

    /// All the outputs, on the site's device or else on the first.
    stretch whole(const query_plan& plan, const run_site& site);

    /// The same rows, on that device.
    stretch moved(const stretch& rows, std::size_t device);

    std::size_t device_of(const backend::command_queue& queue);
    resident_tables& tables() { return tables_; }
    evaluator& evaluate() { return evaluate_; }

private:
    class plan_run;

    bool run_arms(const derived_table& table, const run_site& site, const stretch_consumer& take);
    stretch collected(std::size_t device, std::size_t width,
                      const std::function<void(const stretch_consumer&)>& produce);
    const stretch& rows_of(const derived_table& table, std::size_t device);

    resident_tables& tables_;
    summation sums_;
    subquery_runner subqueries_{*this};
    evaluator evaluate_;
    std::map<std::pair<const derived_table*, std::size_t>, stretch> derived_; ///< by table and device
    std::map<const query_plan*, std::size_t> passes_; ///< over its driving table, if that is read in chunks
    std::size_t chunks_ = 0;
};

/// The columns that are read of a source. A stored table's stretch has only those.
relation relation_of(const source& from, const stretch& rows);

} // namespace vex::detail::sql
