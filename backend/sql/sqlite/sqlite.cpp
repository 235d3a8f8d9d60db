// The only file of the library that sees SQLite's API. The loadable extension compiles it again, so that it
// calls the SQLite of the program that loads it.
#include "sql/sqlite/sqlite.hpp"

#ifdef VEXIL_SQLITE_EXTENSION
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3
#else
#include <sqlite3.h>
#endif

#include <array>
#include <system_error>

namespace vex::detail::sql {
namespace {

constexpr int lock_wait_ms = 1000;
constexpr std::size_t most_kept_statements = 256;
constexpr const char* batch_function = "vexil_batch"; // and the type of the pointer that it takes

void check_status(sqlite3* handle, int status) {
    if (status != SQLITE_OK) throw vex::sql::error(sqlite3_errmsg(handle), status);
}

// Asking the value, and not the statement, spares a lock for each call.
value_view read_value(sqlite3_value* item) {
    const auto string = [&](storage_class type, const void* bytes) {
        const auto size = static_cast<std::size_t>(sqlite3_value_bytes(item));
        if (bytes == nullptr && (size > 0 || type == storage_class::text)) throw std::bad_alloc();
        return value_view{.type = type, .bytes = {static_cast<const char*>(bytes), size}};
    };
    switch (sqlite3_value_type(item)) {
    case SQLITE_INTEGER: return integer_view(sqlite3_value_int64(item));
    case SQLITE_FLOAT: return real_view(sqlite3_value_double(item));
    case SQLITE_TEXT: return string(storage_class::text, sqlite3_value_text(item));
    case SQLITE_BLOB: return string(storage_class::blob, sqlite3_value_blob(item));
    default: return {};
    }
}

// Loading spends its time here, so all that it calls is inlined.
[[gnu::flatten]] void move_to_batch(sqlite3_context* call, int count, sqlite3_value** arguments) try {
    auto* batch =
        static_cast<row_batch*>(count > 0 ? sqlite3_value_pointer(arguments[0], batch_function) : nullptr);
    if (batch == nullptr || !batch->has_room()) return sqlite3_result_int(call, 1);
    for (int n = 1; n < count; ++n)
        batch->values.push_back(read_value(arguments[n]));
    ++batch->rows;
} catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(call);
}

int bind_value(sqlite3_stmt* handle, int number, const value_view& item) {
    const char* bytes = item.bytes.data();
    switch (item.type) {
    case storage_class::integer: return sqlite3_bind_int64(handle, number, item.integer);
    case storage_class::real: return sqlite3_bind_double(handle, number, item.real);
    case storage_class::text:
        return sqlite3_bind_text64(handle, number, bytes, item.bytes.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    case storage_class::blob:
        return sqlite3_bind_blob64(handle, number, bytes, item.bytes.size(), SQLITE_TRANSIENT);
    default: return sqlite3_bind_null(handle, number);
    }
}

std::shared_ptr<sqlite3> open_to_read(const std::string& path) {
    if (path.empty()) throw vex::sql::error("the name of the database is empty", SQLITE_CANTOPEN);
    sqlite3* opened = nullptr;
    int status = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    std::shared_ptr<sqlite3> handle(opened, [](sqlite3* used) { sqlite3_close_v2(used); });
    if (status == SQLITE_OK) {
        sqlite3_busy_timeout(opened, lock_wait_ms);
        status = sqlite3_exec(opened, "SELECT count(*) FROM sqlite_master", nullptr, nullptr, nullptr);
    }
    if (status == SQLITE_OK)
        status = sqlite3_create_function(opened, batch_function, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, nullptr,
                                         move_to_batch, nullptr, nullptr);
    if (status == SQLITE_OK) return handle;

    if (sqlite3_extended_errcode(opened) == SQLITE_READONLY_ROLLBACK)
        throw vex::sql::error(
            formatted(
                "{}: a transaction on it was interrupted; query it once with sqlite3, which rolls that back",
                path),
            status);
    const int cause = status == SQLITE_CANTOPEN ? sqlite3_system_errno(opened) : 0;
    throw vex::sql::error(
        formatted("{}: {}{}", path, sqlite3_errmsg(opened),
                  cause != 0 ? formatted(": {}", std::generic_category().message(cause)) : ""),
        status);
}

std::vector<row> remaining_rows(statement& query) {
    const std::size_t width = query.names().size();
    std::vector<row> all;
    while (query.step()) {
        row& items = all.emplace_back(width);
        for (std::size_t column = 0; column < width; ++column)
            items[column] = value_of(query[column]);
    }
    return all;
}

} // namespace

statement::statement(sqlite3* connection, std::string_view text)
    : handle_(nullptr, [](sqlite3_stmt* used) { sqlite3_finalize(used); }) {
    if (text.find('\0') != std::string_view::npos)
        throw vex::sql::error("the statement holds a zero byte", SQLITE_MISUSE);
    const std::string whole(text);
    for (const char* rest = whole.c_str(); *rest != '\0';) {
        sqlite3_stmt* next = nullptr;
        check_status(connection, sqlite3_prepare_v2(connection, rest, -1, &next, &rest));
        if (next == nullptr) continue;
        const bool is_second = handle_ != nullptr;
        handle_.reset(next);
        if (is_second)
            throw vex::sql::error("there are several statements; run one at a time", SQLITE_MISUSE);
    }
}

bool statement::is_read_only() const {
    return sqlite3_stmt_readonly(handle_.get()) != 0;
}

std::size_t statement::parameter_count() const {
    return sqlite3_bind_parameter_count(handle_.get());
}

std::vector<std::string> statement::names() const {
    std::vector<std::string> all(sqlite3_column_count(handle_.get()));
    for (int column = 0; column < std::ssize(all); ++column) {
        const char* name = sqlite3_column_name(handle_.get(), column);
        if (name == nullptr) throw std::bad_alloc();
        all[column] = name;
    }
    return all;
}

int statement::recompilations() const {
    return sqlite3_stmt_status(handle_.get(), SQLITE_STMTSTATUS_REPREPARE, 0);
}

void statement::bind(const row& parameters) {
    reset();
    for (std::size_t n = 0; n < parameter_count(); ++n)
        check_status(sqlite3_db_handle(handle_.get()),
                     bind_value(handle_.get(), static_cast<int>(n + 1), view_of(parameters.at(n))));
}

void statement::bind_batch(row_batch& batch) {
    check_status(sqlite3_db_handle(handle_.get()),
                 sqlite3_bind_pointer(handle_.get(), 1, &batch, batch_function, nullptr));
}

bool statement::step() {
    const int status = handle_ ? sqlite3_step(handle_.get()) : SQLITE_DONE;
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) check_status(sqlite3_db_handle(handle_.get()), status);
    return false;
}

