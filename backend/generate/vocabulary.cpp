#include "generate/vocabulary.hpp"

#include "base/text.hpp"
#include "generate/device_text.hpp"
#include "generate/prelude.hpp"

#include <vexil/backend/source_generator.hpp>
#include <vexil/compiled/describe/complex_info.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <array>
#include <iterator>

namespace vex::detail {
namespace {

/// Those of C and OpenCL C that C++ also has, and vector types.
bool is_device_type_name(std::string_view name) {
    constexpr std::array scalars{"bool", "char",      "double",   "float",  "half",   "int",
                                 "long", "ptrdiff_t", "short",    "signed", "size_t", "uchar",
                                 "uint", "ulong",     "unsigned", "ushort", "void"};
    return std::ranges::count(scalars, name) > 0 || parse_vector_name(name).count > 0;
}

/// The last name in a type's spelling, and what it stands for: `real` in `const vex::global_ptr<ns::real>&`.
/// The type is null if that is not known.
function_info::type_alias alias_in(std::string_view spelled, const type_ref& whole) {
    const std::vector<std::string_view> tokens = tokens_of(spelled);
    const auto has = [&](std::string_view token) { return std::ranges::count(tokens, token) > 0; };
    const auto name = std::find_if(tokens.rbegin(), tokens.rend(), [](std::string_view token) {
        return is_identifier(token) && token != "const" && token != "volatile";
    });
    if (name == tokens.rend() || has("(")) return {};
    if (!has("<")) return {std::string(*name), has("*") ? whole->pointee : whole};

    const bool is_argument =
        std::ranges::count(tokens, "<") == 1 && std::find(name, tokens.rend(), ">") == tokens.rend();
    if (!is_argument || has("*") || has(",")) return {};
    return {std::string(*name), whole->pointee   ? whole->pointee
                                : has("complex") ? whole->component
                                                 : nullptr};
}

/// Whether the body has the name, and never calls it.
bool may_name_type(const std::vector<std::string_view>& body, std::string_view name) {
    const std::array<std::string_view, 2> call{name, "("};
    return std::ranges::count(body, name) > 0 && std::ranges::search(body, call).empty();
}

} // namespace

std::string vocabulary::converted(const std::string& value, const type_info& from, const type_info& to,
                                  conversion kind) {
    if (from.kind == type_kind::narrow_real && from.id != to.id)
        return converted(formatted("{}_to_float({})", from.name, value), *type_of<float>(), to, kind);
    if (to.kind == type_kind::narrow_real && from.id != to.id)
        return formatted("{}_from_float({}({}))", to.name,
                         from.id == type_of<double>()->id ? "vex_odd_float" : "(float)", value);

    const bool is_ours = to.component && from.kind != type_kind::opaque;
    if (!is_ours) {
        if (kind == conversion::implicit || !to.fields.empty()) return value;
        return formatted("(({}){})", type(to), value);
    }
    if (from.id == to.id) return value;
    if (to.is_complex()) return formatted("{}({})", function(make_complex_conversion(from, to)), value);
    if (from.kind == type_kind::lanes) return formatted("convert_{}({})", to.name, value);
    return formatted("(({})(({}){}))", to.name, to.component->name, value);
}

std::string body_vocabulary::function(const function_ref& described) {
    const auto known = std::ranges::find_if(functions_, [&](const function_info::dependency& each) {
        return each.function->id == described->id;
    });
    if (known != functions_.end()) return known->alias;

    const std::string& name = described->name;
    const bool is_free = described->written_by == author::user && !is_builtin_name(name) &&
                         std::ranges::count(functions_, name, &function_info::dependency::alias) == 0;
    functions_.push_back({is_free ? name : formatted("vex_{}{}", name, functions_.size()), described});
    return functions_.back().alias;
}

std::string body_vocabulary::type(const type_info& described) {
    if (described.pointee) return formatted("{}{}*", described.name, type(*described.pointee));
    if (described.fields.empty()) return described.name;
    const auto known = std::ranges::find_if(
        types_, [&](const function_info::type_alias& each) { return each.type->id == described.id; });
    if (known != types_.end()) return known->name;
    types_.push_back(
        {formatted("vex_{}{}", described.name, types_.size()), std::make_shared<type_info>(described)});
    return types_.back().name;
}

void body_vocabulary::define_for(function_info& description) const {
    const std::set<std::string> used = scan_identifiers(description.body).used;
    std::ranges::copy_if(functions_, std::back_inserter(description.dependencies),
                         [&](const function_info::dependency& each) { return used.contains(each.alias); });
    std::ranges::copy_if(types_, std::back_inserter(description.types),
                         [&](const function_info::type_alias& each) { return used.contains(each.name); });
    description.is_generated = true;
}

function_info with_signature_aliases(function_info description, const std::vector<std::string>& spellings) {
    const std::vector<std::string_view> body = tokens_of(description.body);
    for (std::size_t n = 0; n < spellings.size(); ++n) {
        auto [name, type] =
            alias_in(spellings[n], n == 0 ? description.result : description.parameters[n - 1].type);
        if (!type || name == type->name || is_device_type_name(name) || !may_name_type(body, name)) continue;
        if (std::ranges::count(description.parameters, name, &function_info::parameter::name) == 0 &&
            std::ranges::count(description.types, name, &function_info::type_alias::name) == 0)
            description.types.push_back({std::move(name), std::move(type)});
    }
    return description;
}

} // namespace vex::detail
