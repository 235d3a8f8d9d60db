// The columns that stay on the devices between queries, within a budget.
#pragma once

#include "sql/load/row_reader.hpp"
#include "sql/parse/catalog.hpp"

#include <functional>

namespace vex::detail::sql {

enum class placement {
    spread, ///< each device has a share of the rows
    copied  ///< each has them all
};

/// A query may use so much on its way, however small the budget.
inline constexpr std::size_t negligible_work_bytes = std::size_t{1} << 20;

class resident_tables {
public:
    /// A budget of 0 stands for half the memory of the smallest device.
    resident_tables(const connection& sqlite, std::function<queue_list()> open_queues, std::size_t budget)
        : sqlite_(sqlite), open_queues_(std::move(open_queues)), budget_(budget),
          has_own_budget_(budget > 0) {}

    /// The first call opens them.
    const queue_list& queues();

    /// From now on, the columns that are asked for stay until the next call.
    void begin_query();
    std::size_t columns_loaded() const { return columns_loaded_; }

    std::size_t row_count(const table_schema& table);

    bool holds(const table_schema& table, const std::vector<std::size_t>& columns) const;

    /// A stretch for each device, loaded now as far as it is missing; or nothing if they exceed the budget.
    std::optional<std::vector<stretch>> stretches(const table_schema& table,
                                                  const std::vector<std::size_t>& columns, placement where);

    /// For a table that must go in chunks. The second drops what it can, and returns the bytes for a chunk.
    row_reader reader(const table_schema& table, const std::vector<std::size_t>& columns) const;
    std::size_t make_room();

    /// For what a query makes on its way: what the columns and a chunk leave, and a quarter of the budget.
    std::size_t working_bytes(std::size_t chunk_bytes = 0) const;

    /// Freed buffers count against a budget too. While the result lives, the queues' pools keep few.
    [[nodiscard]] std::vector<std::shared_ptr<void>> limit_pools();

    /// On the device that holds most.
    std::size_t bytes() const;

    void forget();

private:
    struct column_key {
        std::string table;
        std::size_t column;
        placement where;

        auto operator<=>(const column_key&) const = default;
    };

    struct resident_column {
        std::vector<column> parts{};
        std::size_t last_query = 0;

        std::size_t bytes() const;
    };

    layout layout_of(const table_schema& table, placement where);
    std::size_t bytes_in_use() const;
    void shrink_to(std::size_t wanted);
    bool load(const table_schema& table, const std::vector<std::size_t>& columns, placement where);

    const connection& sqlite_;
    std::function<queue_list()> open_queues_;
    queue_list queues_;
    std::size_t budget_;
    bool has_own_budget_;
    std::size_t query_ = 0;
    std::size_t columns_loaded_ = 0;
    std::map<column_key, resident_column> columns_;
    std::map<std::string, std::size_t> row_counts_;

    // Loads that have failed, and would fail again.
    std::map<std::string, std::string> unfit_columns_;         ///< the reasons
    std::map<std::vector<column_key>, std::size_t> oversized_; ///< the room that was too little
};

} // namespace vex::detail::sql
