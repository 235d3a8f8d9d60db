// A SELECT as a tree. The parser rewrites BETWEEN, LIKE and the like in terms of the few forms here.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vex::detail::sql {

inline constexpr std::size_t deepest_nesting = 200;
inline constexpr std::size_t longest_expression = std::size_t{1} << 20; ///< in bytes, as it is rewritten

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// The class that SQLite prefers for a column or a cast, and so for what is compared with it.
enum class affinity {
    none,
    blob,
    text,
    numeric,
    integer,
    real,
    mixed ///< the arms of a UNION ALL differ, and SQLite's versions differ in which of them counts
};

affinity affinity_of_type(std::string_view declared);

enum class form {
    literal,   ///< or a parameter
    name,      ///< becomes a column when it is bound
    column,    ///< the word is unique to the column and its place in FROM
    prefix,    ///< the word is the operator
    infix,     ///< likewise
    in_list,   ///< the item, then the list
    choice,    ///< pairs of a condition and a value, then the value for ELSE
    cast,      ///< the word is the type
    call,      ///< the word is the function
    aggregate, ///< likewise; count(*) has no operand
    window,    ///< likewise; the arguments, and then the terms of PARTITION BY and of ORDER BY
    subquery   ///< the word is scalar, exists or in; the item of IN, or once bound all that it reads outside
};

struct sort_direction {
    bool descends = false;
    bool has_nulls_last = false;

    bool operator==(const sort_direction&) const = default;
};

/// A window's frame begins with its partition, and ends with the last of these.
enum class frame_end { own_row, peers, partition };

struct window_terms {
    std::size_t partitions = 0;
    std::vector<sort_direction> order{};
    frame_end end = frame_end::peers;

    std::size_t count() const { return partitions + order.size(); }
};

struct select_syntax;
using select_ref = std::shared_ptr<const select_syntax>;
struct subquery_plan;

struct node;
using node_ref = std::shared_ptr<const node>;

struct node {
    form shape;
    std::string word;
    std::vector<node_ref> operands{};
    std::string qualifier{};  ///< of a name; the name of a window; the number of a subquery that is bound
    bool is_distinct = false; ///< of an aggregate
    affinity prefers = affinity::none;
    std::uint64_t sources = 0; ///< a bit for each table of FROM that it reads
    std::size_t column = 0;    ///< of a column, its place in its table
    window_terms over{};
    select_ref select{};                         ///< of a subquery, until it is bound
    std::shared_ptr<const subquery_plan> plan{}; ///< and from then on

    // make_node fills these in.
    std::string text{}; ///< the same for equal expressions; for a constant, it is SQL
    std::size_t depth = 1;
    bool has_aggregate = false;
    bool has_window = false;
    bool has_subquery = false;
    bool has_correlation = false; ///< a subquery in it reads the row; the binder sets it on that subquery

    bool is(form wanted, std::string_view which) const { return shape == wanted && word == which; }

    /// It holds only once names are bound.
    bool is_constant() const { return sources == 0 && !has_aggregate && !has_window && !has_subquery; }
};

/// Declines an expression that is beyond the limits above.
node_ref make_node(node parts);

/// The node's SQL, with these texts for its operands.
std::string spell(const node& operation, const std::vector<std::string>& operands);

struct result_column {
    node_ref expression; ///< null for `*`
    std::string name;    ///< after AS, or before `.*`
};

struct table_reference {
    std::string table{}; ///< or a view, or a table of WITH; empty for a subquery
    std::string alias{};
    std::vector<select_ref> arms{};          ///< of a subquery or a table of WITH; several for UNION ALL
    std::vector<std::string> column_names{}; ///< if WITH or a view gives them
    bool is_left_joined = false;
    node_ref on{};
    std::vector<std::string> using_columns{};
};

struct order_term {
    node_ref expression;
    sort_direction way;
};

/// Names are in lower case. A clause that is absent is null or empty.
struct select_syntax {
    bool is_compound = false; ///< it stands for a UNION ALL, and selects all from its arms
    bool is_distinct = false;
    std::vector<result_column> outputs;
    std::vector<table_reference> from;
    node_ref where;
    std::vector<node_ref> group_by;
    node_ref having;
    std::map<std::string, node_ref> windows; ///< each has no function
    std::vector<order_term> order_by;
    node_ref limit;
    node_ref offset;
};

/// Declines anything else than a SELECT of the forms above. It need not notice mistakes, as SQLite has.
select_syntax parse_select(std::string_view text);

/// The text of the SELECT in a CREATE VIEW.
std::string_view select_of_view(std::string_view definition);

} // namespace vex::detail::sql
