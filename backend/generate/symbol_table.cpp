#include "generate/symbol_table.hpp"

#include "core/arithmetic.hpp"
#include "core/concat.hpp"
#include "generate/device_text.hpp"
#include "generate/prelude.hpp"

#include <vexil/backend/source_generator.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// An alias may hide a built-in that the compiler defines as a macro, so the old meaning is saved. NVRTC
/// ignores the pragmas, so the alias is also undefined.
std::string with_aliases(const std::map<std::string, std::string>& names, const std::string& text) {
    std::string before;
    std::string after;
    for (const auto& [name, meaning] : names) {
        before += concat("#pragma push_macro(\"", name, "\")\n#undef ", name, "\n#define ", name, " ",
                         meaning, "\n");
        after += concat("#undef ", name, "\n#pragma pop_macro(\"", name, "\")\n");
    }
    return concat(before, text, after);
}

/// A variable whose address is passed on stays in registers only if the call is inlined.
const char* qualifiers_of(const function_info& function, dialect language) {
    const bool is_inlined =
        std::ranges::any_of(function.parameters, [](const function_info::parameter& each) {
            return each.type->pointee && !each.type->name.starts_with("__");
        });
    if (language == dialect::cuda) return is_inlined ? "__device__ __forceinline__ " : "__device__ ";
    return is_inlined ? "__attribute__((always_inline)) " : "";
}

} // namespace

std::string symbol_table::spell(const type_info& type) {
    if (type.pointee) return concat(type.name, spell(*type.pointee), "*");
    if (type.fields.empty()) return type.name;
    if (const auto known = symbols_.find(type.id.hex()); known != symbols_.end()) return known->second;
    return symbols_[type.id.hex()] = define_struct(type);
}

// Padding is written only where alignment would not put it, so that `{1, 2}` initialises the listed members.
std::string symbol_table::define_struct(const type_info& type) {
    std::string members;
    std::size_t end = 0;
    std::size_t alignment = 1;
    const auto pad_to = [&](std::size_t offset, std::size_t natural_alignment) {
        if (round_up(end, natural_alignment) != offset)
            members += concat("    uchar padding_", end, "[", offset - end, "];\n");
    };
    for (const field_info& field : type.fields) {
        pad_to(field.offset, field.type->alignment);
        members += concat("    ", spell(*field.type), " ", field.name);
        for (const std::size_t extent : field.extents)
            members += concat("[", extent, "]");
        members += ";\n";
        end = field.offset + field.count() * field.type->size;
        alignment = std::max(alignment, field.type->alignment);
    }
    pad_to(type.size, alignment);

    const int namesakes = ++struct_names_[type.name];
    std::string symbol =
        namesakes == 1 && !is_builtin_name(type.name) ? type.name : concat(type.name, "_", namesakes);
    const std::string attribute =
        alignment < type.alignment ? concat("__attribute__((aligned(", type.alignment, "))) ") : "";
    definitions_ += concat(line_marker(1, "struct " + type.name), "typedef struct ", attribute, symbol,
                           " {\n", members, "} ", symbol, ";\n", "typedef char ", symbol,
                           "_has_its_host_size[sizeof(", symbol, ") == ", type.size, " ? 1 : -1];\n");
    return symbol;
}

void symbol_table::alias_structs(const type_info& type, aliases& names) {
    if (type.pointee) alias_structs(*type.pointee, names);
    if (type.kind == type_kind::record) names.emplace(type.name, spell(type));
    for (const field_info& field : type.fields)
        alias_structs(*field.type, names);
}

// A body may also call what its dependencies call; the nearer meaning of a name wins.
void symbol_table::alias_dependencies(const function_info& function, aliases& names, std::string& text) {
    for (const auto& [alias, dependency] : function.dependencies)
        names.emplace(alias, define(*dependency, text));
    for (const auto& dependency : function.dependencies)
        alias_dependencies(*dependency.function, names, text);
}

std::string symbol_table::define(const function_info& function, std::string& text) {
    if (const auto known = symbols_.find(function.id.hex()); known != symbols_.end()) return known->second;
    const std::string symbol = concat(function.name, "_fn", ++functions_);
    define_as(function, symbol, text);
    return symbols_[function.id.hex()] = symbol;
}

void symbol_table::define_as(const function_info& function, const std::string& symbol, std::string& text) {
    if (!written_.insert(function.id.hex() + symbol).second) return;
    text += function.write != nullptr ? let_it_write(function, symbol) : write_from_body(function, symbol);
    text += line_marker(1, "after " + symbol);
}

std::string symbol_table::write_from_body(const function_info& function, const std::string& symbol) {
    std::string text;
    aliases names;
    alias_dependencies(function, names, text);
    alias_structs(*function.result, names);
    std::vector<std::string> parameters;
    for (const auto& [type, name] : function.parameters) {
        alias_structs(*type, names);
        parameters.push_back(concat(spell(*type), " ", name));
    }
    std::erase_if(names, [](const auto& alias) { return alias.first == alias.second; });
    for (const auto& parameter : function.parameters)
        names.erase(parameter.name);

    text += "\n";
    if (!function.preamble.empty() && written_.insert(function.preamble).second)
        text += concat(line_marker(1, "preamble of " + function.name), function.preamble, "\n");
    text += concat(qualifiers_of(function, language_), spell(*function.result), " ", symbol, "(",
                   join(parameters, ", "), ") {\n");
    return text + with_aliases(names, concat(line_marker(1, "function " + function.name), "    ",
                                             function.body, "\n}\n"));
}

std::string symbol_table::let_it_write(const function_info& function, const std::string& symbol) {
    // Its text may name the structs of its signature without declaring them.
    spell(*function.result);
    for (const auto& parameter : function.parameters)
        spell(*parameter.type);

    backend::source_generator source(language_, shared_from_this());
    function.write(source, symbol);
    const std::string text = concat(line_marker(1, "function " + function.name), source.text_.str(), "\n");
    const bool keeps_own_name = text.find(symbol) == std::string::npos;
    return "\n" + (keeps_own_name ? with_aliases({{function.name, symbol}}, text) : text);
}

} // namespace vex::detail