void statement::reset() noexcept {
    sqlite3_reset(handle_.get());
}

value_view statement::operator[](std::size_t column) const {
    return read_value(sqlite3_column_value(handle_.get(), static_cast<int>(column)));
}

[[gnu::flatten]] void statement::append_row(row_batch& batch) const {
    for (std::size_t column = 0; column < batch.columns; ++column)
        batch.values.push_back((*this)[column]);
    ++batch.rows;
}

connection::connection(const std::string& path) : handle_(open_to_read(path)) {}

connection::connection(sqlite3* borrowed) : handle_(borrowed, [](sqlite3*) {}), is_borrowed_(true) {
    if (borrowed == nullptr) throw vex::sql::error("the connection is a null pointer", SQLITE_MISUSE);
}

std::vector<row> connection::rows(std::string_view text, const row& parameters) const {
    statement query = prepare(text);
    query.bind(parameters);
    return remaining_rows(query);
}

statement connection::prepare_pragma(std::string_view text) const {
    statement query = prepare(formatted("PRAGMA {}", text));
    if (query.names().empty()) throw obstructed(formatted("the connection ignores PRAGMA {}", text));
    return query;
}

std::vector<row> connection::pragma(std::string_view text) const {
    statement query = prepare_pragma(text);
    return remaining_rows(query);
}

std::vector<std::string> connection::plan_of(std::string_view select, const row& parameters) const {
    std::vector<std::string> steps;
    for (const row& step : rows(formatted("EXPLAIN QUERY PLAN {}", select), parameters))
        steps.push_back(vex::sql::to_string(step.back()));
    return steps;
}

std::string connection::opcodes(std::string_view select) const {
    std::string all;
    for (statement program = prepare(formatted("EXPLAIN {}", select)); program.step();)
        all += program[1].bytes;
    return all;
}

bool connection::is_ignored(std::string_view expression, std::string_view clauses) const {
    return opcodes(formatted("SELECT {} {}", expression, clauses)) ==
           opcodes(formatted("SELECT NULL {}", clauses));
}

