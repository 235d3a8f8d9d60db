// All that Vexil asks of SQLite. Failures throw vex::sql::error.
#pragma once

#include "sql/sqlite/value_view.hpp"

#include <map>
#include <memory>
#include <optional>

struct sqlite3;
struct sqlite3_stmt;

namespace vex::detail::sql {

/// A setting of the connection, such as an authorizer, keeps its tables from being resident.
class obstructed : public declined {
public:
    using declined::declined;
};

/// The first items of some rows. Their count goes on when the values are taken away.
struct row_batch {
    bool has_room() const { return rows < most_rows && values.bytes() <= most_bytes; }

    value_queue values;
    std::size_t columns = 0;
    std::size_t rows = 0;
    std::size_t most_rows = 0;
    std::size_t most_bytes = 0; ///< the last row may go beyond them
};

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

    /// For a statement whose condition is a connection's batch_filter(). The batch must outlast its steps.
    void bind_batch(row_batch& batch);

    /// Whether there is another row. Until there is none, or a reset, the database holds still.
    bool step();
    void reset() noexcept;

    /// Its bytes last until the next step.
    value_view operator[](std::size_t column) const;

    void append_row(row_batch& batch) const;

private:
    std::unique_ptr<sqlite3_stmt, void (*)(sqlite3_stmt*)> handle_;
};

/// It differs after any change to the main database.
struct data_version {
    unsigned commits = 0;
    int own_changes = 0;
    int longest_string = 0; ///< that may be read

    friend bool operator==(const data_version&, const data_version&) = default;
};

class connection {
public:
    explicit connection(const std::string& path);
    explicit connection(sqlite3* borrowed);

    statement prepare(std::string_view text) const { return {handle_.get(), text}; }
    std::vector<row> rows(std::string_view text, const row& parameters = {}) const;

    /// The rows of a PRAGMA that has columns. Throws `obstructed` if an authorizer ignores it.
    std::vector<row> pragma(std::string_view text) const;

    /// The steps of SQLite's own plan, in its words.
    std::vector<std::string> plan_of(std::string_view select, const row& parameters) const;

    /// SQLite does not tell what an authorizer has said, but it shows the program that came of it.
    std::string opcodes(std::string_view select) const;

    /// Whether an authorizer makes a NULL of this column or call. `clauses` is the rest of a SELECT of it.
    bool is_ignored(std::string_view expression, std::string_view clauses = "") const;

    /// Whether others can change what it answers without changing the database: its owner, or a connection
    /// with the same cache.
    bool is_shared() const { return is_borrowed_ || shares_cache(); }
    bool reads_uncommitted() const;

    /// It differs once an expression may have another value: after a function is added, which may hide one of
    /// SQLite's own without a recompilation, or when reals become text with other digits.
    std::string expression_settings();

    /// A condition on these columns, which moves rows into a batch while that has room, and passes the rest.
    /// That spares SQLite a return for each row, and a call for each item. There is none on a borrowed
    /// connection, whose functions are its owner's affair, or for too many columns.
    std::optional<std::string> batch_filter(const std::vector<std::string>& columns) const;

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
    statement prepare_pragma(std::string_view text) const;
    bool shares_cache() const;

    std::shared_ptr<sqlite3> handle_;
    bool is_borrowed_ = false;
    std::map<std::string, statement> kept_;
};

/// Whether it came of an interruption, or of waiting for a lock, so that nothing else is to be tried.
bool is_final(const vex::sql::error& failure);

/// How SQLite adds reals: from version 3.43 on, it keeps what each addition has rounded off.
summation summation_of_sqlite();

bool is_keyword(std::string_view word);

/// The length of the first statement, through its semicolon, if that has come.
std::optional<std::size_t> statement_length(std::string_view text);

/// A name as SQL quotes it.
std::string quoted_name(std::string_view name);

} // namespace vex::detail::sql
