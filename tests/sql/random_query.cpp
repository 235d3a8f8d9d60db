#include "sql/random_query.hpp"

#include "base/text.hpp"

#include <limits>
#include <map>

namespace test {
namespace {

using vex::detail::formatted;
using vex::detail::join;

const std::vector<std::string> sample_words{"",
                                            "a",
                                            "A",
                                            "ab",
                                            "Ab ",
                                            "b%",
                                            "a_b",
                                            "é",
                                            "É",
                                            "żółw",
                                            "日本語",
                                            "10",
                                            "9",
                                            "1e2",
                                            "-3.5",
                                            "it is a longer text",
                                            "it is a longer test"};

// What each letter may become, but for columns and constants.
const std::map<char, std::vector<std::string>> grammar{
    {'n',
     {"($n + $n)", "($n - $n)", "($n * $n)", "($n / $n)", "($i % $n)", "$n + $n * $n", "(- $n)", "abs($n)",
      "CAST($n AS REAL)", "CAST($i * 1.5 AS INTEGER)", "coalesce($n, $n)", "nullif($n, $n)",
      "CASE WHEN $b THEN $n ELSE $n END", "CASE $i WHEN $k THEN $n WHEN $i THEN $n END", "($b)", "length($t)",
      "CAST($t AS INTEGER)"}},
    {'s',
     {"coalesce($s, $s)", "CASE WHEN $b THEN $s ELSE $s END", "upper($t)", "nullif($s, $s)", "($t || $w)",
      "iif($b, $w, NULL)"}},
    {'b',
     {"$n $o $n",
      "$n $o $k",
      "$x $o $n",
      "$x $o $x",
      "$s $o $s",
      "$t $o $w",
      "$t $o $k",
      "$i $o '3'",
      "$i $o $w",
      "($i + 1) $o $w",
      "($b AND $b)",
      "($b OR $b)",
      "$b OR $b AND $b",
      "NOT ($b)",
      "$n IS NULL",
      "$s IS NOT NULL",
      "$n NOT BETWEEN $n AND $n",
      "$s BETWEEN $w AND $w",
      "$n IN ($k, $n, $k)",
      "$n NOT IN ($k, NULL)",
      "$t IN ($w, $w, $w, $w, $w, $w, $w, $w, $w)",
      "$i IN (-3, 0, 1, 2, 5, 8, 13, 21, 34, 55)",
      "$s LIKE $p",
      "$t NOT LIKE $p ESCAPE '!'"}},
    {'o', {"=", "<>", "<", "<=", ">", ">=", "IS", "IS NOT"}},
    {'p', {"'a%'", "'%b%'", "'_'", "'%_ '", "'É'", "'_ó%W'", "'%!%'", "'a!_b'", "'%t%t'", "'%'", "''"}}};

} // namespace

vex::sql::row query_maker::random_row(int id, bool has_nulls) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    constexpr std::int64_t inexact = (std::int64_t{1} << 53) + 1;
    const vex::sql::row extremes{most,        -most,      most - 1,    inexact, -inexact,
                                 inexact - 1, 2147483648, -2147483648, 0,       -128};
    const vex::sql::row wild_reals{
        1e308, -1e308, 5e-324, -0.0, 0x1p53, 0x1p63, -0x1p63, 0.1, std::numeric_limits<double>::infinity()};
    vex::sql::row items{id,
                        below(7) - 2,
                        below(200001) - 100000,
                        extremes[below(10)],
                        (below(2001) - 1000) / 10.0,
                        wild_reals[below(9)],
                        below(40) / 4.0,
                        one_of(sample_words),
                        one_of(sample_words) + one_of(sample_words),
                        vex::sql::blob{std::string(below(3), static_cast<char>(127 * below(3)))}};
    for (std::size_t n = 1; n < items.size(); ++n)
        if (has_nulls && below(6) == 0) items[n] = {};
    return items;
}

void query_maker::fill(const reference_database& database, int rows) {
    for (const std::string table : {"t", "u"}) {
        database.execute(
            formatted("DROP TABLE IF EXISTS {}; CREATE TABLE {}(id INTEGER PRIMARY KEY, few INT, many INT, "
                      "huge INT, real REAL, wild REAL, price DECIMAL, word TEXT, words TEXT, data BLOB)",
                      table, table));
        const bool has_nulls = below(4) > 0;
        std::vector<vex::sql::row> all(table == "t" ? rows : below(30));
        for (int id = 0; id < std::ssize(all); ++id)
            all[id] = random_row(id, has_nulls);
        database.insert(table, all);
    }
}

std::string query_maker::column(const std::vector<std::string>& names) {
    const std::string table = one_of(tables_);
    return formatted("{}.{}", table, one_of(names));
}

std::string query_maker::parameter(vex::sql::value item) {
    parameters.push_back(std::move(item));
    return formatted("?{}", parameters.size());
}

