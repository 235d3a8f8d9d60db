#include "sql/parse/catalog.hpp"

#include "files/words.hpp"

#include <algorithm>
#include <array>

namespace vex::detail::sql {
namespace {

using vex::sql::to_string;

bool is_set(const value& flag) {
    return view_of(flag).integer != 0;
}

/// The table-valued form of a pragma would leave a virtual table on the caller's connection, which some
/// versions of SQLite read after sqlite3_deserialize has freed its schema.
std::vector<row> pragma(const connection& sqlite, std::string_view name, const std::string& argument) {
    return sqlite.pragma(formatted("{}({})", name, quoted_name(argument)));
}

/// Orders the scan by the index of the primary key, if there is one.
void read_key_order(const connection& sqlite, table_schema& table) {
    enum { index_name = 1, origin = 3 };
    enum { column = 2, descends, collation, is_key };
    std::vector<std::string> terms;
    for (const row& index : pragma(sqlite, "main.index_list", table.name)) {
        if (to_string(index[origin]) != "pk") continue;
        for (const row& part : pragma(sqlite, "main.index_xinfo", to_string(index[index_name]))) {
            if (!is_set(part[is_key])) continue;
            table.scan_keys.push_back(to_string(part[column]));
            terms.push_back(formatted("{} COLLATE {}{}", quoted_name(table.scan_keys.back()),
                                      quoted_name(to_string(part[collation])),
                                      is_set(part[descends]) ? " DESC" : ""));
        }
    }
    table.scan_order = join(terms, ", ");
}

void read_columns(const connection& sqlite, bool is_strict, table_schema& table) {
    enum { column = 1, declared_type, is_key = 5, hidden };
    constexpr std::int64_t computed = 2;
    std::size_t key_columns = 0;
    for (const row& facts : pragma(sqlite, "main.table_xinfo", table.name)) {
        const std::string name = to_string(facts[column]);
        const std::string type = lower_case(to_string(facts[declared_type]));
        table.has_computed_columns |= view_of(facts[hidden]).integer == computed;
        key_columns += is_set(facts[is_key]) ? 1 : 0;
        if (is_set(facts[is_key]) && type == "integer") table.integer_key = table.columns.size();
        table.columns.push_back({name, is_strict && type == "any" ? affinity::blob : affinity_of_type(type),
                                 lower_case(sqlite.collation(table.name, name))});
    }
    if (key_columns != 1) table.integer_key.reset();
}

// A temporary table hides one of the main database, which hides those of attached ones.
table_schema read_schema(const connection& sqlite, const std::string& name) {
    enum { spelling = 1, kind, lacks_rowids = 4, is_strict };
    const std::vector<row> found = pragma(sqlite, "main.table_list", name);
    if (found.empty() || !pragma(sqlite, "temp.table_list", name).empty() || name.starts_with("sqlite_"))
        decline("{} is not a table of the main database", name);
    const row& facts = found.front();
    if (to_string(facts[kind]) != "table") decline("{} is a view or a virtual table", name);

    table_schema table{.name = to_string(facts[spelling])};
    read_columns(sqlite, is_set(facts[is_strict]), table);
    if (table.find("_rowid_")) decline("{} has a column called _rowid_", name);
    read_key_order(sqlite, table);
    if (is_set(facts[lacks_rowids])) return table;
    if (!table.scan_keys.empty()) table.integer_key.reset(); // it is no rowid, so NULLs may repeat
    table.scan_order = "_rowid_";
    table.scan_keys = {table.scan_order};
    return table;
}

std::optional<view_schema> read_view(const connection& sqlite, const std::string& name) {
    enum { column = 1 };
    const std::vector<row> found = sqlite.rows(
        "SELECT sql FROM main.sqlite_master WHERE type = 'view' AND name = ?1 COLLATE NOCASE", {name});
    if (found.empty() || !pragma(sqlite, "temp.table_list", name).empty()) return std::nullopt;
    const std::string text(select_of_view(to_string(found[0][0])));
    view_schema view{text, std::make_shared<const select_syntax>(parse_select(text)), {}};
    for (const row& facts : pragma(sqlite, "main.table_xinfo", name))
        view.column_names.push_back(lower_case(to_string(facts[column])));
    return view;
}

// SQLite does not tell whether BINARY has been replaced. These texts show any regard for case, spaces,
// length, numbers or language.
bool compares_bytes(const connection& sqlite) {
    constexpr std::array ascending{"",  " ",  "-1", "-2", "0",  "00",  "1",   "1.0", "10", "9",  "A",  "A ",
                                   "B", "Z",  "_",  "a",  "a ", "a b", "a-b", "a10", "a9", "aB", "ab", "b",
                                   "e", "ss", "z",  "É",  "ß",  "é",   "Ж",   "ж",   "ﬁ",  "𝄞"};
    statement test = sqlite.prepare("SELECT 1 WHERE ?1 < ?2 COLLATE BINARY AND ?2 > ?1 COLLATE BINARY");
    const auto is_misplaced = [&](const char* earlier, const char* later) {
        test.bind({earlier, later});
        return !test.step();
    };
    return std::ranges::adjacent_find(ascending, is_misplaced) == ascending.end();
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
    statement rows = sqlite.prepare(formatted("SELECT {} FROM main.{} NOT INDEXED WHERE {} ORDER BY {}",
                                              names.empty() ? "NULL" : join(names, ", "), quoted_name(name),
                                              filter.value_or("1"), scan_order));
    if (filter) rows.bind_batch(batch);
    return rows;
}

const table_schema& catalog::table(const std::string& name) {
    const auto known = tables_.find(name);
    return known != tables_.end() ? known->second : tables_[name] = read_schema(sqlite_, name);
}

const view_schema* catalog::view(const std::string& name) {
    if (tables_.contains(name)) return nullptr;
    if (!views_.contains(name)) {
        std::optional<view_schema> read = read_view(sqlite_, name);
        if (!read) return nullptr;
        views_[name] = *std::move(read);
    }
    const view_schema& known = views_[name];
    const std::string select = formatted("SELECT * FROM main.{}", quoted_name(name));
    if (!permitted_.contains(select) &&
        sqlite_.opcodes(select) != sqlite_.opcodes(formatted("SELECT * FROM ({}\n)", known.text)))
        throw obstructed(formatted("an authorizer hides a part of the view {}", name));
    permitted_.insert(select);
    return &known;
}

// A result that is a column is named after it, and any other after its text, which spares most columns the
// slower test.
void catalog::require_readable(const table_schema& table, const std::vector<std::size_t>& columns) {
    require_own("count", 0); // of the rows
    std::vector<std::string> read = table.scan_keys;
    for (const std::size_t column : columns)
        read.push_back(table.columns[column].name);
    for (std::string& name : read)
        name = formatted("t.{}", quoted_name(name));
    const std::string clauses = formatted("FROM main.{} AS t NOT INDEXED LIMIT 0", quoted_name(table.name));
    const std::string select = formatted("SELECT {} {}", join(read, ", "), clauses);
    if (permitted_.contains(select)) return;

    statement probe = sqlite_.prepare(select);
    probe.step();
    const std::vector<std::string> names = probe.names();
    for (std::size_t n = 0; n < read.size(); ++n)
        if (n >= names.size() || (names[n] == read[n] && sqlite_.is_ignored(read[n], clauses)))
            throw obstructed(formatted("an authorizer hides a column of {}", table.name));
    permitted_.insert(select);
}

catalog::function_facts catalog::facts_of(const std::string& function) {
    constexpr std::int64_t deterministic = 0x800;
    enum { name, is_built_in, kind, flags = 5 };
    if (functions_.empty()) {
        for (const row& facts : sqlite_.pragma("function_list")) {
            function_facts& known = functions_[lower_case(to_string(facts[name]))];
            known.is_replaced |= !is_set(facts[is_built_in]);
            known.is_pure_scalar |=
                to_string(facts[kind]) == "s" && (view_of(facts[flags]).integer & deterministic) != 0;
        }
    }
    return functions_[function];
}

void catalog::require_own(const std::string& function, std::size_t arguments, std::string_view over) {
    if (permitted_.contains(function)) return;
    if (facts_of(function).is_replaced)
        throw obstructed(formatted("the function {} is not SQLite's own", function));
    const std::vector<std::string> operands(arguments, "?1");
    if (sqlite_.is_ignored(formatted("{}({}){}", quoted_name(function), join(operands, ", "), over)))
        throw obstructed(formatted("an authorizer ignores the function {}", function));
    permitted_.insert(function);
}

// JSON functions pass hidden types to each other, and likely() passes on an affinity.
void catalog::require_pure(const node& call) {
    const function_facts known = facts_of(call.word);
    const bool hides_state = call.word.starts_with("json") || call.word.find("likel") != std::string::npos;
    if (!known.is_replaced && (hides_state || (call.shape == form::call && !known.is_pure_scalar)))
        decline("the devices lack the function {}", call.word);
    require_own(call.word, call.operands.size() - call.over.count(),
                call.shape == form::window ? " OVER ()" : "");
}

void catalog::require_plain_text() {
    if (has_plain_text_) return;
    const std::string encoding = to_string(sqlite_.pragma("encoding").at(0).at(0));
    if (encoding != "UTF-8") decline("the database is in {}", encoding);
    if (!compares_bytes(sqlite_)) decline("the collation BINARY is not SQLite's own");
    has_plain_text_ = true;
}

bool catalog::has_computed_columns() const {
    return std::ranges::any_of(tables_, [](const auto& each) { return each.second.has_computed_columns; });
}

void catalog::forget() {
    tables_.clear();
    views_.clear();
    functions_.clear();
    permitted_.clear();
    has_plain_text_ = false;
}

} // namespace vex::detail::sql
