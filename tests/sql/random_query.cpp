#include "sql/random_query.hpp"

#include "base/text.hpp"

#include <limits>
#include <map>
#include <utility>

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
     {"($n + $n)",
      "($n - $n)",
      "($n * $n)",
      "($n / $n)",
      "($i % $n)",
      "$n + $n * $n",
      "(- $n)",
      "abs($n)",
      "CAST($n AS REAL)",
      "CAST($i * 1.5 AS INTEGER)",
      "coalesce($n, $n)",
      "nullif($n, $n)",
      "CASE WHEN $b THEN $n ELSE $n END",
      "CASE $i WHEN $k THEN $n WHEN $i THEN $n END",
      "($b)",
      "length($t)",
      "CAST($t AS INTEGER)",
      "min($n, $n)",
      "max($n, $k, $n)",
      "round($n)",
      "round($n / 8.0, 2)",
      "round($n / 7.0, 6)",
      "length($s)",
      "{SELECT $a FROM $j WHERE $c}",
      "{SELECT $a FROM $j WHERE $b}",
      "{SELECT $n FROM $j WHERE $c order by $g, $r LIMIT 1}"}},
    {'s',
     {"coalesce($s, $s)", "CASE WHEN $b THEN $s ELSE $s END", "upper($t)", "nullif($s, $s)", "($t || $w)",
      "iif($b, $w, NULL)", "substr($s, $f)", "substr($t, $f, $f)", "lower(substr($t, $f, 14))", "max($s, $s)",
      "date($d)", "strftime('%Y-%j %w %H:%M:%S', $d)", "{SELECT max($t) FROM $j WHERE $c}"}},
    {'f', {"1", "0", "-2", "3", "$i % 5", "$i % 9 - 4"}},
    {'d', {"$i * 20011, 'unixepoch'", "substr(datetime($i * 4999, 'unixepoch'), 1, 13 + $i % 3 * 3)", "$t"}},
    {'a',
     {"count(*)", "count(DISTINCT $t)", "sum($i)", "total($i)", "avg($i)", "min($i) + count($t)",
      "count(*) FILTER (WHERE $b)"}},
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
      "$t NOT LIKE $p ESCAPE '!'",
      "EXISTS {SELECT * FROM $j WHERE $c}",
      "NOT EXISTS {SELECT 1 FROM $j WHERE $c AND $b}",
      "EXISTS {SELECT 1 FROM $j WHERE $b}",
      "EXISTS {SELECT 1 FROM $j WHERE $c GROUP BY $g HAVING count(*) > 1}",
      "$n IN {SELECT $n FROM $j WHERE $b}",
      "$i NOT IN {SELECT $i FROM $j}",
      "$s IN {SELECT $s FROM $j WHERE $b}",
      "$i NOT IN {SELECT $i FROM $j WHERE $c}",
      "$t IN {SELECT $t FROM $j WHERE $c}"}},
    {'o', {"=", "<>", "<", "<=", ">", ">=", "IS", "IS NOT"}},
    {'p',
     {"'a%'", "'%b%'", "'_'", "'%_ '", "'É'", "'_ó%W'", "'%!%'", "'a!_b'", "'%t%t'", "'%IS_a%ger%te%'",
      "'%ab%ab%'", "'%'", "''"}}};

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
        database.execute(
            formatted("CREATE VIEW IF NOT EXISTS view_{0} AS SELECT * FROM {0} WHERE id % 7 > 0", table));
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
    case 'g': return column({"few", "few", "word", "price", "wild"});
    case 'r': return row_ids();
    case 'j': return table(one_of({"t", "u", "u"}), tables_.front());
    case 'c': {
        const std::string outer = one_of(outer_tables_);
        const std::string equality = one_of(
            {"{}.few = {}.few", "{}.id = {}.few", "{}.word = {}.words", "{}.price = {}.few + 1",
             "{0}.few = {1}.few AND {0}.many < {1}.many", "{0}.huge = {1}.huge AND {0}.word = {1}.word"});
        return vex::detail::formatted_from(equality, fmt::make_format_args(tables_.front(), outer));
    }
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
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        if (pattern[at] == '{') {
            const std::size_t begin = std::exchange(at, pattern.find('}', at)) + 1;
            text += subquery(pattern.substr(begin, at - begin), depth);
        } else {
            text += pattern[at] == '$' ? part(pattern[++at], depth) : std::string(1, pattern[at]);
        }
    }
    return text;
}

std::string query_maker::subquery(const std::string& pattern, int depth) {
    const std::vector<std::string> around = outer_tables_;
    const std::vector<std::string> own = std::exchange(tables_, {formatted("s{}", ++subqueries_)});
    outer_tables_.insert(outer_tables_.end(), own.begin(), own.end());
    const std::string text = expand(pattern, depth);
    tables_ = own;
    outer_tables_ = around;
    return formatted("({})", text);
}

