#include "generate/device_text.hpp"

#include "core/concat.hpp"

#include <algorithm>
#include <regex>

namespace vex::detail {
namespace {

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
    if (text.starts_with("\\\n")) return 2;
    if (text.starts_with('"') || text.starts_with('\'')) return through(text.substr(0, 1), 1);
    return std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word_character) - text.begin());
}

std::string without_blanks(std::string_view line) {
    return join(tokens_of(line), "");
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
        const bool is_blank = token == " " || token == "\t" || token == "\r" || token == "\\\n";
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

std::string line_marker(std::size_t line, std::string_view file) {
    return concat("#line ", line, " \"", file, "\"\n");
}

std::string offending_line(std::string_view text, const std::string& log) {
    // Compilers write FILE:LINE:COLUMN or FILE(LINE), before or after the word "error".
    const std::regex place(R"(^(?:error: )?(.+?)(?::(\d{1,9}):\d+|\((\d{1,9})\): error))");
    std::match_results<std::string_view::const_iterator> reported;
    const auto messages = lines_of(log);
    const auto report = std::ranges::find_if(messages, [&](std::string_view message) {
        const std::string_view head = message.substr(0, 512);
        return head.find("error") != std::string_view::npos &&
               std::regex_search(head.begin(), head.end(), reported, place);
    });
    if (report == messages.end()) return {};

    // NVIDIA's OpenCL compiler heeds no markers, but quotes the line.
    const bool by_quote = reported.str(1) == "<kernel>" && report + 1 != messages.end();

    // Text before the first marker goes by a name of the compiler's choosing.
    std::string file = reported.str(1);
    if (text.find(concat("\"", file, "\"\n")) == std::string_view::npos) file.clear();
    const std::size_t wanted = std::stoul(reported.str(2) + reported.str(3));

    std::string_view current_file;
    std::size_t number = 1;
    for (const std::string_view line : lines_of(text)) {
        if (line.starts_with("#line ")) {
            number = std::strtoul(line.data() + 6, nullptr, 10);
            current_file = quoted_part(line);
        } else if (by_quote ? without_blanks(line) == without_blanks(report[1])
                            : number == wanted && current_file == file) {
            return concat(current_file.empty() ? "the source" : current_file, ", line ", number, ": ", line);
        } else {
            ++number;
        }
    }
    return {};
}

std::map<std::string, std::string> macros_in_options(std::string_view options) {
    std::map<std::string, std::string> macros;
    if (options.empty()) return macros;
    const std::regex definition(R"((?:^|\s)-D\s*(\w+)([^\s=]*)(=(\S*))?)");
    for (std::cregex_iterator at(options.data(), options.data() + options.size(), definition), end; at != end;
         ++at)
        macros[at->str(1)] =
            concat("#define ", at->str(1), at->str(2), " ", (*at)[3].matched ? at->str(4) : "1", "\n");
    return macros;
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

} // namespace vex::detail
