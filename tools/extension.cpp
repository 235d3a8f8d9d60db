// The loadable SQLite extension: CREATE VIRTUAL TABLE temp.r USING vexil('SELECT ...' [, device_only]).
// Each scan of such a table runs its query. The tables of one connection share their resident columns.
#include "devices.hpp"
#include "files/words.hpp"
#include "sql/parse/tokens.hpp"
#include "sql/sqlite/sqlite.hpp"

#include <vexil/sql.hpp>

#include <sqlite3ext.h>

#include <array>
#include <set>
#include <span>

SQLITE_EXTENSION_INIT1

namespace {

using namespace vex::detail::sql;
using vex::detail::formatted;

/// Only tables own a database, because SQLite cannot close a connection that one is using. There is one for
/// each setting of `device_only`.
using shared_databases = std::array<std::weak_ptr<vex::sql::database>, 2>;

struct query_table : sqlite3_vtab {
    std::string query;
    std::size_t width = 0;
    std::shared_ptr<vex::sql::database> database;
    bool is_running = false;
};

struct query_cursor : sqlite3_vtab_cursor {
    std::optional<vex::sql::result> rows;
    std::size_t index = 0;
};

query_cursor& own(sqlite3_vtab_cursor* cursor) {
    return *static_cast<query_cursor*>(cursor);
}

/// No exception may pass through SQLite.
template <class Work>
int guarded(char*& message, const Work& work) {
    try {
        work();
        return SQLITE_OK;
    } catch (const std::bad_alloc&) {
        return SQLITE_NOMEM;
    } catch (const std::exception& failure) {
        sqlite3_free(message);
        message = sqlite3_mprintf("vexil: %s", failure.what());
        return SQLITE_ERROR;
    }
}

/// A repeated name gets a number, as in a view.
std::string declaration_of(const std::vector<std::string>& names) {
    std::set<std::string> taken;
    std::vector<std::string> columns;
    for (const std::string& name : names) {
        std::string unique = name;
        for (std::size_t n = 1; !taken.insert(vex::detail::lower_case(unique)).second; ++n)
            unique = formatted("{}:{}", name, n);
        columns.push_back(quoted_name(unique));
    }
    return formatted("CREATE TABLE x({})", vex::detail::join(columns, ", "));
}

std::unique_ptr<query_table> make_table(sqlite3* handle, shared_databases& shared,
                                        std::span<const char* const> arguments) {
    // The first three name the module, the schema and the table. One in a file would run for whoever opens
    // that.
    if (std::string_view(arguments[1]) != "temp")
        throw vex::error(formatted("write temp.{}; the table must be temporary", arguments[2]));
    const std::vector<token> text = tokenise(arguments.size() > 3 ? arguments[3] : "");
    const bool device_only = arguments.size() == 5 && vex::detail::lower_case(arguments[4]) == "device_only";
    if (text.size() != 2 || text[0].kind != token_kind::string || arguments.size() != (device_only ? 5 : 4))
        throw vex::error("write vexil('SELECT ...') or vexil('SELECT ...', device_only)");

    auto table = std::make_unique<query_table>();
    table->query = text[0].meaning;
    const statement prepared(handle, table->query);
    table->width = prepared.names().size();
    if (table->width == 0 || !prepared.is_read_only() || prepared.parameter_count() > 0)
        throw vex::error("the query must be a SELECT without parameters");
    if (sqlite3_declare_vtab(handle, declaration_of(prepared.names()).c_str()) != SQLITE_OK)
        throw vex::error(sqlite3_errmsg(handle));
    sqlite3_vtab_config(handle, SQLITE_VTAB_DIRECTONLY);

    std::weak_ptr<vex::sql::database>& known = shared.at(device_only ? 1 : 0);
    table->database = known.lock();
    if (!table->database)
        known = table->database =
            std::make_shared<vex::sql::database>([] { return command::open_devices({}).queue(); }, handle,
                                                 vex::sql::options{.device_only = device_only});
    return table;
}

int connect_table(sqlite3* handle, void* shared, int count, const char* const* arguments,
                  sqlite3_vtab** table, char** message) {
    return guarded(*message, [&] {
        *table = make_table(handle, *static_cast<shared_databases*>(shared), {arguments, arguments + count})
                     .release();
    });
}

// Were it the same function, SQLite would offer a table called vexil.
int create_table(sqlite3* handle, void* shared, int count, const char* const* arguments, sqlite3_vtab** table,
                 char** message) {
    return connect_table(handle, shared, count, arguments, table, message);
}

int drop_table(sqlite3_vtab* table) {
    delete static_cast<query_table*>(table);
    return SQLITE_OK;
}

int plan_scan(sqlite3_vtab*, sqlite3_index_info*) {
    return SQLITE_OK;
}

int open_cursor(sqlite3_vtab* table, sqlite3_vtab_cursor** cursor) {
    return guarded(table->zErrMsg, [&] { *cursor = new query_cursor(); });
}

int close_cursor(sqlite3_vtab_cursor* cursor) {
    delete &own(cursor);
    return SQLITE_OK;
}

vex::sql::result run_query(query_table& table) {
    if (std::exchange(table.is_running, true)) throw vex::error("the query reads its own table");
    const std::unique_ptr<bool, void (*)(bool*)> running(&table.is_running,
                                                         [](bool* flag) { *flag = false; });
    vex::sql::result rows = table.database->query(table.query);
    if (rows.names().size() != table.width)
        throw vex::error("the query's columns have changed; create the table again");
    return rows;
}

// The inner table of a join is scanned again and again, through one cursor.
int start_scan(sqlite3_vtab_cursor* cursor, int, const char*, int, sqlite3_value**) {
    own(cursor).index = 0;
    return guarded(cursor->pVtab->zErrMsg, [&] {
        if (!own(cursor).rows) own(cursor).rows = run_query(*static_cast<query_table*>(cursor->pVtab));
    });
}

int next_row(sqlite3_vtab_cursor* cursor) {
    ++own(cursor).index;
    return SQLITE_OK;
}

int is_past_end(sqlite3_vtab_cursor* cursor) {
    return own(cursor).index >= own(cursor).rows->size() ? 1 : 0;
}

int give_column(sqlite3_vtab_cursor* cursor, sqlite3_context* to, int number) {
    return guarded(cursor->pVtab->zErrMsg, [&] {
        const value item = own(cursor).rows->get(own(cursor).index, number);
        const auto [type, integer, real, bytes] = view_of(item);
        if (type == storage_class::integer) sqlite3_result_int64(to, integer);
        if (type == storage_class::real) sqlite3_result_double(to, real);
        if (type == storage_class::text)
            sqlite3_result_text64(to, bytes.data(), bytes.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
        if (type == storage_class::blob)
            sqlite3_result_blob64(to, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
    });
}

int give_rowid(sqlite3_vtab_cursor* cursor, sqlite3_int64* rowid) {
    *rowid = static_cast<sqlite3_int64>(own(cursor).index) + 1;
    return SQLITE_OK;
}

constexpr sqlite3_module query_module = [] {
    sqlite3_module methods{};
    methods.xCreate = create_table;
    methods.xConnect = connect_table;
    methods.xBestIndex = plan_scan;
    methods.xDisconnect = methods.xDestroy = drop_table;
    methods.xOpen = open_cursor;
    methods.xClose = close_cursor;
    methods.xFilter = start_scan;
    methods.xNext = next_row;
    methods.xEof = is_past_end;
    methods.xColumn = give_column;
    methods.xRowid = give_rowid;
    return methods;
}();

} // namespace

extern "C" int sqlite3_extension_init(sqlite3* handle, char** message, const sqlite3_api_routines* routines) {
    SQLITE_EXTENSION_INIT2(routines);
    constexpr int oldest_version = 3'037'000;
    return guarded(*message, [&] {
        if (sqlite3_libversion_number() < oldest_version) throw vex::error("it needs SQLite 3.37 or later");
        const auto release = [](void* shared) { delete static_cast<shared_databases*>(shared); };
        if (sqlite3_create_module_v2(handle, "vexil", &query_module, new shared_databases(), release) !=
            SQLITE_OK)
            throw vex::error(sqlite3_errmsg(handle));
    });
}
