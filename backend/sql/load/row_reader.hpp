// Streams the rows of a statement to devices. While SQLite gives a batch of rows, another thread encodes the
// one before.
#pragma once

#include "sql/sqlite/sqlite.hpp"
#include "sql/values/column.hpp"

namespace vex::detail::sql {

/// Adjacent rows on one device.
struct stretch {
    backend::command_queue queue;
    std::size_t size = 0;
    std::vector<column> columns{};

    work_range all() const { return {queue, 0, 0, size}; }
};

class row_reader {
public:
    /// It reads as many of the columns as there are names, which are for messages. The batch is the one
    /// that is bound to the statement, if any is.
    row_reader(statement rows, std::vector<std::string> names,
               std::unique_ptr<row_batch> batch = std::make_unique<row_batch>());

    bool has_more() const { return has_more_; }

    /// Stops after so many rows, or soon after they take so many bytes. Throws unfit_column.
    stretch read(const backend::command_queue& queue, std::size_t rows, std::size_t bytes);

private:
    std::unique_ptr<row_batch> filling_;
    statement rows_;
    std::vector<std::string> names_;
    bool has_more_;
};

/// What a vex::sql::table holds.
struct loaded_rows {
    queue_list queues;
    std::vector<std::string> names;
    std::vector<stretch> stretches; ///< in the order of their rows
};

} // namespace vex::detail::sql
