// Queries on a SQLite database, and its columns as vectors.
#include "expect.hpp"

#include <vexil/sql.hpp>
#include <vexil/vexil.hpp>

#include <sqlite3.h>

#include <iostream>
#include <memory>

namespace {

void query(vex::sql::database& shop) {
    const vex::sql::result towns =
        shop.query("SELECT town, sum(price * count) FROM sale WHERE count > ? GROUP BY town", {1});
    for (std::size_t row = 0; row < towns.size(); ++row)
        std::cout << towns.get<std::string>(row, "town") << ": " << towns.get<double>(row, 1) << '\n';
    std::cout << towns.explain() << '\n';

    struct takings {
        char town[16];
        double total;
    };
    std::vector<takings> all(towns.size());
    towns.copy_rows(all.data(), all.size(), &takings::town, &takings::total);
    vex::precondition(towns.ran_on_device() && all.at(1).total == 14.5, "the takings are wrong");
}

void use_columns(vex::sql::database& shop) {
    const vex::sql::table sales = shop.load_table("sale", {"price", "count"});
    const vex::vector<double> totals = sales.column<double>("price") * sales.column<int>("count");
    expect(totals, {4.5, 9.0, 7.0, 10.0});
}

} // namespace

int main() {
    sqlite3* connection = nullptr;
    sqlite3_open(":memory:", &connection);
    const std::unique_ptr<sqlite3, int (*)(sqlite3*)> closer(connection, sqlite3_close);
    sqlite3_exec(
        connection,
        "CREATE TABLE sale(town TEXT, price REAL, count INTEGER);"
        "INSERT INTO sale VALUES ('York', 1.5, 3), ('Bath', 4.5, 2), ('Bath', 7, 1), ('York', 2.5, 4)",
        nullptr, nullptr, nullptr);

    const vex::Context ctx(vex::Filter::Env && vex::Filter::DoublePrecision && vex::Filter::Count(1));
    vex::sql::database shop(ctx, connection); // or the path of a file
    query(shop);
    use_columns(shop);
}
