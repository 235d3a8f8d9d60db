// The FROM and WHERE of a query, on one device. One table drives: it may come in stretches, and each other
// table joins it whole, through an index. The joined rows are made a piece at a time.
//
// The other tables are filtered first, and each passes its filter on to the table through which it joins.
// Their sizes are then known, and the join that leaves the fewest rows goes first.
#pragma once

#include "sql/run/evaluator.hpp"
#include "sql/run/join_order.hpp"
#include "sql/run/key_index.hpp"

namespace vex::detail::sql {

struct join_limits {
    std::size_t index_bytes; ///< of all together
    piece_sizes pieces;
};

class joiner {
public:
    /// There is a relation and a size for each source. The driver's relation only shows the range of its
    /// values.
    joiner(const query_plan& plan, std::size_t driver, std::vector<relation> tables,
           std::vector<std::size_t> sizes, evaluator& evaluate, join_limits limits);

    /// Returns false once `take` has.
    bool join(const relation& driving, const piece_consumer& take);

private:
    void filter_tables(const std::vector<join_step>& steps);
    double distinct_keys(const std::vector<node_ref>& keys) const;
    double growth_by(const join_step& step) const;
    const key_index& index_for(const join_step& step);
    std::vector<column> known_keys(const join_step& step, const relation& rows);
    void filter_by(const std::vector<node_ref>& conditions, relation& rows);
    bool after_step(std::size_t number, relation rows, const piece_consumer& take);
    bool take_step(const join_step& step, relation rows, const piece_consumer& take);

    const query_plan& plan_;
    std::vector<relation> tables_;
    std::vector<std::size_t> sizes_; ///< before the filters
    evaluator& evaluate_;
    join_limits limits_;
    std::vector<join_step> steps_;
    std::map<std::string, key_index> indexes_;
};

} // namespace vex::detail::sql
