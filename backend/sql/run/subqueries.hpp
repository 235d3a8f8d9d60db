// The values of the subqueries in expressions. One that is not correlated runs once, when it is first needed.
// A correlated one runs once for each relation that needs it, on the distinct values that its rows give it.
#pragma once

#include "sql/load/row_reader.hpp"
#include "sql/parse/plan.hpp"
#include "sql/run/key_index.hpp"

namespace vex::detail::sql {

class executor;
struct run_site;

class subquery_runner {
public:
    explicit subquery_runner(executor& owner) : owner_(owner) {}

    column operator()(const node& subquery, const std::vector<column>& operands, const relation& rows);

private:
    /// What IN looks among, on one device.
    struct value_set {
        std::size_t size;
        bool has_null;
        key_index index;
    };

    value single_value(const node& subquery);
    const value_set& set_of(const subquery_plan& plan, std::size_t device, std::size_t probes);
    column membership(const node& subquery, const column& item, const relation& rows);

    // These give an item for each row of the site's outer table.
    column any_match(const node& subquery, const run_site& site);
    column first_values(const subquery_plan& plan, const run_site& site);

    executor& owner_;
    std::map<const subquery_plan*, value> values_;
    std::map<const subquery_plan*, stretch> lists_;
    std::map<std::pair<const subquery_plan*, std::size_t>, value_set> sets_;
};

} // namespace vex::detail::sql
