// Reads the clauses of a SELECT.
#include "sql/parse/expression_parser.hpp"
#include "sql/sqlite/sqlite.hpp"

#include <algorithm>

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

std::vector<std::string> read_names(expression_parser& in) {
    std::vector<std::string> names{in.name()};
    while (in.accept(","))
        names.push_back(in.name());
    in.expect(")");
    return names;
}

void read_limit(expression_parser& in, select_syntax& select) {
    select.limit = in.expression();
    const bool is_reversed = in.accept(",");
    if (is_reversed || in.accept("offset")) select.offset = in.expression();
    if (is_reversed) std::swap(select.limit, select.offset);
}

class select_parser final : public expression_parser {
public:
    using expression_parser::expression_parser;

    select_syntax select() override {
        const std::size_t known = common_tables_.size();
        if (accept("with")) read_common_tables();
        select_syntax whole = read_arm();
        if (sees("union") && sees("all", 1)) whole = read_union(std::move(whole));
        whole.order_by = order_terms();
        if (accept("limit")) read_limit(*this, whole);
        common_tables_.resize(known);
        return whole;
    }

private:
    // A table of WITH may name itself or a later one, with or without the word RECURSIVE.
    void read_common_tables() {
        accept("recursive");
        const auto first = std::ssize(tables_named_);
        for (bool has_more = true; has_more; has_more = accept(",")) {
            table_reference common{.table = name()};
            if (accept("(")) common.column_names = read_names(*this);
            expect("as");
            accept("not");
            accept("materialized");
            expect("(");
            common.arms = {inner_select()};
            if (std::count(tables_named_.begin() + first, tables_named_.end(), common.table) > 0)
                decline("WITH uses {} before it has defined it", common.table);
            common_tables_.push_back(std::move(common));
        }
    }

    table_reference read_rows() {
        if (accept("(")) {
            if (!sees_select()) decline("it has VALUES, or a join in brackets");
            return {.arms = {inner_select()}};
        }
        const std::string& table = tables_named_.emplace_back(name());
        const auto common =
            std::ranges::find(common_tables_.rbegin(), common_tables_.rend(), table, &table_reference::table);
        return common != common_tables_.rend() ? *common : table_reference{.table = table};
    }

    table_reference read_table() {
        table_reference source = read_rows();
        source.alias = read_alias(*this);
        if (source.alias.empty()) source.alias = source.table;
        if (accept("on")) {
            source.on = expression();
        } else if (accept("using")) {
            expect("(");
            source.using_columns = read_names(*this);
        }
        return source;
    }

    std::vector<table_reference> read_tables() {
        if (sees(";") || sees(")") || sees("union") || peek().kind == token_kind::end)
            decline("it reads no table");
        expect("from");
        std::vector<table_reference> from{read_table()};
        for (;;) {
            const bool is_left = accept("left");
            if (is_left) accept("outer");
            if (is_left || accept("inner") || accept("cross"))
                expect("join");
            else if (!accept("join") && !accept(","))
                return from;
            from.push_back(read_table());
            from.back().is_left_joined = is_left;
        }
    }

    /// All that comes before ORDER BY.
    select_syntax read_arm() {
        select_syntax arm;
        if (!accept("select")) decline("it is not a plain SELECT");
        arm.is_distinct = !accept("all") && accept("distinct");
        arm.outputs = {read_output(*this)};
        while (accept(","))
            arm.outputs.push_back(read_output(*this));

        arm.from = read_tables();
        if (accept("where")) arm.where = expression();
        if (accept("group")) {
            expect("by");
            arm.group_by = expressions();
        }
        if (accept("having")) arm.having = expression();
        for (bool has_more = accept("window"); has_more; has_more = accept(",")) {
            const std::string title = name();
            expect("as");
            arm.windows[title] = make_node(window());
        }
        return arm;
    }

    select_syntax read_union(select_syntax first) {
        table_reference all{.arms = {std::make_shared<const select_syntax>(std::move(first))}};
        while (sees("union") && sees("all", 1)) {
            expect("union");
            expect("all");
            all.arms.push_back(std::make_shared<const select_syntax>(read_arm()));
        }
        select_syntax whole;
        whole.is_compound = true;
        whole.outputs.emplace_back();
        whole.from.push_back(std::move(all));
        return whole;
    }

    std::vector<table_reference> common_tables_; ///< those that can be seen from here, the nearest last
    std::vector<std::string> tables_named_;
};

} // namespace

select_syntax parse_select(std::string_view text) {
    select_parser in(text);
    select_syntax select = in.select();
    if (!in.accept(";") && in.peek().kind != token_kind::end) in.give_up();
    return select;
}

std::string_view select_of_view(std::string_view definition) {
    select_parser in(definition);
    in.expect("create");
    in.expect("view");
    in.name();
    if (in.accept("(")) read_names(in);
    in.expect("as");
    return definition.substr(in.peek().source.data() - definition.data());
}

} // namespace vex::detail::sql
