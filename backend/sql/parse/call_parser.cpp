// Reads calls, with their FILTER and OVER.
#include "sql/parse/expression_parser.hpp"
#include "sql/sqlite/value_view.hpp"

namespace vex::detail::sql {
namespace {

bool is_aggregate_call(const node& call) {
    return call.operands.size() <= 1 && is_among(call.word, {"count", "sum", "total", "avg", "min", "max"});
}

} // namespace

node over_window(node call, const node& window) {
    call.operands.insert(call.operands.end(), window.operands.begin(), window.operands.end());
    call.over = window.over;
    return call;
}

node_ref expression_parser::call(std::string function) {
    node called{.shape = form::call, .word = std::move(function), .is_distinct = accept("distinct")};
    if (!called.is_distinct) accept("all");
    if (!accept("*") && !sees(")")) called.operands = expressions();
    expect(")");
    if (is_aggregate_call(called)) {
        called.shape = form::aggregate;
        if (sees("filter") && sees("(", 1)) read_filter(called);
    } else if (called.is_distinct) {
        decline("the devices lack {}(DISTINCT)", called.word);
    }
    if (!accept("over")) return make_node(std::move(called));

    if (called.shape == form::call &&
        !is_among(called.word, {"row_number", "rank", "dense_rank", "lag", "lead"}))
        decline("the devices lack the window function {}", called.word);
    called.shape = form::window;
    if (sees("(")) return make_node(over_window(std::move(called), window()));
    called.qualifier = name();
    return make_node(std::move(called));
}

// An aggregate skips NULLs, so the other rows give it those.
void expression_parser::read_filter(node& aggregate) {
    for (const char* word : {"filter", "(", "where"})
        expect(word);
    const node_ref argument =
        aggregate.operands.empty() ? make_node({form::literal, "1"}) : aggregate.operands[0];
    aggregate.operands = {
        make_node({form::choice, "", {expression(), argument, make_node({form::literal, "null"})}})};
    expect(")");
}

std::vector<order_term> expression_parser::order_terms() {
    std::vector<order_term> terms;
    if (!accept("order")) return terms;
    expect("by");
    for (bool has_more = true; has_more; has_more = accept(",")) {
        sort_direction& way = terms.emplace_back(order_term{expression(), {}}).way;
        way.has_nulls_last = way.descends = !accept("asc") && accept("desc");
        if (!accept("nulls")) continue;
        way.has_nulls_last = accept("last");
        if (!way.has_nulls_last) expect("first");
    }
    return terms;
}

node expression_parser::window() {
    node terms{form::window, ""};
    expect("(");
    if (accept("partition")) {
        expect("by");
        terms.operands = expressions();
    }
    terms.over.partitions = terms.operands.size();
    for (const auto& [key, way] : order_terms()) {
        terms.operands.push_back(key);
        terms.over.order.push_back(way);
    }
    if (sees("rows") || sees("range") || sees("groups")) terms.over.end = frame();
    expect(")");
    return terms;
}

frame_end expression_parser::frame() {
    const auto require = [&](const char* first, const char* second) {
        if (!accept(first) || !accept(second)) decline("the devices lack frames that slide");
    };
    const frame_end at_current_row = take().meaning == "rows" ? frame_end::own_row : frame_end::peers;
    const bool has_end = accept("between");
    require("unbounded", "preceding");
    if (!has_end) return at_current_row;
    expect("and");
    const bool is_unbounded = sees("unbounded");
    require(is_unbounded ? "unbounded" : "current", is_unbounded ? "following" : "row");
    return is_unbounded ? frame_end::partition : at_current_row;
}

} // namespace vex::detail::sql
