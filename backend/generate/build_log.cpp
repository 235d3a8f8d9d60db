#include "generate/build_log.hpp"

#include "base/text.hpp"
#include "generate/device_text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <regex>

namespace vex::detail {
namespace {

std::string without_blanks(std::string_view line) {
    return join(tokens_of(line), "");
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

    // NVIDIA's OpenCL compiler and Oclgrind heed no markers, but quote the line.
    const bool by_quote =
        (reported.str(1) == "<kernel>" || reported.str(1) == "input.cl") && report + 1 != messages.end();

    // Text before the first marker goes by a name of the compiler's choosing.
    std::string file = reported.str(1);
    if (text.find(formatted(" \"{}\"", file)) == std::string_view::npos) file.clear();
    const std::size_t wanted = std::stoul(reported.str(2) + reported.str(3));

    // Many lines may read as the quote does, as a closing brace does, so the nearest one is taken.
    std::string best;
    std::size_t best_distance = std::string::npos;
    std::string_view current_file;
    std::string_view declaration;
    std::size_t number = 1;
    std::size_t unmarked_number = 0;
    for (const std::string_view line : lines_of(text)) {
        ++unmarked_number;
        if (line.starts_with("#line ")) {
            number = std::strtoul(line.data() + 6, nullptr, 10);
            current_file = quoted_part(line);
            declaration = declared_at(line);
            continue;
        }
        const std::size_t distance =
            by_quote ? std::max(unmarked_number, wanted) - std::min(unmarked_number, wanted) : 0;
        if (distance < best_distance && (by_quote ? without_blanks(line) == without_blanks(report[1])
                                                  : number == wanted && current_file == file)) {
            best = formatted("\nin {}, line {}: {}", current_file.empty() ? "the source" : current_file,
                             number, line);
            if (!declaration.empty()) best += formatted("\nwhich is declared at {}", declaration);
            best_distance = distance;
        }
        ++number;
    }
    return best;
}

/// The name that the log says is unknown, in the words of GCC, Clang, NVRTC, or a linker.
std::string unknown_name(const std::string& log) {
    const std::regex complaint(R"(\W(\w+)\W{1,3} (?:was not declared|is undefined)|)"
                               R"((?:undeclared (?:identifier|function)|declaration of function|find symbol|)"
                               R"(extern function) \W{0,3}(\w+))");
    for (const std::string_view line : lines_of(log)) {
        const std::string_view head = line.substr(0, 512);
        if (std::match_results<std::string_view::const_iterator> found;
            std::regex_search(head.begin(), head.end(), found, complaint))
            return found.str(1) + found.str(2);
    }
    return {};
}

std::string advice_on_calls(std::string_view text, const std::string& log) {
    const std::string name = unknown_name(log);
    const std::array<std::string_view, 2> call{name, "("};
    std::string_view marker;
    for (const std::string_view line : lines_of(text)) {
        if (line.starts_with("#line ")) marker = line;
        if (declared_at(marker).empty()) continue;
        if (const auto tokens = tokens_of(line); !std::ranges::search(tokens, call).empty())
            return formatted("\n{0}, at {1}, calls {2}. If that is a user function, list it: "
                             "VEX_FUNCTION_D(result, name, parameters, ({2}), body)",
                             quoted_part(marker), declared_at(marker), name);
    }
    return {};
}

} // namespace

std::string explain_log(std::string_view text, const std::string& log) {
    return offending_line(text, log) + advice_on_calls(text, log);
}

} // namespace vex::detail
