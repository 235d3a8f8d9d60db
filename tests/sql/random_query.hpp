// Random tables, and random queries on them whose answers SQL defines.
#pragma once

#include "sql/reference.hpp"

#include <random>

namespace test {

class query_maker {
public:
    explicit query_maker(unsigned seed) : random_(seed) {}

    /// Makes the tables t and u anew, and a view of each.
    void fill(const reference_database& database, int rows);

    /// It sets `parameters` too.
    std::string query();

    vex::sql::row parameters;

private:
    int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }
    std::string one_of(const std::vector<std::string>& choices) {
        return choices[random_() % choices.size()];
    }

    /// Replaces each $ and a letter with a random expression: n number, s string, b condition, i integer
    /// column, w constant word, k constant number, o comparison, g key, f place in a text, d time, a exact
    /// aggregate. What stands between { and } is a subquery, in which $j is a further table and $c correlates
    /// it.
    std::string expand(const std::string& pattern, int depth);
    std::string part(char letter, int depth);
    std::string column(const std::vector<std::string>& names);
    std::string parameter(vex::sql::value item);
    vex::sql::row random_row(int id, bool has_nulls);

    std::string subquery(const std::string& pattern, int depth);
    std::string table(const std::string& name, const std::string& alias);
    std::string from();
    std::string row_ids() const;
    std::string window();
    std::string select();
    std::string union_all();
    std::vector<std::string> plain_outputs();
    std::string aggregate();
    std::string order(std::size_t columns);

    std::mt19937 random_;
    std::vector<std::string> tables_;
    std::vector<std::string> outer_tables_;
    int subqueries_ = 0;
};

} // namespace test
