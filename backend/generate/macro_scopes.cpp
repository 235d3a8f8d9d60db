// A name may have two meanings to get back: the compiler's, since PoCL's built-ins are macros, and the
// program header's. The first is saved with push_macro, and the second comes from repeating the header's
// directives. NVRTC ignores push_macro, so the prelude's and the options' definitions are repeated too.
#include "generate/macro_scopes.hpp"

#include "base/text.hpp"
#include "generate/device_text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace vex::detail {
namespace {

constexpr std::string_view our_scope = "// Scope: Vexil's\n";
constexpr std::string_view users_scope = "// Scope: the user's\n";
constexpr std::string_view scope_end = "// Scope: ends\n";

std::string save_macro(std::string_view name) {
    return formatted("#pragma push_macro(\"{}\")\n", name);
}

/// `definition` serves where the pragma does nothing.
std::string restore_macro(std::string_view name, std::string_view definition) {
    return formatted("#undef {0}\n#pragma pop_macro(\"{0}\")\n{1}", name,
                     definition.empty() ? "" : formatted("#ifndef {}\n{}#endif\n", name, definition));
}

class macro_keeper {
public:
    macro_keeper(std::string_view prelude, std::string_view options)
        : prelude_(prelude), of_options_(macros_in_options(options)) {
        for (const directive& each : directives_of(prelude))
            if (!each.macro.empty()) of_prelude_[each.macro] = each.keyword == "define" ? each.text : "";
    }

    /// Takes note of text that lies in no scope, whose macros last.
    void read_outer(std::string_view text) {
        for (const directive& each : directives_of(text)) {
            depth_ +=
                static_cast<int>(each.keyword.starts_with("if")) - static_cast<int>(each.keyword == "endif");
            has_include_ = has_include_ || each.keyword == "include";
            if (each.keyword == "include") continue;
            // What a condition chose may have depended on the file, whose macros we cannot see.
            if (has_include_ && depth_ > 0 && !each.macro.empty()) continue;
            if (!each.macro.empty() && !of_options_.contains(each.macro)) of_header_.insert(each.macro);
            header_directives_ += each.text;
        }
    }

    std::string enclose(author whose, const std::string& text) {
        std::string before;
        std::string after;
        bool disturbs_outer = false;
        for (const std::string& name : macros_changed_by(text)) {
            disturbs_outer = disturbs_outer || is_outer(name);
            if (is_outer(name)) continue;
            before += save_macro(name);
            after += restore_macro(name, of_prelude_[name]);
        }
        if (depth_ > 0) return before + text + after; // half of a conditional cannot be repeated

        const bool hides = whose == author::library && mentions_outer(text);
        if (hides) before += hide_outer();
        if (hides || disturbs_outer) after += hide_outer() + restore_options() + header_directives_;
        return before + text + after;
    }

    /// Gives the outer names the meanings that they have after the prelude.
    std::string hide_outer() {
        std::string text;
        for (const std::string& name : of_header_)
            text += restore_macro(name, of_prelude_[name]) + save_macro(name);
        for (const auto& [name, definition] : of_options_)
            text += formatted("#undef {}\n{}", name, of_prelude_[name]);
        hidden_ = of_header_;
        return text;
    }

    /// The prelude, out of the options' reach, and what saves the meanings that the scopes restore.
    std::string opening() const {
        std::string before;
        std::string after;
        const auto used = scan_identifiers(of_options_.empty() ? "" : prelude_).used;
        for (const auto& [name, definition] : of_options_) {
            before += save_macro(name);
            if (!used.contains(name)) continue;
            before += formatted("#undef {}\n", name);
            after += restore_macro(name, definition) + save_macro(name);
        }
        for (const std::string& name : hidden_)
            after += save_macro(name);
        return formatted("{}{}{}", before, prelude_, after);
    }

private:
    bool is_outer(const std::string& name) const {
        return of_header_.contains(name) || of_options_.contains(name);
    }

    bool mentions_outer(std::string_view text) const {
        return !(of_header_.empty() && of_options_.empty()) &&
               std::ranges::any_of(scan_identifiers(text).used,
                                   [&](const std::string& name) { return is_outer(name); });
    }

    std::string restore_options() const {
        std::string text;
        for (const auto& [name, definition] : of_options_)
            text += restore_macro(name, definition) + save_macro(name);
        return text;
    }

    std::string_view prelude_;
    std::map<std::string, std::string> of_prelude_; ///< each name's definition
    std::map<std::string, std::string> of_options_; ///< likewise
    std::set<std::string> of_header_;
    std::set<std::string> hidden_; ///< those of the header that some scope has taken away
    std::string header_directives_;
    int depth_ = 0; ///< of the conditionals that are open
    bool has_include_ = false;
};

} // namespace

std::string macro_scope(author whose, std::string_view text) {
    return formatted("{}{}{}", whose == author::library ? our_scope : users_scope, text, scope_end);
}

std::string enforce_macro_scopes(std::string_view program, std::string_view options) {
    const std::size_t header = program.find(header_mark);
    if (header == std::string_view::npos && program.find(scope_end) == std::string_view::npos)
        return std::string(program);
    const std::string_view prelude = program.substr(0, header == std::string_view::npos ? 0 : header);
    macro_keeper macros(prelude, options);

    struct open_scope {
        author whose;
        std::size_t begin;
    };
    std::vector<open_scope> open;
    std::string text;
    std::size_t unread = 0; // where the outer text that has not been read begins
    for (const std::string_view bare_line : lines_of(program.substr(prelude.size()))) {
        const std::string line = formatted("{}\n", bare_line);
        if (line == our_scope || line == users_scope) {
            if (open.empty()) macros.read_outer(std::string_view(text).substr(unread));
            open.push_back({line == our_scope ? author::library : author::user, text.size()});
        } else if (line == last_macro_scope) {
            macros.read_outer(std::string_view(text).substr(unread));
            text += macros.hide_outer();
        } else if (line == scope_end && !open.empty()) {
            const auto [whose, begin] = open.back();
            text.replace(begin, std::string::npos, macros.enclose(whose, text.substr(begin)));
            open.pop_back();
            unread = text.size();
        } else {
            text += line;
        }
    }
    return macros.opening() + text;
}

} // namespace vex::detail
