// Reads the clauses of a SELECT.
#include "sql/parse/expression_parser.hpp"
#include "sql/sqlite/sqlite.hpp"

namespace vex::detail::sql {
namespace {

/// Empty if there is none.
std::string read_alias(expression_parser& in) {
    const token& next = in.peek();
    const bool is_bare =
        next.kind == token_kind::quoted_name || (next.kind == token_kind::word && !is_keyword(next.source));
    if (!is_bare && !in.accept("as")) return "";
    std::string alias = in.name();
    if (alias.empty()) decline("an alias is empty");
    return alias;
}

result_column read_output(expression_parser& in) {
    if (in.accept("*")) return {};
    if (!in.sees(".", 1) || !in.sees("*", 2)) return {in.expression(), read_alias(in)};
    result_column all{nullptr, in.name()};
    in.expect(".");
    in.expect("*");
    return all;
}

table_reference read_table(expression_parser& in) {
    if (in.sees("(")) decline("it has a subquery, or a join in brackets");
    table_reference source{.table = in.name(), .alias = read_alias(in)};
    if (source.alias.empty()) source.alias = source.table;
    if (in.accept("on")) {
        source.on = in.expression();
    } else if (in.accept("using")) {
        in.expect("(");
        source.using_columns = {in.name()};
        while (in.accept(","))
            source.using_columns.push_back(in.name());
        in.expect(")");
    }
    return source;
}

std::vector<table_reference> read_tables(expression_parser& in) {
    std::vector<table_reference> from{read_table(in)};
    for (;;) {
        const bool is_left = in.accept("left");
        if (is_left) in.accept("outer");
        if (is_left || in.accept("inner") || in.accept("cross"))
            in.expect("join");
        else if (!in.accept("join") && !in.accept(","))
            return from;
        from.push_back(read_table(in));
        from.back().is_left_joined = is_left;
    }
}

order_term read_order_term(expression_parser& in) {
    order_term term{.expression = in.expression(), .descends = !in.accept("asc") && in.accept("desc")};
    term.has_nulls_last = term.descends;
    if (in.accept("nulls")) {
        term.has_nulls_last = in.accept("last");
        if (!term.has_nulls_last) in.expect("first");
    }
    return term;
}

void read_limit(expression_parser& in, select_syntax& select) {
    select.limit = in.expression();
    const bool is_reversed = in.accept(",");
    if (is_reversed || in.accept("offset")) select.offset = in.expression();
    if (is_reversed) std::swap(select.limit, select.offset);
}

} // namespace

select_syntax parse_select(std::string_view text) {
    expression_parser in(text);
    select_syntax select;
    if (!in.accept("select")) decline("it is not a plain SELECT");
    select.is_distinct = !in.accept("all") && in.accept("distinct");
    select.outputs = {read_output(in)};
    while (in.accept(","))
        select.outputs.push_back(read_output(in));

    if (in.sees(";") || in.peek().kind == token_kind::end) decline("it reads no table");
    in.expect("from");
    select.from = read_tables(in);
    if (in.accept("where")) select.where = in.expression();
    if (in.accept("group")) {
        in.expect("by");
        select.group_by = in.expressions();
    }
    if (in.accept("having")) select.having = in.expression();
    if (in.accept("order")) {
        in.expect("by");
        select.order_by = {read_order_term(in)};
        while (in.accept(","))
            select.order_by.push_back(read_order_term(in));
    }
    if (in.accept("limit")) read_limit(in, select);
    if (!in.accept(";") && in.peek().kind != token_kind::end) in.give_up();
    return select;
}

} // namespace vex::detail::sql
