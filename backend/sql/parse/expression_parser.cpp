#include "sql/parse/expression_parser.hpp"

#include "files/words.hpp"
#include "sql/sqlite/value_view.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace vex::detail::sql {
namespace {

constexpr int no_operator = -1;
constexpr int not_precedence = 3;
constexpr int equality_precedence = 4;
constexpr int prefix_precedence = 10;

int precedence_of(std::string_view word) {
    static const std::map<std::string_view, int> known{
        {"or", 1}, {"and", 2},  {"=", 4},    {"==", 4},      {"<>", 4},      {"!=", 4},     {"is", 4},
        {"in", 4}, {"like", 4}, {"glob", 4}, {"between", 4}, {"notnull", 4}, {"isnull", 4}, {"not", 4},
        {"<", 5},  {"<=", 5},   {">", 5},    {">=", 5},      {"&", 6},       {"|", 6},      {"<<", 6},
        {">>", 6}, {"+", 7},    {"-", 7},    {"*", 8},       {"/", 8},       {"%", 8},      {"||", 9}};
    const auto found = known.find(word);
    return found == known.end() ? no_operator : found->second;
}

node_ref infix(std::string word, node_ref left, node_ref right) {
    return make_node({form::infix, std::move(word), {std::move(left), std::move(right)}});
}

node_ref negated(node_ref truth) {
    return make_node({form::prefix, "not", {std::move(truth)}});
}

node_ref null_literal() {
    return make_node({form::literal, "null"});
}

} // namespace

const token& expression_parser::peek(std::size_t ahead) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const token& expression_parser::take() {
    const token& taken = peek();
    ++next_;
    return taken;
}

bool expression_parser::sees(std::string_view meaning, std::size_t ahead) const {
    const token& next = peek(ahead);
    return (next.kind == token_kind::word || next.kind == token_kind::symbol) && next.meaning == meaning;
}

bool expression_parser::accept(std::string_view meaning) {
    const bool is_there = sees(meaning);
    if (is_there) ++next_;
    return is_there;
}

void expression_parser::expect(std::string_view meaning) {
    if (!accept(meaning)) give_up();
}

void expression_parser::give_up() const {
    constexpr std::size_t longest_quote = 40;
    if (peek().kind == token_kind::end) decline("it ends too soon for the devices");
    decline("the devices do not take the syntax at \"{}\"", peek().source.substr(0, longest_quote));
}

std::string expression_parser::name() {
    if (peek().kind != token_kind::word && peek().kind != token_kind::quoted_name) give_up();
    return lower_case(take().meaning);
}

int expression_parser::next_precedence() const {
    return sees(peek().meaning) ? precedence_of(peek().meaning) : no_operator;
}

void expression_parser::descend() {
    if (++depth_ > deepest_nesting) decline("an expression is nested more than {} deep", deepest_nesting);
}

node_ref expression_parser::expression(int weakest) {
    descend();
    node_ref left = primary();
    while (next_precedence() >= weakest)
        left = continued(std::move(left), next_precedence());
    --depth_;
    return left;
}

std::vector<node_ref> expression_parser::expressions() {
    std::vector<node_ref> list{expression()};
    while (accept(","))
        list.push_back(expression());
    return list;
}

node_ref expression_parser::continued(node_ref left, int precedence) {
    if (accept("not")) return negated(predicate(left));
    if (precedence == equality_precedence && peek().kind == token_kind::word) return predicate(left);

    const std::string& symbol = take().meaning;
    return infix(symbol == "=="   ? "="
                 : symbol == "!=" ? "<>"
                                  : symbol,
                 std::move(left), expression(precedence + 1));
}

