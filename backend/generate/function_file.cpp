#include "generate/function_file.hpp"

#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "generate/device_text.hpp"
#include "generate/kernel_files.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>

namespace vex::detail {
namespace {

/// The tokens of a type, and then a name.
using declarator = std::vector<std::string_view>;

using alias_list = std::vector<function_info::type_alias>;

struct written_function {
    std::vector<declarator> signature; ///< of the function, and then of each parameter
    std::string body;

    std::string_view name() const { return signature.front().back(); }
};

void list_functions(std::string_view path, std::vector<written_function>& found) {
    const std::string_view text = kernel_file_at(path).text;
    std::vector<declarator> signature(1);
    std::size_t body = 0;
    int depth = 0;
    for (const std::string_view token : tokens_of(text)) {
        const std::size_t at = token.begin() - text.begin();
        if (token == "{" && depth++ == 0) body = at + 1;
        if (depth > 0) {
            if (token != "}" || --depth > 0) continue;
            if (signature.back().size() < 2) signature.pop_back(); // `()` or `(void)`
            const std::size_t line = std::ranges::count(text.substr(0, body), '\n') + 1;
            found.push_back({signature, line_marker(line, path).append(text, body, at - body)});
            signature = {{}};
        } else if (token.starts_with('"')) {
            list_functions(quoted_part(token), found);
            signature = {{}};
        } else if (token == "(" || token == ",") {
            signature.emplace_back();
        } else if (token == "*" || is_identifier(token)) {
            signature.back().push_back(token);
        }
    }
}

type_ref declared_type(const declarator& tokens, const std::vector<type_ref>& known,
                       const alias_list& aliases) {
    const auto has = [&](std::string_view token) {
        return std::count(tokens.begin(), tokens.end() - 1, token) > 0;
    };
    for (const auto& [name, type] : aliases)
        if (tokens.size() == 2 && has(name)) return type;
    const auto type = std::ranges::find_if(known, [&](const type_ref& each) { return has(each->name); });
    if (type == known.end()) throw error(formatted("the type in `{}` is not listed", join(tokens, " ")));
    if (!has("*")) return *type;
    return make_pointer_type(*type, has("__global") ? address_space::global : address_space::registers,
                             has("const") ? constness::read_only : constness::writable);
}

/// Describes the last of the functions.
function_ref describe_written(std::span<const written_function> functions, const std::vector<type_ref>& types,
                              const std::vector<function_info::dependency>& outside,
                              const alias_list& aliases) {
    const written_function& written = functions.back();
    function_info function{.name = std::string(written.name()),
                           .result = declared_type(written.signature.front(), types, aliases),
                           .parameters = {},
                           .body = written.body,
                           .types = aliases};
    for (const declarator& parameter : std::span(written.signature).subspan(1))
        function.parameters.push_back(
            {declared_type(parameter, types, aliases), std::string(parameter.back())});

    const std::set<std::string> used = scan_identifiers(written.body).used;
    for (const function_info::dependency& each : outside)
        if (used.contains(each.alias)) function.dependencies.push_back(each);
    for (std::size_t i = 0; i + 1 < functions.size(); ++i)
        if (const std::string callee(functions[i].name()); used.contains(callee))
            function.dependencies.push_back(
                {callee, describe_written(functions.first(i + 1), types, outside, aliases)});
    return make_function(std::move(function));
}

template <class... Scalars>
std::vector<type_ref> with_scalars(std::vector<type_ref> types) {
    types.insert(types.end(), {type_of<Scalars>()...});
    return types;
}

} // namespace

function_ref function_in_file(std::string_view path, std::string_view name,
                              const std::vector<type_ref>& structs,
                              const std::vector<function_info::dependency>& outside,
                              const alias_list& aliases) {
    hasher given;
    for (const type_ref& type : structs)
        given.add(type->id);
    for (const auto& [alias, function] : outside)
        given.add(alias).add(function->id);
    for (const auto& [alias, type] : aliases)
        given.add(alias).add(type->id);

    const auto describe = [&] {
        std::vector<written_function> functions;
        list_functions(path, functions);
        const auto found = std::ranges::find(functions, name, &written_function::name);
        if (found == functions.end()) throw error(formatted("{} has no function {}", path, name));
        const auto types =
            with_scalars<void, bool, float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                         std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(structs);
        return describe_written({functions.begin(), found + 1}, types, outside, aliases);
    };
    return memoised(describe, path, name, given.finish());
}

} // namespace vex::detail
