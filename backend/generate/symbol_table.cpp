#include "generate/symbol_table.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "generate/device_text.hpp"
#include "generate/dialects.hpp"
#include "generate/macro_scopes.hpp"
#include "generate/prelude.hpp"

#include <vexil/backend/source_generator.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace vex::detail {
namespace {

std::string with_aliases(const std::map<std::string, std::string>& names, const std::string& text) {
    std::string before;
    std::string after;
    for (const auto& [name, definition] : names) {
        before += formatted("#undef {0}\n#define {0}{1}{2}\n", name, definition.starts_with('(') ? "" : " ",
                            definition);
        after += formatted("#undef {}\n", name);
    }
    return formatted("{}{}{}", before, text, after);
}

/// What an alias of the function stands for: its symbol, or a macro's parameters and a call.
std::string call_of(const function_info& function, const std::string& symbol) {
    if (!function.widens_with_zeros) return symbol;
    std::vector<std::string> names;
    std::vector<std::string> arguments;
    for (const auto& [type, name] : function.parameters) {
        names.push_back(name);
        arguments.push_back(formatted("(ulong)({0}) & (sizeof({0}) > 4 ? ~0ul : ~0u)", name));
    }
    return formatted("({}) {}({})", join(names, ", "), symbol, join(arguments, ", "));
}

/// A member that fills the bytes from `begin` to `end`, in the widest words that a struct so aligned allows.
std::string filler(std::size_t begin, std::size_t end, std::size_t alignment) {
    const std::size_t word = std::size_t{1} << std::countr_zero(begin | end | alignment | 8);
    return formatted("{} padding_{}[{}];", make_scalar_type(type_kind::unsigned_integer, word)->name, begin,
                     (end - begin) / word);
}

/// Whether an initialiser's braces keep their meaning if the field is put first in a union. They do unless
/// they may start with braces of their own.
bool initialises_through_union(const field_info& field) {
    const type_info& type = *field.type;
    if (!field.extents.empty()) return field.extents.size() == 1 && type.is_arithmetic();
    if (type.fields.empty()) return type.is_arithmetic();
    const field_info& first = type.fields.front();
    return first.offset == 0 && first.extents.empty() && first.type->is_arithmetic();
}

std::string marker_of(const function_info& function) {
    return line_marker(1, "function " + function.name, function.declared_at);
}

/// OpenCL C has no atomics on reals, so a function that has their address calls those of atomic_loops.cl. The
/// names are changed in the text, since a driver's own may be macros.
std::string body_with_real_atomics(const function_info& function,
                                   const std::map<std::string, std::string>& taken) {
    constexpr std::array<std::string_view, 4> atomics{"atomic_add", "atomic_sub", "atomic_min", "atomic_max"};
    const auto points_to_reals = [](const function_info::parameter& each) {
        return each.type->pointee && has_member(each.type->pointee, type_kind::real);
    };
    std::string body = function.body;
    if (std::ranges::none_of(function.parameters, points_to_reals)) return body;
    for (const std::string_view token : tokens_of(function.body))
        if (std::ranges::count(atomics, token) > 0 && !taken.contains(std::string(token)))
            body.insert(body.size() - static_cast<std::size_t>(function.body.data() + function.body.size() -
                                                               token.data()),
                        "vex_");
    return body;
}

/// A variable whose address is passed on stays in registers only if the call is inlined.
std::string_view qualifiers_of(const function_info& function, dialect language) {
    const bool is_inlined =
        std::ranges::any_of(function.parameters, [](const function_info::parameter& each) {
            return each.type->pointee && !each.type->name.starts_with("__");
        });
    return is_inlined ? row_of(language).inlined_function : row_of(language).function;
}

} // namespace

std::string symbol_table::spell(const type_info& type) {
    if (type.pointee) return formatted("{}{}*", type.name, spell(*type.pointee));
    if (type.fields.empty()) return type.name;
    if (const auto known = symbols_.find(type.id.hex()); known != symbols_.end()) return known->second;
    return symbols_[type.id.hex()] = define_struct(type);
}

