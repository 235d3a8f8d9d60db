// Rows on one device, as they pass from one step of a query to the next.
#pragma once

#include "sql/values/column.hpp"

#include <functional>
#include <map>

namespace vex::detail::sql {

struct relation {
    backend::command_queue queue;
    std::size_t size = 0;

    /// By the text of the expression that each holds. Without rows, all are NULL.
    std::map<std::string, column> columns{};

    /// If it is there, only the rows count in which it is not zero. So a filter costs no pass of its own.
    std::optional<term> keep{};

    bool is_grouped = false;

    work_range all() const { return {queue, 0, 0, size}; }

    /// Adds a condition to `keep`.
    void restrict_to(const term& condition);

    /// The `count` rows that have these indices. It copies nothing, and heeds no `keep`.
    relation gathered(const term& index, std::size_t count) const;
    relation gathered(const untyped_vector& index) const;
    relation part(std::size_t first, std::size_t count) const;

    /// The indices of the rows that count.
    untyped_vector kept_rows() const;

    /// The same rows, without a `keep`.
    relation compacted() const;
};

/// Takes a piece of some rows, and says whether it wants more.
using piece_consumer = std::function<bool(const relation&)>;

} // namespace vex::detail::sql
