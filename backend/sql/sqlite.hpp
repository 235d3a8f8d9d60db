// All that Vexil asks of SQLite. Failures throw vex::sql::error.
#pragma once

#include "sql/cell.hpp"

#include <map>
#include <memory>
#include <optional>
#include <span>

struct sqlite3;
struct sqlite3_stmt;

namespace vex::detail::sql {

class statement {
public:
    /// The text holds one statement, or none.
    statement(sqlite3* connection, std::string_view text);

    bool is_read_only() const;
    std::size_t parameter_count() const;
    std::vector<std::string> names() const;

    /// How often SQLite has compiled it again, as it does when a schema or a function changes.
    int recompilations() const;

    /// Starts it anew. Parameters beyond those that it has are ignored.
    void bind(const row& parameters);

    /// Whether there is another row. Until there is none, or a reset, the database holds still.
    bool step();
    void reset() noexcept;

    /// Its bytes last until the next step.
    cell operator[](std::size_t column) const;

    /// Adds the row's first items to the lists, one to each. Returns about how many bytes they take.
    std::size_t append_row(std::span<cell_list> columns) const;

private:
    std::unique_ptr<sqlite3_stmt, void (*)(sqlite3_stmt*)> handle_;
};

/// It differs after any change to the main database.
struct data_version {
    unsigned commits = 0;
    int own_changes = 0;

    friend bool operator==(const data_version&, const data_version&) = default;
};

class connection {
public:
    explicit connection(const std::string& path);
    explicit connection(sqlite3* borrowed);

    statement prepare(std::string_view text) const { return {handle_.get(), text}; }
    std::vector<row> rows(std::string_view text, const row& parameters = {}) const;

    /// The value of an expression that reads no table.
    value evaluate(const std::string& expression, const row& parameters);

    /// What a text becomes when it is compared with a numeric column.
    value with_numeric_affinity(const std::string& text);

    /// It is current only while a statement is reading.
    data_version version() const;

    /// Whether a transaction has changes that may yet be rolled back; or the database is an image, which
    /// sqlite3_deserialize may replace with one of the same version.
    bool may_change_unseen() const;

    std::string collation(const std::string& table, const std::string& column) const;

private:
    statement& kept(const std::string& text);

    std::shared_ptr<sqlite3> handle_;
    std::map<std::string, statement> kept_;
};

bool is_keyword(std::string_view word);

/// The length of the first statement, through its semicolon, if that has come.
std::optional<std::size_t> statement_length(std::string_view text);

/// A name as SQL quotes it.
std::string quoted_name(std::string_view name);

} // namespace vex::detail::sql