// Compilers copy only members, so a gap where the host may have one is filled. A filler of its own would take
// a value from `{1, 2}`, so it shares a union with the member before it. Only at the end of the struct can it
// stand alone, where it becomes zero, as on the host.
std::string symbol_table::define_struct(const type_info& type) {
    std::size_t alignment = 1;
    for (const field_info& field : type.fields)
        alignment = std::max(alignment, field.type->alignment);

    std::string members;
    if (const std::size_t front = type.fields.front().offset; front > 0)
        members += formatted("    {}\n", filler(0, front, type.alignment));
    bool needs_aligning = alignment < type.alignment;
    for (auto field = type.fields.begin(); field != type.fields.end(); ++field) {
        std::string member = formatted("{} {}", spell(*field->type), field->name);
        for (const std::size_t extent : field->extents)
            member += formatted("[{}]", extent);
        member += ';';

        const bool is_last = field + 1 == type.fields.end();
        const std::size_t next = is_last ? type.size : field[1].offset;
        const bool looks_like_padding =
            round_up(field->end(), is_last ? alignment : field[1].type->alignment) == next;
        const bool can_fill = is_last || initialises_through_union(*field);
        const bool stays_padding = looks_like_padding && type.listed == members_listed::all &&
                                   !(row_of(language_).fills_padding && can_fill);
        if (next == field->end() || stays_padding) {
            members += formatted("    {}\n", member);
        } else if (is_last && !(looks_like_padding && initialises_through_union(*field))) {
            members += formatted("    {}\n    {}\n", member, filler(field->end(), next, type.alignment));
        } else {
            const bool is_uneven = next % field->type->alignment != 0;
            needs_aligning = needs_aligning || is_uneven;
            members += formatted("    union {}{{ {} {} }};\n", is_uneven ? "__attribute__((packed)) " : "",
                                 member, filler(field->offset, next, type.alignment));
        }
    }

    const int namesakes = ++struct_names_[type.name];
    std::string symbol =
        namesakes == 1 && !is_builtin_name(type.name) ? type.name : formatted("{}_{}", type.name, namesakes);
    const std::string attribute =
        needs_aligning ? formatted("__attribute__((aligned({}))) ", type.alignment) : "";
    const std::string definition = formatted(
        "{}typedef struct {}{} {{\n{}}} {};\ntypedef char {}_has_its_host_size[sizeof({}) == {} ? 1 : -1];\n",
        line_marker(1, "struct " + type.name), attribute, symbol, members, symbol, symbol, symbol, type.size);
    definitions_ += macro_scope(author::library, definition);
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
        names.emplace(alias, call_of(*dependency, define(*dependency, text)));
    if (function.is_generated) return;
    for (const auto& dependency : function.dependencies)
        alias_dependencies(*dependency.function, names, text);
}

std::string symbol_table::define(const function_info& function, std::string& text) {
    if (const auto known = symbols_.find(function.id.hex()); known != symbols_.end()) return known->second;
    const std::string symbol = formatted("{}_fn{}", function.name, ++functions_);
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
    if (!function.is_generated) alias_structs(*function.result, names);
    std::vector<std::string> parameters;
    for (const auto& [type, name] : function.parameters) {
        if (!function.is_generated) alias_structs(*type, names);
        parameters.push_back(formatted("{} {}", spell(*type), name));
    }
    std::erase_if(names, [](const auto& alias) { return alias.first == alias.second; });
    for (const auto& parameter : function.parameters)
        names.erase(parameter.name);

    // Functions that share a preamble share its definitions, but each needs its macros anew.
    std::string definition;
    if (written_.insert(function.preamble).second && !function.preamble.empty())
        definition = formatted("{}{}\n", line_marker(1, "preamble of " + function.name), function.preamble);
    else
        for (const directive& each : directives_of(function.preamble))
            if (each.keyword != "include") definition += each.text;
    definition += formatted("{}{} {}({}) {{\n", qualifiers_of(function, language_), spell(*function.result),
                            symbol, join(parameters, ", "));

    // The body gets a block of its own, so that it may declare those names again.
    for (const auto& [name, type] : function.types)
        definition += formatted("#ifndef {0}\ntypedef {1} {0};\n#endif\n", name, spell(*type));
    const bool is_nested = !function.types.empty();
    definition +=
        with_aliases(names, formatted("{}{}    {}\n{}}}\n", is_nested ? "{\n" : "", marker_of(function),
                                      body_with_real_atomics(function, names), is_nested ? "}" : ""));
    return formatted("{}\n{}", text, macro_scope(function.written_by, definition));
}

std::string symbol_table::let_it_write(const function_info& function, const std::string& symbol) {
    // Its text may name the structs of its signature without declaring them.
    spell(*function.result);
    for (const auto& parameter : function.parameters)
        spell(*parameter.type);

    backend::source_generator source(language_, shared_from_this());
    function.write(source, symbol);
    const std::string text = formatted("{}{}\n", marker_of(function), source.text_.str());
    const bool keeps_own_name = text.find(symbol) == std::string::npos;
    return formatted("\n{}",
                     macro_scope(function.written_by,
                                 keeps_own_name ? with_aliases({{function.name, symbol}}, text) : text));
}

} // namespace vex::detail
