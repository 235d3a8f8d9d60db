#include "generate/device_text.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <regex>
#include <span>

namespace vex::detail {
namespace {

constexpr std::string_view declaration_mark = " // vexil: declared at ";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_character(char c) {
    return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::size_t token_length(std::string_view text) {
    const auto through = [&](std::string_view end, std::size_t from) {
        const std::size_t found = text.find(end, from);
        return found == std::string_view::npos ? text.size() : found + end.size();
    };
    if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*")) return through("*/", 2);
    if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) return through("\n", 1);
    if (text.starts_with('"') || text.starts_with('\'')) {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text[0] && text[end] != '\n')
            end += text[end] == '\\' ? 2 : 1;
        return std::min(end < text.size() && text[end] == '\n' ? end : end + 1, text.size());
    }
    return std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word_character) - text.begin());
}

bool is_one_of(std::string_view token, std::string_view marks) {
    return token.size() == 1 && marks.find(token) != std::string_view::npos;
}

/// Moves the directives' macro names to `macros`, and returns the other tokens.
std::vector<std::string_view> without_directives(const std::vector<std::string_view>& tokens,
                                                 std::set<std::string>& macros) {
    std::vector<std::string_view> code;
    for (auto at = tokens.begin(); at != tokens.end();) {
        const auto line_end = std::find(at, tokens.end(), "\n");
        if (*at != "#")
            code.insert(code.end(), at, line_end);
        else if (line_end - at > 2 && at[1] == "define")
            macros.emplace(at[2]);
        at = line_end == tokens.end() ? line_end : line_end + 1;
    }
    return code;
}

} // namespace

std::vector<std::string_view> tokens_of(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        const std::string_view token = text.substr(0, token_length(text));
        text.remove_prefix(token.size());
        const bool is_blank = token == " " || token == "\t" || token == "\r" || token.starts_with('\\');
        if (!is_blank && !token.starts_with("//") && !token.starts_with("/*")) tokens.push_back(token);
    }
    return tokens;
}

