// Chooses the order of the joins, and applies each condition as early as it can. Those with a correlated
// subquery cost a join of their own, and wait until the end.
#pragma once

#include "sql/parse/plan.hpp"

namespace vex::detail::sql {

struct join_step {
    std::size_t source;
    bool is_left = false;
    bool joins_by_key = false;          ///< its one key is that table's own
    std::vector<node_ref> filters{};    ///< on that table alone
    std::vector<node_ref> known_keys{}; ///< of the rows so far
    std::vector<node_ref> own_keys{};   ///< of that table
    std::vector<node_ref> equalities{}; ///< the conditions that gave the keys
    std::vector<node_ref> on{};         ///< what else a pair must meet
    std::vector<node_ref> after{};      ///< what the joined rows must meet
};

/// The largest table from which equalities lead to all others. Declines if there is none.
std::size_t choose_driver(const query_plan& plan, const std::vector<std::size_t>& sizes);

/// The first step is the driver's. Each next is the one that costs least. There are none if that table cannot
/// drive.
std::vector<join_step> order_joins(const query_plan& plan, std::size_t driver,
                                   const std::function<double(const join_step&)>& cost);

} // namespace vex::detail::sql
