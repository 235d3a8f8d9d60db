#include "generate/cpp_vectors.hpp"

#include "base/text.hpp"

#include <vexil/compiled/describe/type_info.hpp>

#include <algorithm>
#include <array>

namespace vex::detail {
namespace {

/// A program may define for itself the widths that CUDA lacks.
std::set<std::string> vector_names_in(const identifiers& program) {
    std::set<std::string> names;
    for (std::string_view name : program.used) {
        for (const std::string_view prefix : {"make_", "convert_", "as_"})
            if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
        const std::size_t count = parse_vector_name(name).count;
        if (count == 0) continue;
        const std::string type(name);
        if (count <= 4 || !(program.declared.contains(type) || program.macros.contains(type)))
            names.insert(type);
    }
    return names;
}

/// CUDA's headers, textures, surfaces and cache hints take no vector types but CUDA's.
bool needs_cudas_own_vectors(const identifiers& program) {
    constexpr std::array prefixes{"tex1D",  "tex2D",  "tex3D", "texCubemap", "surf1D",
                                  "surf2D", "surf3D", "__ld",  "__st"};
    return program.used.contains("include") ||
           std::ranges::any_of(program.used, [&](const std::string& name) {
               return std::ranges::any_of(prefixes,
                                          [&](const char* prefix) { return name.starts_with(prefix); });
           });
}

} // namespace

std::string name_cpp_vectors(const identifiers& program, vector_types own) {
    const bool prefers_own = needs_cudas_own_vectors(program);
    std::string kept;
    std::string replaced;
    std::string conversions;
    for (const std::string& name : vector_names_in(program)) {
        const auto [lane, lane_size, count] = parse_vector_name(name);
        const std::string arguments = formatted("({}, {}, {})\n", name, lane, count);

        // CUDA aligns no vector beyond 16 bytes, and the host does.
        if (own == vector_types::cuda &&
            (count == 3 || (prefers_own && count <= 4 && count * lane_size <= 16)))
            kept += "VEX_KEEP_VECTOR" + arguments;
        else
            replaced +=
                formatted("VEX_REPLACE_VECTOR{}#define {} vex_vector_{}\n#define make_{} vex_make_{}\n",
                          arguments, name, name, name, name);
        conversions += formatted("VEX_VECTOR_CONVERSIONS({})\n", name);
    }
    return conversions.empty()
               ? ""
               : formatted("{}{}{}{}", line_marker(1, "vector types"), kept, replaced, conversions);
}

std::string name_cuda_makers(const identifiers& program) {
    std::string text;
    for (const std::string& type : vector_names_in(program)) {
        const std::string maker = "make_" + type;
        if (program.used.contains(maker) && !program.declared.contains(maker) &&
            !program.macros.contains(maker))
            text += formatted("#define {} ({})\n", maker, type);
    }
    return text;
}

std::string with_cpp_literals(std::string_view text, const identifiers& program) {
    std::set<std::string> types = vector_names_in(program);
    const auto is_type = [&](std::string_view token) { return types.contains(std::string(token)); };
    const std::vector<std::string_view> tokens = tokens_of(text);

    std::string result;
    std::size_t copied = 0;
    const auto place_of = [&](std::string_view token) {
        return static_cast<std::size_t>(token.data() - text.data());
    };
    for (std::size_t i = 1; i + 3 < tokens.size(); ++i) {
        if (tokens[i] == "typedef" && is_type(tokens[i + 1])) types.emplace(tokens[i + 2]);
        if (tokens[i] == "define" && is_type(tokens[i + 2]) && tokens[i + 3] == "\n")
            types.emplace(tokens[i + 1]);
        if (tokens[i] != "(" || tokens[i + 2] != ")" || tokens[i + 3] != "(" || !is_type(tokens[i + 1]))
            continue;

        const std::string_view previous = tokens[i - 1];
        const bool is_macro_call = is_identifier(previous) && previous != "return" &&
                                   place_of(previous) + previous.size() == place_of(tokens[i]);
        if (is_macro_call) continue;
        result +=
            formatted("{} vex_literal<{}>", text.substr(copied, place_of(tokens[i]) - copied), tokens[i + 1]);
        copied = place_of(tokens[i + 2]) + 1;
    }
    return formatted("{}{}", result, text.substr(copied));
}

} // namespace vex::detail
