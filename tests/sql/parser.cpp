// The parser on random text. It needs no device.
#include "sql/parse/syntax.hpp"
#include "sql/reference.hpp"
#include "sql/sqlite/sqlite.hpp"

#include <random>

using namespace test;

namespace {

namespace engine = vex::detail::sql;

const std::vector<std::string> fuzz_operands{"0",      "1",     "2",  "7",    "NULL",  "'1'",
                                             "'a''%'", "2.5e0", ".5", "0x1F", "x'31'", "CAST(3 AS TEXT)",
                                             "abs(-4)"};
const std::vector<std::string> fuzz_prefixes{"NOT ", "- ", "+ ", "~", "/* ) */ ", "-- (\n"};
const std::vector<std::string> fuzz_operators{"+",
                                              "-",
                                              "*",
                                              "/",
                                              "%",
                                              "||",
                                              "<<",
                                              ">>",
                                              "&",
                                              "|",
                                              "<",
                                              "<=",
                                              ">",
                                              ">=",
                                              "=",
                                              "==",
                                              "<>",
                                              "!=",
                                              "AND",
                                              "OR",
                                              "IS",
                                              "IS NOT",
                                              "is distinct from",
                                              "LIKE",
                                              "NOT LIKE",
                                              "GLOB",
                                              "BETWEEN 1 AND",
                                              "NOT BETWEEN - 1 AND",
                                              "BETWEEN",
                                              "ISNULL +",
                                              "NOTNULL *",
                                              "NOT NULL <",
                                              "IN (1, NULL) -",
                                              "NOT IN (0) ||",
                                              "LIKE '1' ESCAPE"};

std::string random_expression(std::mt19937& random, int depth) {
    const auto one_of = [&](const std::vector<std::string>& choices) {
        return choices[random() % choices.size()];
    };
    std::string text;
    for (std::size_t operands = 1 + random() % 4; operands-- > 0;) {
        if (random() % 4 == 0) text += one_of(fuzz_prefixes);
        if (depth == 0 || random() % 5 > 0) {
            text += one_of(fuzz_operands);
        } else {
            const bool is_case = random() % 2 == 0;
            text += is_case ? "CASE 1 WHEN " : "(";
            text += random_expression(random, depth - 1) + (is_case ? " THEN 5 END" : ")");
        }
        if (operands > 0) text += vex::detail::formatted(" {} ", one_of(fuzz_operators));
    }
    return text;
}

std::optional<engine::select_syntax> parsed(const std::string& text) try {
    return engine::parse_select(text);
} catch (const engine::declined&) {
    return std::nullopt;
}

std::optional<vex::sql::value> value_in_sqlite(engine::connection& sqlite,
                                               const std::string& expression) try {
    return sqlite.evaluate(expression, {});
} catch (const vex::sql::error&) {
    return std::nullopt;
}

std::string repeated(const std::string& text, std::size_t times) {
    return vex::detail::join(std::vector(times, text), "");
}

} // namespace

BOOST_AUTO_TEST_SUITE(sql_parser)

// A tree's text has all its brackets, so it has another value if a precedence is wrong.
BOOST_AUTO_TEST_CASE(an_expression_means_what_it_does_to_sqlite) {
    const reference_database empty;
    engine::connection sqlite(empty.handle());
    std::mt19937 random(1);
    int compared = 0;
    for (int round = 0; round < 20'000; ++round) {
        const std::string text = random_expression(random, 2);
        const auto expected = value_in_sqlite(sqlite, text);
        const auto select = parsed("SELECT " + text + " FROM t");
        if (!expected || !select) continue;
        const std::string& rewritten = select->outputs.at(0).expression->text;
        BOOST_REQUIRE_MESSAGE(value_in_sqlite(sqlite, rewritten) == expected,
                              text << " became " << rewritten);
        ++compared;
    }
    BOOST_TEST(compared > 15'000);
}

BOOST_AUTO_TEST_CASE(damaged_text_is_parsed_or_declined) {
    const std::string whole =
        "SELECT DISTINCT t.*, [a] b, \"c\"\"\" AS `d`, count(DISTINCT ?2), CAST(:x AS CHAR(3)) /**/ FROM t "
        "LEFT OUTER JOIN u v "
        "USING (k), w ON x'00' IN (1e+3, 'a''') -- note\nWHERE CASE a WHEN 1 THEN 2 END GROUP BY 1, 2 "
        "HAVING a LIKE b ORDER BY 1 DESC NULLS FIRST LIMIT 0x1, @n;";
    BOOST_REQUIRE(parsed(whole));
    std::mt19937 random(2);
    int accepted = 0;
    constexpr int rounds = 20'000;
    for (int round = 0; round < rounds; ++round) {
        std::string text = whole;
        for (int edit = 0; edit <= round % 3; ++edit) {
            const std::size_t at = random() % (text.size() + 1);
            const std::size_t from = random() % whole.size();
            if (random() % 3 == 0)
                text.insert(at, 1, static_cast<char>(random()));
            else
                text.replace(at, random() % (round % 7 == 0 ? 300 : 9), whole, from, round % 9);
        }
        accepted += parsed(text) ? 1 : 0;
    }
    BOOST_TEST((accepted > rounds / 50 && accepted < rounds / 2));
}

BOOST_AUTO_TEST_CASE(nesting_and_length_have_limits) {
    const auto parse = [](const std::string& expression) {
        return [=] { engine::parse_select("SELECT " + expression + " FROM t"); };
    };
    BOOST_CHECK_NO_THROW(parse(repeated("a + ", 199) + "a")());
    BOOST_TEST(throws(parse(repeated("a + ", 200) + "a"), {"nested more than 200"}));
    for (const char* opening : {"(", "- ", "NOT ", "abs(", "CASE "})
        BOOST_TEST(throws(parse(repeated(opening, 100'000) + "a"), {"nested more than 200"}));
    BOOST_TEST(throws(parse("a" + repeated(" BETWEEN 1 AND 2", 60)), {"longer than"}));
}

BOOST_AUTO_TEST_SUITE_END()
