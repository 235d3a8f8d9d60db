#include "sql/reference.hpp"

#include "sql/sqlite/sqlite.hpp"

#include <sqlite3.h>

#include <cmath>

namespace test {
namespace {

using vex::sql::row;
using vex::sql::value;

std::string shown_row(const row& items) {
    std::string text;
    for (const value& item : items)
        text += (item.index() == 0 ? "NULL" : vex::sql::to_string(item)) + '|';
    return text;
}

bool is_alike(const value& a, const value& b, double tolerance) {
    const auto* x = std::get_if<double>(&a);
    const auto* y = std::get_if<double>(&b);
    return a == b || (x != nullptr && y != nullptr && std::abs(*x - *y) < tolerance * (1 + std::abs(*y)));
}

verdict has_same_rows(std::vector<row> actual, std::vector<row> expected, const std::string& query) {
    const auto has = [&](const char* word) { return query.find(word) != std::string::npos; };
    if (actual.size() != expected.size())
        return failure(actual.size(), " rows, not ", expected.size(), ": ", query);
    if (!has("ORDER BY")) {
        std::ranges::sort(actual);
        std::ranges::sort(expected);
    }
    const double tolerance = has("sum(") || has("total(") || has("avg(") ? 1e-9 : 0;
    for (std::size_t i = 0; i < actual.size(); ++i)
        for (std::size_t column = 0; column < actual[i].size(); ++column)
            if (!is_alike(actual[i][column], expected[i][column], tolerance))
                return failure("row ", i, " differs in column ", column, ":\n", shown_row(actual[i]),
                               ", not\n", shown_row(expected[i]), ": ", query);
    return true;
}

} // namespace

reference_database::reference_database(const std::string& script, const std::string& path) {
    sqlite3* opened = nullptr;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI;
    BOOST_REQUIRE(sqlite3_open_v2(path.c_str(), &opened, flags, nullptr) == SQLITE_OK);
    handle_.reset(opened, sqlite3_close_v2);
    execute(script);
}

void reference_database::execute(const std::string& script) const {
    if (sqlite3_exec(handle(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        throw std::runtime_error(script + ": " + sqlite3_errmsg(handle()));
}

void reference_database::insert(const std::string& table, const std::vector<row>& rows) const {
    for (const row& items : rows) {
        const std::string places = vex::detail::join(std::vector<std::string>(items.size(), "?"), ", ");
        vex::detail::sql::connection(handle()).rows(
            vex::detail::formatted("INSERT INTO {} VALUES ({})", table, places), items);
    }
}

verdict reference_database::agrees(vex::sql::database& ours, const std::string& query,
                                   const row& parameters) {
    const vex::detail::sql::connection sqlite(handle());
    explanation.clear();
    ran_on_device = false;
    std::vector<row> expected;
    std::string mistake;
    try {
        expected = sqlite.rows(query, parameters);
    } catch (const vex::sql::error& wanted) {
        mistake = wanted.what();
    }

    try {
        const vex::sql::result actual = ours.query(query, parameters);
        if (!mistake.empty()) return failure("only SQLite says ", mistake, ": ", query);
        explanation = actual.explain();
        ran_on_device = actual.ran_on_device();
        if (actual.names() != sqlite.prepare(query).names()) return failure("the names differ: ", query);
        return has_same_rows(actual.rows(), std::move(expected), query);
    } catch (const vex::sql::not_on_device& refusal) {
        explanation = refusal.what();
        return true;
    } catch (const vex::error& thrown) {
        const bool is_expected = !mistake.empty() && thrown.what() == mistake &&
                                 dynamic_cast<const vex::sql::error*>(&thrown) != nullptr;
        return is_expected ? verdict(true) : failure(thrown.what(), ": ", query);
    }
}

verdict reference_database::agrees_on_device(vex::sql::database& ours, const std::string& query,
                                             const row& parameters) {
    const verdict same = agrees(ours, query, parameters);
    return !same || ran_on_device ? same : failure(explanation, " ", query);
}

} // namespace test
