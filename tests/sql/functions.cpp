// Scalar functions on too many distinct values for a list of their results, and window functions.
#include "base/text.hpp"
#include "sql/reference.hpp"

#include <random>

using namespace test;

namespace {

using vex::detail::formatted;

constexpr int unlisted_rows = 6000;

/// Checks a query on a table t of that column x, and a column i that counts from 1.
void check_on_values(const std::function<vex::sql::value(std::mt19937&)>& make,
                     std::initializer_list<const char*> queries) {
    reference_database sqlite("CREATE TABLE t(i INTEGER PRIMARY KEY, x)");
    std::mt19937 random(1);
    std::vector<vex::sql::row> rows{{1, {}}};
    while (rows.size() < unlisted_rows)
        rows.push_back({std::ssize(rows) + 1, make(random)});
    sqlite.insert("t", rows);
    vex::sql::database ours(make_queues(), sqlite.handle());
    for (const char* query : queries)
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
}

/// Mostly dates, with times and zones; but also days that months lack, and damaged texts.
vex::sql::value random_time(std::mt19937& random) {
    const auto below = [&](unsigned end) { return random() % end; };
    std::string text = formatted("{:04}", below(4) == 0 ? below(10000) : 1896 + below(210));
    for (const auto& [mark, end] :
         {std::pair('-', 13), {'-', 32}, {below(2) == 0 ? 'T' : ' ', 25}, {':', 60}, {':', 61}})
        text += formatted("{}{:02}", mark, below(end));
    text.resize(std::array{10, 10, 16, 19, 19}[below(5)]);
    text += std::array{"", "", "", "", "", ".5", ".9996", ".123Z", "Z", "+05:30", "-14:00", " "}[below(12)];
    if (below(20) == 0) text[below(10)] = "x 9-"[below(4)];
    return below(100) == 0 ? "" : text;
}

} // namespace

BOOST_AUTO_TEST_SUITE(sql_functions)

BOOST_AUTO_TEST_CASE(texts_are_read_as_sqlite_reads_them_even_if_malformed) {
    const auto random_text = [](std::mt19937& random) {
        const std::array<std::string, 12> parts{"a",    "Z",    "@[`{",    "é",          "日", "\x80",
                                                "\xc3", {'\0'}, "Special", " requests ", "7",  "sp"};
        std::string text;
        for (std::size_t count = random() % 12; count > 0; --count)
            text += parts[random() % parts.size()];
        return text;
    };
    check_on_values(random_text,
                    {"SELECT length(x), lower(x), upper(x), substr(x, 3), substr(x, -4, 2) FROM t",
                     "SELECT substr(x, i % 31 - 15, nullif(i % 23 - 11, 4)) FROM t",
                     "SELECT x LIKE '%special%REQUESTS%', x LIKE '%_sp%é%az', x LIKE 'a%7sp' FROM t"});
}

BOOST_AUTO_TEST_CASE(dates_are_read_from_iso_text) {
    check_on_values(random_time,
                    {"SELECT date(x), datetime(x), strftime('%j %w%%', x), strftime('%s', x) FROM t"});
}

BOOST_AUTO_TEST_CASE(dates_are_read_from_seconds) {
    const auto random_seconds = [](std::mt19937& random) {
        const auto seconds = static_cast<double>(static_cast<std::int32_t>(random()));
        return seconds * (random() % 9 == 0 ? 200 : 1) + std::array{0.0, 0.25, 0.9996}[random() % 3];
    };
    check_on_values(random_seconds,
                    {"SELECT datetime(x, 'unixepoch'), time(x, 'unixepoch') FROM t",
                     "SELECT CAST(strftime('%Y', i * 40000, 'unixepoch') AS INTEGER) FROM t"});
}

BOOST_AUTO_TEST_CASE(round_breaks_ties_as_sqlite_does) {
    const auto random_real = [](std::mt19937& random) {
        const auto digits = static_cast<double>(static_cast<std::int32_t>(random()));
        return digits / std::array{2.0, 1e3, 1e7, 3e9, 1e-8, 1e-299}[random() % 6];
    };
    check_on_values(
        random_real,
        {"SELECT round(x), round(x, 2), round(x, 6), round(x, 9), min(x, i, 9), max(i, x) FROM t"});
}

BOOST_AUTO_TEST_CASE(windows_follow_their_partitions_peers_and_frames) {
    check_on_values([](std::mt19937& random) { return static_cast<std::int64_t>(random() % 50); },
                    {"SELECT i, rank() OVER w, dense_rank() OVER w, sum(i) OVER w, "
                     "count(*) FILTER (WHERE x > 9) OVER (PARTITION BY i % 3) "
                     "FROM t WHERE i % 10 > 0 WINDOW w AS (PARTITION BY i % 3 order by x DESC)",
                     "SELECT x, row_number() OVER w, lag(x) OVER w, lead(count(*), 2, -1) OVER w, "
                     "sum(count(*)) OVER w FROM t GROUP BY x "
                     "WINDOW w AS (order by x ROWS UNBOUNDED PRECEDING) ORDER BY 2 DESC"});
}

BOOST_AUTO_TEST_SUITE_END()
