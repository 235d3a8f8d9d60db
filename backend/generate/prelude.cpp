// A file of definitions on demand is a list of parts. Each begins with lines `//: NAME NAME...`, and goes
// into a program that uses one of those names, or that has a part which does. A part in which the word
// EACH_NAME stands is repeated for each name that is used. Parts may use only those before them.
#include "generate/prelude.hpp"

#include "base/text.hpp"
#include "generate/cpp_vectors.hpp"
#include "generate/device_text.hpp"
#include "generate/dialects.hpp"
#include "generate/kernel_files.hpp"
#include "generate/macro_scopes.hpp"

#include <vexil/compiled/base/lifetimes.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <span>
#include <vector>

namespace vex::detail {
namespace {

constexpr std::string_view demand_mark = "// Definitions on demand go here.\n";
constexpr std::string_view each_name = "EACH_NAME";

struct prelude_part {
    std::string_view path;
    std::size_t line;
    std::vector<std::string> names{};
    std::string text{};
};

using prelude_parts = std::vector<prelude_part>;

prelude_parts read_parts(std::span<const std::string_view> paths) {
    prelude_parts parts;
    for (const std::string_view path : paths) {
        std::size_t number = 0;
        const std::size_t earlier = parts.size();
        for (const std::string_view line : lines_of(kernel_file_at(path).text)) {
            ++number;
            if (line.starts_with("//:")) {
                if (parts.size() == earlier || !parts.back().text.empty()) parts.push_back({path, 0});
                parts.back().line = number + 1;
                for (const std::string_view name : tokens_of(line.substr(3)))
                    parts.back().names.emplace_back(name);
            } else if (parts.size() > earlier) {
                parts.back().text += formatted("{}\n", line);
            }
        }
    }
    return parts;
}

struct prelude_library {
    prelude_library() {
        for (const dialect_row& row : dialects())
            of_dialect.emplace(row.name, read_parts(row.on_demand));
    }

    std::map<std::string_view, prelude_parts> of_dialect;
    prelude_parts lanewise = read_parts(std::to_array<std::string_view>({"dialect/cpp_lanewise.cl"}));
};

const prelude_library& on_demand() {
    static const immortal<prelude_library> library{prelude_library()};
    return *library;
}

std::string with_name(std::string text, const std::string& name) {
    for (std::size_t at = text.find(each_name); at != std::string::npos; at = text.find(each_name, at))
        text.replace(at, each_name.size(), name);
    return text;
}

/// Adds to `wanted` the names that the chosen parts use.
std::string write_parts(const prelude_parts& parts, std::set<std::string>& wanted) {
    std::string text;
    for (const prelude_part& part : parts | std::views::reverse) {
        std::string written;
        for (const std::string& name : part.names)
            if (wanted.contains(name) && (written.empty() || part.text.find(each_name) != std::string::npos))
                written += with_name(part.text, name);
        if (written.empty()) continue;
        wanted.merge(scan_identifiers(written).used);
        text = formatted("{}{}{}{}", line_marker(1, part.path), line_marker(part.line, part.path), written,
                         text);
    }
    return text;
}

std::set<std::string> provided_by(const prelude_parts& parts, std::string_view path,
                                  const std::set<std::string>& names) {
    std::set<std::string> provided;
    for (const prelude_part& part : parts)
        for (const std::string& name : part.names)
            if (part.path == path && names.contains(name)) provided.insert(name);
    return provided;
}

std::string with_demanded_parts(const std::string& program, std::string_view library) {
    const std::size_t mark = program.find(demand_mark);
    if (mark == std::string::npos) return program;
    const std::string_view before = std::string_view(program).substr(0, mark);
    const std::string_view after = std::string_view(program).substr(mark);
    const auto row = std::ranges::find_if(dialects(), [&](const dialect_row& each) {
        return before.find(each.prelude) != std::string_view::npos;
    });
    if (row == dialects().end()) return program;

    // Ours can overload the program's functions, but would clash with its templates, types and variables.
    const identifiers found = scan_identifiers(after);
    std::set<std::string> wanted = found.used;
    for (const std::string& name : found.declared)
        if (!found.functions.contains(name)) wanted.erase(name);
    const prelude_parts& parts = on_demand().of_dialect.at(row->name);
    if (!row->maths.empty()) wanted.merge(provided_by(parts, row->maths, scan_identifiers(library).used));

    const bool is_cpp = row->vectors != vector_types::opencl;
    std::string added = is_cpp ? name_cpp_vectors(found, row->vectors) : name_cuda_makers(found);
    const bool has_vectors = is_cpp && !added.empty();
    wanted.merge(scan_identifiers(added).used);
    if (has_vectors) added += write_parts(on_demand().lanewise, wanted);
    added = write_parts(parts, wanted) + added;
    return formatted("{}{}{}", before, added,
                     has_vectors ? with_cpp_literals(after, found) : std::string(after));
}

} // namespace

std::string complete_prelude(const std::string& program, std::string_view options, std::string_view library) {
    return enforce_macro_scopes(with_demanded_parts(program, library).append(library), options);
}

std::string complete_users_source(const std::string& source, dialect language, std::string_view options) {
    if (row_of(language).reads_bare_text || source.find(demand_mark) != std::string::npos)
        return complete_prelude(source, options);
    return complete_prelude(formatted("{}{}{}", prelude(language), line_marker(1, "the source"), source),
                            options);
}

std::string_view after_prelude(std::string_view program) {
    const std::size_t mark = program.find(demand_mark);
    return mark == std::string_view::npos ? program : program.substr(mark);
}

bool is_builtin_name(std::string_view name) {
    const auto provides = [&](const prelude_part& part) { return std::ranges::count(part.names, name) > 0; };
    return std::ranges::any_of(
               on_demand().of_dialect,
               [&](const auto& parts) { return std::ranges::any_of(parts.second, provides); }) ||
           std::ranges::any_of(on_demand().lanewise, provides);
}

} // namespace vex::detail
