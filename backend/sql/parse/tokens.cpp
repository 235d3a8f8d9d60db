#include "sql/parse/tokens.hpp"

#include "files/words.hpp"
#include "sql/sqlite/value_view.hpp"

#include <algorithm>
#include <map>

namespace vex::detail::sql {
namespace {

bool is_decimal(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    const int lower = letter | 0x20;
    return (lower >= 'a' && lower <= 'z') || is_decimal(letter) || letter == '_' || letter == '$' ||
           static_cast<unsigned char>(letter) >= 0x80;
}

class tokeniser {
public:
    explicit tokeniser(std::string_view text) : rest_(text) {}

    bool is_at_end() {
        skip_blanks();
        return rest_.empty() || rest_ == ";";
    }

    token next() {
        skip_blanks();
        const char first = at(0);
        if (rest_.empty()) return {token_kind::end, rest_, ""};
        if (first == '\'') return quoted(token_kind::string, 0, '\'');
        if ((first | 0x20) == 'x' && at(1) == '\'') return quoted(token_kind::blob, 1, '\'');
        if (first == '"' || first == '`' || first == '[')
            return quoted(token_kind::quoted_name, 0, first == '[' ? ']' : first);
        if (is_decimal(first) || (first == '.' && is_decimal(at(1)))) return number();
        if (first == '?' || first == ':' || first == '@' || first == '$') return parameter();
        if (is_in_word(first)) return take(token_kind::word, skip(0, is_in_word));

        for (const std::string_view pair : {"<=", ">=", "<>", "!=", "==", "||", "<<", ">>", "->"})
            if (rest_.starts_with(pair)) return take(token_kind::symbol, 2);
        return take(token_kind::symbol, 1);
    }

private:
    char at(std::size_t i) const { return i < rest_.size() ? rest_[i] : '\0'; }

    std::size_t skip(std::size_t i, bool (*belongs)(char)) const {
        while (belongs(at(i)))
            ++i;
        return i;
    }

    token take(token_kind kind, std::size_t length) {
        const std::string_view source = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return {kind, source, lower_case(source)};
    }

    void skip_through(std::size_t from, std::string_view end) {
        const std::size_t found = rest_.find(end, from);
        rest_.remove_prefix(found == std::string_view::npos ? rest_.size() : found + end.size());
    }

    void skip_blanks() {
        for (;;) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n\f\r"), rest_.size()));
            if (rest_.starts_with("\xef\xbb\xbf"))
                rest_.remove_prefix(3);
            else if (rest_.starts_with("--"))
                skip_through(2, "\n");
            else if (rest_.starts_with("/*"))
                skip_through(2, "*/");
            else
                return;
        }
    }

    token quoted(token_kind kind, std::size_t opening, char closing) {
        std::string inside;
        for (std::size_t i = opening + 1; i < rest_.size(); ++i) {
            const bool is_doubled = rest_[i] == closing && closing != ']' && at(i + 1) == closing;
            if (rest_[i] == closing && !is_doubled) {
                token whole = take(kind, i + 1);
                whole.meaning = std::move(inside);
                return whole;
            }
            inside += rest_[i];
            if (is_doubled) ++i;
        }
        decline("a quote is left open");
    }

    // SQLite reads the value, so only the end matters here.
    token number() {
        if (at(0) == '0' && (at(1) | 0x20) == 'x') {
            const std::size_t end = skip(2, is_in_word);
            if (rest_.substr(0, end).find_first_not_of("0123456789abcdefABCDEF", 2) != std::string_view::npos)
                decline("a word follows a number without a space");
            return take(token_kind::number, end);
        }
        std::size_t end = skip(0, is_in_word);
        if (at(end) == '.') end = skip(end + 1, is_in_word);
        if ((at(end - 1) | 0x20) == 'e' && (at(end) == '+' || at(end) == '-'))
            end = skip(end + 1, is_in_word);
        return take(token_kind::number, end);
    }

    token parameter() {
        token found = take(token_kind::parameter, skip(1, at(0) == '?' ? is_decimal : is_in_word));
        std::size_t number = highest_parameter_ + 1;
        if (found.source.front() != '?')
            number = named_parameters_.try_emplace(found.source, number).first->second;
        else if (found.source.size() > 1)
            number = number_in<std::size_t>(found.source.substr(1)).value_or(0);
        highest_parameter_ = std::max(highest_parameter_, number);
        found.meaning = formatted("?{}", number);
        return found;
    }

    std::string_view rest_;
    std::size_t highest_parameter_ = 0;
    std::map<std::string_view, std::size_t> named_parameters_;
};

} // namespace

std::vector<token> tokenise(std::string_view text) {
    tokeniser source(text);
    std::vector<token> tokens{source.next()};
    while (tokens.back().kind != token_kind::end)
        tokens.push_back(source.next());
    return tokens;
}

bool is_blank_statement(std::string_view text) {
    return tokeniser(text).is_at_end();
}

} // namespace vex::detail::sql