// Each form has the table's columns, and distinct ids. A sort that is not the answer's is in lower case.
std::string query_maker::table(const std::string& name, const std::string& alias) {
    const char* both = "(SELECT * FROM t UNION ALL "
                       "SELECT -1 - id, few, 7, huge, real, wild, price, word, 'ab', data FROM u)";
    const std::string form =
        below(3) > 0
            ? "{0}"
            : one_of({"view_{0}", "(SELECT * FROM {0} WHERE few IS NOT 1)", "(SELECT DISTINCT * FROM {0})",
                      "(WITH w AS (SELECT * FROM {0} order by many DESC, id LIMIT 25) SELECT * FROM w)",
                      both});
    return formatted("{} AS {}", vex::detail::formatted_from(form, fmt::make_format_args(name)), alias);
}

std::string query_maker::from() {
    tables_ = {"t"};
    std::string text = " FROM " + table("t", "t");
    for (const char* alias : {"u", "v"}) {
        if (below(3) > 0) break;
        const std::string earlier = one_of(tables_);
        tables_.emplace_back(alias);
        const std::string equality = one_of(
            {"{0}.few = {1}.id", "{1}.few = {0}.few", "{0}.word = {1}.words", "{0}.price = {1}.few",
             "{0}.wild = {1}.wild", "{0}.huge = {1}.wild", "{0}.few = {1}.few AND {0}.word = {1}.word",
             "{0}.huge = {1}.huge AND {0}.real = {1}.price AND {0}.few = {1}.few",
             "({0}.few = {1}.few AND {0}.id < 9 AND {1}.many > 0 OR {1}.few = {0}.few AND {1}.real > 0)"});
        text += one_of({" JOIN ", " LEFT JOIN "});
        text += table("u", alias);
        text += " ON " + vex::detail::formatted_from(equality, fmt::make_format_args(earlier, alias));
        if (below(3) == 0) text += expand(" AND ($b)", 0);
    }
    return below(3) == 0 ? text : text + expand(" WHERE $b", 1);
}

std::string query_maker::row_ids() const {
    return join(tables_, ".id, ") + ".id";
}

// Functions that tell peers apart get an order without ties.
std::string query_maker::window() {
    const std::string partition = one_of({"", "PARTITION BY $g", "PARTITION BY $g, $t"});
    const bool has_ties = below(2) == 0;
    const std::string function = has_ties ? one_of({"rank()", "dense_rank()", "count(*)", "sum($i)",
                                                    "avg($n)", "max($s)", "total($i) FILTER (WHERE $b)"})
                                          : one_of({"row_number()", "lag($n)", "lead($s, 2)",
                                                    "lag($i, 3, $i)", "sum($n)", "min($x)", "count($t)"});
    const std::string order =
        has_ties ? one_of({"", " order by $g", " order by $g DESC, $g NULLS LAST",
                           " order by $g RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"})
                 : one_of({" order by $r", " order by $g DESC, $r ROWS UNBOUNDED PRECEDING"});
    return expand(formatted("{} OVER ({}{})", function, partition, order), 0);
}

std::vector<std::string> query_maker::plain_outputs() {
    std::vector<std::string> outputs(1 + below(6));
    for (std::string& output : outputs)
        output = below(12) == 0 ? column({"data"}) : expand(one_of({"$n", "$n", "$s", "$b", "$b", "$x"}), 2);
    if (below(12) == 0)
        outputs.push_back(
            expand(one_of({"$x + $n", "$x * $x", "abs($x)", "CAST($x AS INTEGER)", "$n % $x"}), 0));
    for (int n = below(4) == 0 ? below(3) : -1; n >= 0; --n)
        outputs.push_back(window());
    return outputs;
}

std::string query_maker::aggregate() {
    if (below(30) == 0) return formatted("sum({})", column({"huge"}));
    return expand(one_of({"count(*)", "count($s)", "count(DISTINCT $t)", "count(DISTINCT $i)", "sum($n)",
                          "sum(DISTINCT $i)", "total($n)", "avg($n)", "min($s)", "max($t)", "min($x)",
                          "max($x)", "max($i * $i) - min($i)", "$a", "sum($n) FILTER (WHERE $b)"}),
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

std::string query_maker::union_all() {
    const std::string outputs = one_of({"$n", "$s, $b", "$i, $t, $x"});
    std::vector<std::string> arms(2 + below(2));
    for (std::string& arm : arms) {
        const std::string source = from();
        arm = formatted("SELECT {}{}", expand(outputs, 1), source);
    }
    return join(arms, " UNION ALL ") +
           (outputs == "$n" || below(2) == 0 ? "" : order(std::ranges::count(outputs, '$')));
}

std::string query_maker::query() {
    parameters.clear();
    return below(10) == 0 ? union_all() : select();
}

std::string query_maker::select() {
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
                          : formatted("{} ORDER BY {}, {}{}", text, one_of({"1", "1 DESC"}), row_ids(),
                                      one_of({"", " LIMIT 9 OFFSET 1"}));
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