node_ref expression_parser::predicate(const node_ref& left) {
    const auto operand = [&] { return expression(equality_precedence + 1); };
    if (accept("isnull") || accept("null")) return infix("is", left, null_literal());
    if (accept("notnull")) return negated(infix("is", left, null_literal()));
    if (accept("is")) {
        bool is_negated = accept("not");
        if (accept("distinct")) {
            expect("from");
            is_negated = !is_negated;
        }
        const node_ref same = infix("is", left, operand());
        return is_negated ? negated(same) : same;
    }
    if (accept("between")) {
        const node_ref low = infix(">=", left, operand());
        expect("and");
        return infix("and", low, infix("<=", left, operand()));
    }
    if (accept("in")) return in_set(left);
    if (!sees("like") && !sees("glob")) give_up();
    node match{form::call, take().meaning};
    match.operands = {operand(), left};
    if (accept("escape")) match.operands.push_back(operand());
    return make_node(std::move(match));
}

// SQLite's versions differ on whether a subquery in two pairs of brackets is a set or one value.
node_ref expression_parser::in_set(const node_ref& item) {
    expect("(");
    if (sees_select()) return subquery("in", {item});
    std::vector<node_ref> items = expressions();
    if (items.size() == 1 && items[0]->shape == form::subquery) give_up();
    expect(")");
    items.insert(items.begin(), item);
    return make_node({form::in_list, "", std::move(items)});
}

bool expression_parser::sees_select(std::size_t ahead) const {
    return sees("select", ahead) || sees("with", ahead);
}

select_ref expression_parser::inner_select() {
    descend();
    select_ref inner = std::make_shared<const select_syntax>(select());
    expect(")");
    --depth_;
    return inner;
}

node_ref expression_parser::subquery(std::string word, std::vector<node_ref> operands) {
    return make_node({.shape = form::subquery,
                      .word = std::move(word),
                      .operands = std::move(operands),
                      .select = inner_select()});
}

node_ref expression_parser::primary() {
    const token_kind kind = peek().kind;
    if (kind == token_kind::number || kind == token_kind::string || kind == token_kind::blob)
        return make_node({form::literal, std::string(take().source)});
    if (kind == token_kind::parameter || sees("null")) return make_node({form::literal, take().meaning});
    if (accept("not")) return negated(expression(not_precedence));
    if (sees("-") || sees("+") || sees("~")) {
        const std::string& symbol = take().meaning;
        return make_node({form::prefix, symbol, {expression(prefix_precedence)}});
    }
    if (accept("(")) {
        if (sees_select()) return subquery("scalar");
        node_ref inside = expression();
        expect(")");
        return inside;
    }
    if (accept("case")) return choice();
    if (accept("cast")) return cast();
    if (accept("exists")) {
        expect("(");
        return subquery("exists");
    }
    if (sees("values") || sees("current_date") || sees("current_time") || sees("current_timestamp"))
        give_up();

    std::string word = name();
    if (accept("(")) return call(std::move(word));
    if (accept(".")) return make_node({.shape = form::name, .word = name(), .qualifier = std::move(word)});
    if (kind == token_kind::quoted_name && (word == "true" || word == "false")) decline("it quotes {}", word);
    return make_node({form::name, std::move(word)});
}

node_ref expression_parser::choice() {
    const node_ref compared = sees("when") ? nullptr : expression();
    node branches{form::choice, ""};
    while (accept("when")) {
        branches.operands.push_back(compared ? infix("=", compared, expression()) : expression());
        expect("then");
        branches.operands.push_back(expression());
    }
    branches.operands.push_back(accept("else") ? expression() : null_literal());
    expect("end");
    return make_node(std::move(branches));
}

node_ref expression_parser::cast() {
    expect("(");
    node_ref operand = expression();
    expect("as");
    if (peek().kind != token_kind::word) give_up();
    const char* const type = peek().source.data();
    std::string_view last;
    while (peek().kind == token_kind::word)
        last = take().source;
    if (accept("(")) {
        expressions();
        expect(")");
    }
    expect(")");

    constexpr std::array names{"", "blob", "text", "numeric", "integer", "real"};
    const affinity wanted = affinity_of_type({type, last.data() + last.size()});
    return make_node({.shape = form::cast,
                      .word = names.at(static_cast<std::size_t>(wanted)),
                      .operands = {std::move(operand)},
                      .prefers = wanted});
}

} // namespace vex::detail::sql