// The second figure divides each cache among the connections that use it.
bool connection::shares_cache() const {
    const auto bytes = [&](int figure) {
        int now = 0;
        int most = 0;
        sqlite3_db_status(handle_.get(), figure, &now, &most, 0);
        return now;
    };
    return bytes(SQLITE_DBSTATUS_CACHE_USED) != bytes(SQLITE_DBSTATUS_CACHE_USED_SHARED);
}

bool connection::reads_uncommitted() const {
    return shares_cache() && view_of(pragma("read_uncommitted").at(0).at(0)).integer != 0;
}

std::string connection::expression_settings() {
    if (!is_borrowed_) return {};
    enum { name, is_built_in };
    std::string all;
    for (statement functions = prepare_pragma("function_list"); functions.step();)
        if (functions[is_built_in].integer == 0) all.append(functions[name].bytes).push_back(' ');
    return all + vex::sql::to_string(evaluate("CAST(1 / 3.0 AS TEXT)", {}));
}

std::optional<std::string> connection::batch_filter(const std::vector<std::string>& columns) const {
    const int most_arguments = sqlite3_limit(handle_.get(), SQLITE_LIMIT_FUNCTION_ARG, -1);
    if (is_borrowed_ || columns.empty() || std::ssize(columns) >= most_arguments) return std::nullopt;
    return formatted("{}(?1, {})", batch_function, join(columns, ", "));
}

statement& connection::kept(const std::string& text) {
    if (kept_.size() == most_kept_statements) kept_.clear();
    return kept_.try_emplace(text, handle_.get(), text).first->second;
}

value connection::evaluate(const std::string& expression, const row& parameters) {
    statement& query = kept(formatted("SELECT {}", expression));
    query.bind(parameters);
    query.step();
    value item = value_of(query[0]);
    query.reset();
    return item;
}

// A comparison applies the affinity, so the text equals its cast only if all of it is a number.
value connection::with_numeric_affinity(const std::string& text) {
    return evaluate("CASE WHEN CAST(?1 AS NUMERIC) = ?1 THEN CAST(?1 AS NUMERIC) ELSE ?1 END", {text});
}

data_version connection::version() const {
    data_version now{.own_changes = sqlite3_total_changes(handle_.get()),
                     .longest_string = sqlite3_limit(handle_.get(), SQLITE_LIMIT_LENGTH, -1)};
    if (sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_DATA_VERSION, &now.commits) != SQLITE_OK)
        decline("this SQLite does not tell when the database changes");
    return now;
}

bool connection::may_change_unseen() const {
    sqlite3_vfs* system = nullptr;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_VFS_POINTER, static_cast<void*>(&system));
    if (system != nullptr && std::string_view(system->zName) == "memdb") return true;
    return sqlite3_txn_state(handle_.get(), "main") == SQLITE_TXN_WRITE;
}

std::string connection::collation(const std::string& table, const std::string& column) const {
    const char* name = nullptr;
    check_status(handle_.get(),
                 sqlite3_table_column_metadata(handle_.get(), "main", table.c_str(), column.c_str(), nullptr,
                                               &name, nullptr, nullptr, nullptr));
    return name;
}

bool is_final(const vex::sql::error& failure) {
    const int primary_code = failure.err() & 0xff;
    return primary_code == SQLITE_INTERRUPT || primary_code == SQLITE_BUSY;
}

summation summation_of_sqlite() {
    return sqlite3_libversion_number() >= 3'043'000 ? summation::compensated : summation::plain;
}

bool is_keyword(std::string_view word) {
    return sqlite3_keyword_check(word.data(), static_cast<int>(word.size())) != 0;
}

std::optional<std::size_t> statement_length(std::string_view text) {
    std::string start;
    for (std::size_t end = text.find(';'); end != std::string_view::npos; end = text.find(';', end + 1)) {
        start += text.substr(start.size(), end + 1 - start.size());
        if (sqlite3_complete(start.c_str()) != 0) return start.size();
    }
    return std::nullopt;
}

std::string quoted_name(std::string_view name) {
    std::string quoted = "\"";
    for (const char letter : name)
        quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

} // namespace vex::detail::sql

std::string vex::sql::to_string(const value& item) {
    const detail::sql::value_view shown = detail::sql::view_of(item);
    if (shown.type == detail::sql::storage_class::integer) return std::to_string(shown.integer);
    if (shown.type != detail::sql::storage_class::real) return std::string(shown.bytes);
    const int digits = sqlite3_libversion_number() >= 3'052'000 ? 17 : 15;
    std::array<char, 32> text{};
    return sqlite3_snprintf(text.size(), text.data(), "%!.*g", digits, shown.real);
}
