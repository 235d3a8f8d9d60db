#include "sql/catalog.hpp"

#include "files/words.hpp"

#include <algorithm>

namespace vex::detail::sql {
namespace {

using vex::sql::to_string;

bool is_set(const value& flag) {
    return cell_of(flag).integer != 0;
}

std::string key_order(const connection& sqlite, const std::string& table) {
    std::vector<std::string> terms;
    for (const row& part :
         sqlite.rows("SELECT x.name, x.coll, x.desc FROM pragma_index_list(?1, 'main') AS i, "
                     "pragma_index_xinfo(i.name, 'main') AS x "
                     "WHERE i.origin = 'pk' AND x.key ORDER BY x.seqno",
                     {table}))
        terms.push_back(concat(quoted_name(to_string(part[0])), " COLLATE ", quoted_name(to_string(part[1])),
                               is_set(part[2]) ? " DESC" : ""));
    return join(terms, ", ");
}

void read_columns(const connection& sqlite, bool is_strict, table_schema& table) {
    std::size_t key_columns = 0;
    for (const row& facts :
         sqlite.rows("SELECT name, type, pk FROM pragma_table_xinfo(?1, 'main')", {table.name})) {
        const std::string name = to_string(facts[0]);
        const std::string type = lower_case(to_string(facts[1]));
        key_columns += is_set(facts[2]) ? 1 : 0;
        if (is_set(facts[2]) && type == "integer") table.integer_key = table.columns.size();
        table.columns.push_back({name, is_strict && type == "any" ? affinity::none : affinity_of_type(type),
                                 lower_case(sqlite.collation(table.name, name))});
    }
    if (key_columns != 1) table.integer_key.reset();
}

// A temporary table hides one of the main database, which hides those of attached ones.
table_schema read_schema(const connection& sqlite, const std::string& name) {
    const std::vector<row> found =
        sqlite.rows("SELECT schema, type, name, wr, strict FROM pragma_table_list(?1) "
                    "ORDER BY schema <> 'temp', schema <> 'main'",
                    {name});
    if (found.empty() || to_string(found[0][0]) != "main" || name.starts_with("sqlite_"))
        decline(name, " is not a table of the main database");
    const row& facts = found.front();
    if (to_string(facts[1]) != "table") decline(name, " is a view or a virtual table");

    table_schema table{.name = to_string(facts[2])};
    read_columns(sqlite, is_set(facts[4]), table);
    if (table.find("_rowid_")) decline(name, " has a column called _rowid_");
    const std::string indexed_key = key_order(sqlite, table.name);
    const bool has_rowids = !is_set(facts[3]);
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

std::string table_schema::scan(const std::vector<std::size_t>& chosen) const {
    std::vector<std::string> names;
    names.reserve(chosen.size());
    for (const std::size_t column : chosen)
        names.push_back(quoted_name(columns[column].name));
    return concat("SELECT ", names.empty() ? "NULL" : join(names, ", "), " FROM main.", quoted_name(name),
                  " NOT INDEXED ORDER BY ", scan_order);
}

const table_schema& catalog::table(const std::string& name) {
    const auto known = tables_.find(name);
    return known != tables_.end() ? known->second : tables_[name] = read_schema(sqlite_, name);
}

// JSON functions pass hidden types to each other, and likely() passes on an affinity.
void catalog::require_pure(const node& call) {
    constexpr std::int64_t deterministic = 0x800;
    if (functions_.empty()) {
        for (const row& facts : sqlite_.rows("SELECT name, builtin, type, flags FROM pragma_function_list")) {
            function_facts& known = functions_[lower_case(to_string(facts[0]))];
            known.is_replaced |= !is_set(facts[1]);
            known.is_pure_scalar |=
                to_string(facts[2]) == "s" && (cell_of(facts[3]).integer & deterministic) != 0;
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
