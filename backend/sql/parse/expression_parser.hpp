// Reads expressions by precedence climbing, with SQLite's precedences.
#pragma once

#include "sql/parse/syntax.hpp"
#include "sql/parse/tokens.hpp"

namespace vex::detail::sql {

class expression_parser {
public:
    explicit expression_parser(std::string_view text) : tokens_(tokenise(text)) {}

    const token& peek(std::size_t ahead = 0) const;

    /// Whether that token is this symbol, or this word without quotes.
    bool sees(std::string_view meaning, std::size_t ahead = 0) const;
    bool accept(std::string_view meaning);
    void expect(std::string_view meaning);
    [[noreturn]] void give_up() const;

    /// In lower case.
    std::string name();

    /// It stops at an operator that binds less tightly than `weakest`.
    node_ref expression(int weakest = 0);
    std::vector<node_ref> expressions();

    /// The terms of an ORDER BY, if there is one.
    std::vector<order_term> order_terms();

    /// What follows OVER, in brackets.
    node window();

    /// Whether a SELECT begins at that token.
    bool sees_select(std::size_t ahead = 0) const;

    /// A SELECT that is part of another, and its closing bracket.
    select_ref inner_select();

protected:
    ~expression_parser() = default;
    virtual select_syntax select() = 0;

private:
    const token& take();
    int next_precedence() const;
    node_ref continued(node_ref left, int precedence);
    node_ref predicate(const node_ref& left);
    node_ref primary();
    node_ref choice();
    node_ref cast();
    node_ref call(std::string function);
    node_ref in_set(const node_ref& item);
    node_ref subquery(std::string word, std::vector<node_ref> operands = {});
    void read_filter(node& aggregate);
    frame_end frame();
    void descend();

    std::vector<token> tokens_;
    std::size_t next_ = 0;
    std::size_t depth_ = 0;
};

/// The call, over the terms of that window.
node over_window(node call, const node& window);

} // namespace vex::detail::sql
