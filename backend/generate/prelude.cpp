// A file of definitions on demand is a list of parts. Each begins with lines `//: NAME NAME...`, and goes
// into a program that uses one of those names, or that has a part which does. A part in which the word
// EACH_NAME stands is repeated for each name that is used. Parts may use only those before them.
#include "generate/prelude.hpp"

#include "core/concat.hpp"
#include "generate/cuda_vectors.hpp"
#include "generate/device_text.hpp"
#include "generate/kernel_files.hpp"

#include <vexil/detail/immortal.hpp>

#include <algorithm>
#include <ranges>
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

prelude_parts read_parts(std::initializer_list<std::string_view> paths) {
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
                parts.back().text += concat(line, "\n");
            }
        }
    }
    return parts;
}

struct prelude_library {
    prelude_parts opencl = read_parts({"dialect/opencl_atomics.cl", "dialect/atomic_loops.cl"});
    prelude_parts cuda = read_parts({"dialect/cuda_builtins.cl", "dialect/cuda_atomics.cl",
                                     "dialect/atomic_loops.cl", "dialect/cuda_vectors.cl"});
    prelude_parts lanewise = read_parts({"dialect/cuda_lanewise.cl"});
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
        text = concat(line_marker(1, part.path), line_marker(part.line, part.path), written, text);
    }
    return text;
}

/// Hides from `text` the macros that the options define: `-DN=8` must not rename its N. NVRTC has no
/// push_macro.
std::string shielded(std::string text, std::string_view options) {
    const std::set<std::string> used = scan_identifiers(text).used;
    for (const auto& [name, definition] : macros_in_options(options))
        if (used.contains(name)) text = concat("#undef ", name, "\n", text, definition);
    return text;
}

} // namespace

std::string complete_prelude(const std::string& program, std::string_view options) {
    const std::size_t mark = program.find(demand_mark);
    if (mark == std::string::npos) return program;
    const std::string_view before = std::string_view(program).substr(0, mark);
    const std::string_view after = std::string_view(program).substr(mark);

    // Ours can overload the program's functions, but would clash with its templates, types and variables.
    const identifiers found = scan_identifiers(after);
    std::set<std::string> wanted = found.used;
    for (const std::string& name : found.declared)
        if (!found.functions.contains(name)) wanted.erase(name);

    const bool is_cuda = before.find("dialect/cuda_prelude.cl") != std::string_view::npos;
    std::string added = is_cuda ? name_cuda_vectors(found) : name_cuda_makers(found);
    const bool has_vectors = is_cuda && !added.empty();
    wanted.merge(scan_identifiers(added).used);
    if (has_vectors) added += write_parts(on_demand().lanewise, wanted);
    added = write_parts(is_cuda ? on_demand().cuda : on_demand().opencl, wanted) + added;
    return concat(before, shielded(added, options),
                  has_vectors ? with_cuda_literals(after, found) : std::string(after));
}

bool is_builtin_name(std::string_view name) {
    const auto provides = [&](const prelude_part& part) { return std::ranges::count(part.names, name) > 0; };
    return std::ranges::any_of(on_demand().cuda, provides) ||
           std::ranges::any_of(on_demand().lanewise, provides);
}

} // namespace vex::detail
