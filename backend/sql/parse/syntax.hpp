// A SELECT as a tree. The parser rewrites BETWEEN, LIKE and the like in terms of the few forms here.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vex::detail::sql {

inline constexpr std::size_t deepest_nesting = 200;
inline constexpr std::size_t longest_expression = std::size_t{1} << 20; ///< in bytes, as it is rewritten

/// The class that SQLite prefers for a column or a cast, and so for what is compared with it.
enum class affinity { none, text, numeric, integer, real };

affinity affinity_of_type(std::string_view declared);

enum class form {
    literal,  ///< or a parameter
    name,     ///< becomes a column when it is bound
    column,   ///< the word is unique to the column and its place in FROM
    prefix,   ///< the word is the operator
    infix,    ///< likewise
    in_list,  ///< the item, then the list
    choice,   ///< pairs of a condition and a value, then the value for ELSE
    cast,     ///< the word is the type
    call,     ///< the word is the function
    aggregate ///< likewise; count(*) has no operand
};

struct node;
using node_ref = std::shared_ptr<const node>;

struct node {
    form shape;
    std::string word;
    std::vector<node_ref> operands{};
    std::string qualifier{};  ///< of a name
    bool is_distinct = false; ///< of an aggregate
    affinity prefers = affinity::none;
    std::uint64_t sources = 0; ///< a bit for each table of FROM that it reads

    // make_node fills these in.
    std::string text{}; ///< the same for equal expressions; for a constant, it is SQL
    std::size_t depth = 1;
    bool has_aggregate = false;

    bool is(form wanted, std::string_view which) const { return shape == wanted && word == which; }

    /// It holds only once names are bound.
    bool is_constant() const { return sources == 0 && !has_aggregate; }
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
    std::string table;
    std::string alias;
    bool is_left_joined = false;
    node_ref on{};
    std::vector<std::string> using_columns{};
};

struct order_term {
    node_ref expression;
    bool descends = false;
    bool has_nulls_last = false;
};

/// Names are in lower case. A clause that is absent is null or empty.
struct select_syntax {
    bool is_distinct = false;
    std::vector<result_column> outputs;
    std::vector<table_reference> from;
    node_ref where;
    std::vector<node_ref> group_by;
    node_ref having;
    std::vector<order_term> order_by;
    node_ref limit;
    node_ref offset;
};

/// Declines anything else than a SELECT of the forms above. It need not notice mistakes, as SQLite has.
select_syntax parse_select(std::string_view text);

} // namespace vex::detail::sql