bool is_identifier(std::string_view token) {
    return is_word_character(token.front()) && !is_digit(token.front());
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

std::string_view quoted_part(std::string_view line) {
    const std::size_t begin = line.find('"') + 1;
    return line.substr(begin, line.rfind('"') - begin);
}

std::string line_marker(std::size_t line, std::string_view file, std::string_view declared_at) {
    std::string place(declared_at);
    std::ranges::replace_if(place, [](char c) { return c == '"' || c == '\n' || c == '\r'; }, '?');
    return formatted("#line {} \"{}\"{}{}\n", line, file, place.empty() ? "" : declaration_mark, place);
}

std::string without_declarations(std::string_view text) {
    std::string bare;
    for (std::size_t mark = 0; (mark = text.find(declaration_mark)) != std::string_view::npos;) {
        bare += text.substr(0, mark);
        text.remove_prefix(std::min(text.find('\n', mark), text.size()));
    }
    return bare += text;
}

std::string_view declared_at(std::string_view marker) {
    const std::size_t mark = marker.find(declaration_mark);
    return mark == std::string_view::npos ? "" : marker.substr(mark + declaration_mark.size());
}

std::map<std::string, std::string> macros_in_options(std::string_view options) {
    std::map<std::string, std::string> macros;
    if (options.empty()) return macros;
    const std::regex definition(R"((?:^|\s)(?:-D\s*|--define-macro[\s=]+)(\w+)([^\s=]*)(=(\S*))?)");
    for (std::cregex_iterator at(options.data(), options.data() + options.size(), definition), end; at != end;
         ++at)
        macros[at->str(1)] =
            formatted("#define {}{} {}\n", at->str(1), at->str(2), (*at)[3].matched ? at->str(4) : "1");
    return macros;
}

std::vector<directive> directives_of(std::string_view text) {
    std::vector<directive> found;
    const auto tokens = tokens_of(text);
    for (auto at = tokens.begin(); at != tokens.end();) {
        const std::span<const std::string_view> line(at, std::find(at, tokens.end(), "\n"));
        at += std::min(std::ssize(line) + 1, tokens.end() - at);
        if (line.size() < 2 || line[0] != "#") continue;

        const std::string_view keyword = line[1];
        const std::string_view subject = line.size() > 2 ? line[2] : "";
        const bool changes = keyword == "define" || keyword == "undef";
        const bool chooses = keyword.starts_with("if") || keyword.starts_with("el") || keyword == "endif";
        if (!changes && !chooses && keyword != "include" && subject != "push_macro" && subject != "pop_macro")
            continue;
        const std::string_view whole(line.front().begin(), line.back().end());
        found.push_back({keyword, std::string(changes ? subject : ""), formatted("{}\n", whole)});
    }
    return found;
}

std::set<std::string> macros_changed_by(std::string_view text) {
    std::set<std::string> names;
    for (const directive& each : directives_of(text))
        if (!each.macro.empty()) names.insert(each.macro);
    return names;
}

identifiers scan_identifiers(std::string_view text) {
    identifiers found;
    const auto tokens = tokens_of(text);
    for (const std::string_view token : tokens)
        if (is_identifier(token)) found.used.emplace(token);

    const auto code = without_directives(tokens, found.macros);
    int depth = 0;
    bool in_enum = false;
    bool in_template = false;
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        depth += static_cast<int>(is_one_of(code[i], "({[")) - static_cast<int>(is_one_of(code[i], ")}]"));
        if (depth == 0) in_enum = code[i] == "enum" || (in_enum && code[i] != "}" && code[i] != ";");
        if (depth == 0) in_template = code[i] == "template" || (in_template && !is_one_of(code[i], "};"));
        if (!is_identifier(code[i]) || code[i].starts_with("__")) continue;

        const bool is_enumerator = in_enum && depth == 1 && is_one_of(code[i - 1], "{,");
        const bool ends_declarator =
            depth == 0 && is_one_of(code[i + 1], "(;=[{,") && i > 0 && code[i - 1] != "=";
        const bool is_keyword = code[i] == "struct" || code[i] == "union" || code[i] == "enum";
        if (is_enumerator || (ends_declarator && !is_keyword)) found.declared.emplace(code[i]);
        if (ends_declarator && code[i + 1] == "(" && !in_template) found.functions.emplace(code[i]);
    }
    return found;
}

// A barrier in a macro or a function counts for all the kernels.
std::map<std::string, bool> kernels_in(std::string_view text) {
    bool counts_for_all = false;
    std::set<std::string, std::less<>> marks{"kernel", "__kernel"};
    for (const directive& each : directives_of(text)) {
        for (const std::string_view token : tokens_of(each.text)) {
            if (marks.contains(token)) marks.insert(each.macro);
            counts_for_all = counts_for_all || token == "barrier";
        }
    }

    std::map<std::string, bool> kernels;
    bool* has_barrier = &counts_for_all;
    bool is_marked = false;
    int depth = 0;
    std::set<std::string> macros;
    const std::vector<std::string_view> code = without_directives(tokens_of(text), macros);
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        const std::string name(code[i + 1] == "(" && is_identifier(code[i]) ? code[i] : "");
        if (marks.contains(code[i])) {
            is_marked = true;
            depth = 0; // the two sides of an #if may have left it wrong
        }
        if (is_marked && depth == 0 && !name.empty() && !name.starts_with("__")) {
            has_barrier = &kernels[name];
        } else if (name == "barrier" || (kernels.contains(name) && kernels[name])) {
            *has_barrier = true;
        }
        depth += static_cast<int>(is_one_of(code[i], "({")) - static_cast<int>(is_one_of(code[i], ")}"));
        if (depth == 0 && is_one_of(code[i], "};")) {
            has_barrier = &counts_for_all;
            is_marked = false;
        }
    }
    for (auto& [name, waits] : kernels)
        waits = waits || counts_for_all;
    return kernels;
}

} // namespace vex::detail
