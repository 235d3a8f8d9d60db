#include "sql/catalog.hpp"

#include "files/words.hpp"

#include <algorithm>

namespace vex::detail::sql {
namespace {

using vex::sql::to_string;

bool is_set(const value& flag) {
    return cell_of(flag).integer != 0;
}

/// The table-valued form of a pragma would leave a virtual table on the caller's connection, which some
/// versions of SQLite read after sqlite3_deserialize has freed its schema.
std::vector<row> pragma(const connection& sqlite, std::string_view name, const std::string& argument) {
    return sqlite.rows(concat("PRAGMA ", name, "(", quoted_name(argument), ")"));
}

std::string key_order(const connection& sqlite, const std::string& table) {
    enum { index_name = 1, origin = 3 };
    enum { column = 2, descends, collation, is_key };
    std::vector<std::string> terms;
    for (const row& index : pragma(sqlite, "main.index_list", table)) {
        if (to_string(index[origin]) != "pk") continue;
        for (const row& part : pragma(sqlite, "main.index_xinfo", to_string(index[index_name])))
            if (is_set(part[is_key]))
                terms.push_back(concat(quoted_name(to_string(part[column])), " COLLATE ",
                                       quoted_name(to_string(part[collation])),
                                       is_set(part[descends]) ? " DESC" : ""));
    }
    return join(terms, ", ");
}

void read_columns(const connection& sqlite, bool is_strict, table_schema& table) {
    enum { column = 1, declared_type, is_key = 5 };
    std::size_t key_columns = 0;
    for (const row& facts : pragma(sqlite, "main.table_xinfo", table.name)) {
        const std::string name = to_string(facts[column]);
        const std::string type = lower_case(to_string(facts[declared_type]));
        key_columns += is_set(facts[is_key]) ? 1 : 0;
        if (is_set(facts[is_key]) && type == "integer") table.integer_key = table.columns.size();
        table.columns.push_back({name, is_strict && type == "any" ? affinity::none : affinity_of_type(type),
                                 lower_case(sqlite.collation(table.name, name))});
    }
    if (key_columns != 1) table.integer_key.reset();
}

// A temporary table hides one of the main database, which hides those of attached ones.
table_schema read_schema(const connection& sqlite, const std::string& name) {
    enum { spelling = 1, kind, lacks_rowids = 4, is_strict };
    const std::vector<row> found = pragma(sqlite, "main.table_list", name);
    if (found.empty() || !pragma(sqlite, "temp.table_list", name).empty() || name.starts_with("sqlite_"))
        decline(name, " is not a table of the main database");
    const row& facts = found.front();
    if (to_string(facts[kind]) != "table") decline(name, " is a view or a virtual table");

    table_schema table{.name = to_string(facts[spelling])};
    read_columns(sqlite, is_set(facts[is_strict]), table);
    if (table.find("_rowid_")) decline(name, " has a column called _rowid_");
    const std::string indexed_key = key_order(sqlite, table.name);
    const bool has_rowids = !is_set(facts[lacks_rowids]);
    if (has_rowids && !indexed_key.empty()) table.integer_key.reset(); // it is no rowid, so NULLs may repeat
    table.scan_order = has_rowids ? "_rowid_" : indexed_key;
    return table;
}

} // namespace

std::optional<std::size_t> table_schema::find(const std::string& column) const {
    const auto found =
        std::ranges::find(columns, column, [](const column_schema& each) { return lower_case(each.name); });
    return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

statement table_schema::scan(const connection& sqlite, const std::vector<std::size_t>& chosen,
                             row_batch& batch) const {
    std::vector<std::string> names;
    names.reserve(chosen.size());
    for (const std::size_t column : chosen)
        names.push_back(quoted_name(columns[column].name));

    // A filter sees the rows before any sort, and only rowids are sure to need none.
    const auto filter = scan_order == "_rowid_" ? sqlite.batch_filter(names) : std::nullopt;
    statement rows = sqlite.prepare(concat("SELECT ", names.empty() ? "NULL" : join(names, ", "),
                                           " FROM main.", quoted_name(name), " NOT INDEXED WHERE ",
                                           filter.value_or("1"), " ORDER BY ", scan_order));
    if (filter) rows.bind_batch(batch);
    return rows;
}

const table_schema& catalog::table(const std::string& name) {
    const auto known = tables_.find(name);
    return known != tables_.end() ? known->second : tables_[name] = read_schema(sqlite_, name);
}

// JSON functions pass hidden types to each other, and likely() passes on an affinity.
void catalog::require_pure(const node& call) {
    constexpr std::int64_t deterministic = 0x800;
    enum { name, is_built_in, kind, flags = 5 };
    if (functions_.empty()) {
        for (const row& facts : sqlite_.rows("PRAGMA function_list")) {
            function_facts& known = functions_[lower_case(to_string(facts[name]))];
            known.is_replaced |= !is_set(facts[is_built_in]);
            known.is_pure_scalar |=
                to_string(facts[kind]) == "s" && (cell_of(facts[flags]).integer & deterministic) != 0;
        }
    }
    const auto known = functions_.find(call.word);
    if (known != functions_.end() && known->second.is_replaced)
        decline("the function ", call.word, " is not SQLite's own");
    const bool hides_state = call.word.starts_with("json") || call.word.find("likel") != std::string::npos;
    if (known == functions_.end() || hides_state ||
        (call.shape == form::call && !known->second.is_pure_scalar))
        decline("the devices lack the function ", call.word);
}

void catalog::require_utf8() {
    if (encoding_.empty()) encoding_ = to_string(sqlite_.rows("PRAGMA encoding").at(0).at(0));
    if (encoding_ != "UTF-8") decline("the database is in ", encoding_);
}

void catalog::forget() {
    tables_.clear();
    functions_.clear();
    encoding_.clear();
}

} // namespace vex::detail::sql