std::string query_maker::part(char letter, int depth) {
    switch (letter) {
    case 'i': return column({"id", "few", "many"});
    case 't': return column({"word", "words"});
    case 'x': return column({"huge", "wild"});
    case 'w':
        return below(3) == 0 ? parameter(one_of(sample_words)) : formatted("'{}'", one_of(sample_words));
    case 'k':
        return below(3) == 0 ? parameter(below(9) - 3)
                             : one_of({"0", "1", "(-1)", "3", "10", "0.1", "2.0", "NULL"});
    default: break;
    }
    if (letter == 'n' && (depth <= 0 || below(4) == 0))
        return below(5) == 0 ? part('k', 0) : column({"id", "few", "many", "real", "price"});
    if (letter == 's' && (depth <= 0 || below(2) == 0)) return part(below(5) == 0 ? 'w' : 't', 0);
    if (letter == 'b' && depth < 0) return expand("$i $o $k", 0);
    return expand(one_of(grammar.at(letter)), depth - 1);
}

std::string query_maker::expand(const std::string& pattern, int depth) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at)
        text += pattern[at] == '$' ? part(pattern[++at], depth) : std::string(1, pattern[at]);
    return text;
}

std::string query_maker::from() {
    tables_ = {"t"};
    std::string text = " FROM t";
    if (below(3) == 0) {
        tables_.emplace_back("u");
        text += one_of({" JOIN u ON ", " LEFT JOIN u ON "});
        text += one_of({"t.few = u.id", "u.few = t.few", "t.word = u.words", "t.price = u.few",
                        "t.wild = u.wild", "t.huge = u.wild", "t.few = u.few AND t.word = u.word",
                        "t.huge = u.huge AND t.real = u.price AND t.few = u.few"});
        if (below(3) == 0) text += expand(" AND ($b)", 0);
    }
    return below(3) == 0 ? text : text + expand(" WHERE $b", 1);
}

std::vector<std::string> query_maker::plain_outputs() {
    std::vector<std::string> outputs(1 + below(6));
    for (std::string& output : outputs)
        output = below(12) == 0 ? column({"data"}) : expand(one_of({"$n", "$n", "$s", "$b", "$b", "$x"}), 2);
    if (below(12) == 0)
        outputs.push_back(
            expand(one_of({"$x + $n", "$x * $x", "abs($x)", "CAST($x AS INTEGER)", "$n % $x"}), 0));
    return outputs;
}

std::string query_maker::aggregate() {
    if (below(30) == 0) return formatted("sum({})", column({"huge"}));
    return expand(one_of({"count(*)", "count($s)", "count(DISTINCT $t)", "count(DISTINCT $i)", "sum($n)",
                          "sum(DISTINCT $i)", "total($n)", "avg($n)", "min($s)", "max($t)", "min($x)",
                          "max($x)", "max($i * $i) - min($i)"}),
                  1);
}

// The columns come in a random order, and leave no ties.
std::string query_maker::order(std::size_t columns) {
    std::vector<std::string> terms;
    for (std::size_t n = 1; n <= columns; ++n) {
        const std::string term =
            formatted("{}{}", n, one_of({"", " DESC", " NULLS LAST", " DESC NULLS FIRST"}));
        terms.insert(terms.begin() + below(static_cast<int>(n)), term);
    }
    return formatted(" ORDER BY {}{}", join(terms, ", "),
                     one_of({"", "", " LIMIT 5", " LIMIT 40 OFFSET 3", " LIMIT 2, -1"}));
}

std::string query_maker::query() {
    parameters.clear();
    const std::string source = from();
    const auto plain_keys = [&](int count) {
        std::vector<std::string> keys(count);
        for (std::string& key : keys)
            key = below(3) == 0 ? expand(one_of({"$i % 4", "$t < $w", "coalesce($t, $w)"}), 0)
                                : column({"few", "few", "word", "price", "huge", "wild", "many", "data"});
        return keys;
    };

    const int shape = below(6);
    if (shape < 3) {
        std::vector<std::string> outputs = shape == 0 ? plain_keys(1 + below(3)) : plain_outputs();
        std::string text =
            formatted("{}{}{}", shape == 0 ? "SELECT DISTINCT " : "SELECT ", join(outputs, ", "), source);
        if (below(2) == 0) return text;
        return shape == 0 ? text + order(outputs.size())
                          : formatted("{} ORDER BY {}, t.id{}{}", text, one_of({"1", "1 DESC"}),
                                      tables_.size() > 1 ? ", u.id" : "", one_of({"", " LIMIT 9 OFFSET 1"}));
    }

    const std::vector<std::string> keys = plain_keys(below(3));
    std::vector<std::string> outputs = keys;
    for (int n = below(7); n >= 0; --n)
        outputs.push_back(aggregate());
    std::string text = formatted("SELECT {}{}", join(outputs, ", "), source);
    if (keys.empty()) return text;
    text += formatted(" GROUP BY {}{}", join(keys, ", "),
                      one_of({"", "", " HAVING count(*) > 1", " HAVING min(t.few) < 0"}));
    return below(2) == 0 ? text : text + order(keys.size());
}

} // namespace test
