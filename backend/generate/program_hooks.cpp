#include "generate/program_hooks.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <numeric>

namespace vex::detail {
namespace {

/// It fills the members from the last to the first, since a formula reads only later ones.
std::string binding_function(const std::vector<std::string>& parameters,
                             const std::vector<std::string>& members,
                             const std::vector<std::string>& values) {
    std::string text = "DEVICE operands bind_operands(OPERANDS) {\n    operands io;\n";
    for (std::size_t n = members.size(); n-- > 0;)
        text += formatted("    io.{} = {};\n", members[n], values[n]);
    std::vector<std::string> arguments;
    arguments.reserve(parameters.size());
    for (const std::string& parameter : parameters)
        arguments.push_back(parameter.substr(parameter.rfind(' ') + 1));
    return formatted("{}    return io;\n}}\n#define BIND_OPERANDS bind_operands({})\n", text,
                     join(arguments, ", "));
}

} // namespace

std::string program_hooks::type(const type_info& described) {
    if (described.pointee) return formatted("{}{}*", described.name, type(*described.pointee));
    std::string spelled = user_.declare(described);
    if (described.kind != type_kind::record && described.kind != type_kind::opaque) return spelled;

    const auto [alias, is_new] = aliases_.emplace(spelled, formatted("user_type{}", aliases_.size() + 1));
    if (is_new) user_.new_line() << "typedef " << spelled << " " << alias->second << ";";
    if (is_new && described.kind == type_kind::opaque)
        user_.new_line() << "typedef char " << alias->second << "_has_its_host_size[sizeof(" << spelled
                         << ") == " << described.size << " ? 1 : -1];";
    return alias->second;
}

// A pack moves in the widest words that it can. A CPU computes on whole vectors, and its compiler sees that
// only if they are loaded as such.
std::string program_hooks::pack_type(const type_info& item) {
    const std::size_t items = parts_.value_of("PACK");
    const std::size_t widest = parts_.value_of("WORD_BYTES");
    const std::size_t bytes = std::gcd(items * item.size, widest);
    const std::string name = type(item);
    std::string word = formatted("word{}_t", bytes);
    if (item.is_arithmetic() && bytes <= item.size) word = name;
    if (item.is_arithmetic() && calls_in_eights() && widest == 32 && items % 8 == 0) word = name + "8";
    return packs_.emplace(name + "_pack", formatted("DEFINE_PACK({0}_pack, {0}, {1})\n", name, word))
        .first->first;
}

std::string program_hooks::pointer_type(std::size_t slot) {
    const use& used = uses_[slot];
    const bool is_writable = used.is_written || used.leaf->kind == node_kind::pointer;
    return formatted("{} {}{}*", used.is_in_constant_memory ? "__constant" : "GLOBAL",
                     is_writable ? "" : "const ", type(*used.leaf->type));
}

std::string program_hooks::address_of(std::size_t slot) const {
    return formatted("io->arg{}", slot - map_of(slot).follows);
}

std::string program_hooks::mapped(std::size_t slot, const std::string& index) {
    if (map_of(slot).from == coordinates::none) return index;
    const auto define = [&](const std::string& name) { return define_map(name, map_of(slot), slot); };
    return formatted("{}(io, {})", helper(formatted("map {}", slot), define), index);
}

std::string program_hooks::helper(const std::string& key,
                                  const std::function<std::string(const std::string&)>& define) {
    const auto [entry, is_new] = helper_names_.emplace(key, formatted("helper{}", helper_names_.size()));
    if (is_new) {
        const std::string definition = define(entry->second); // it may add the helpers that it calls
        helpers_ += "\n" + definition;
    }
    return entry->second;
}

// OpenCL cannot pass a struct of buffers, so a kernel takes OPERANDS as flat parameters and packs them with
// `operands io = BIND_OPERANDS`. launch/bound_recipe.cpp passes the arguments in the same order.
std::string program_hooks::declare_operands() {
    std::string members;
    std::vector<std::string> parameters;
    std::vector<std::string> names;
    std::vector<std::string> values;
    bool has_formulas = false;
    const auto add = [&](const std::string& type, const std::string& name) {
        members += formatted("    {} {};\n", type, name);
        parameters.push_back(formatted("{} {}", type, name));
        names.push_back(name);
        values.push_back(name);
    };
    for (std::size_t slot = 0; slot < uses_.size(); ++slot) {
        const expr_node* leaf = uses_[slot].leaf;
        if (leaf == nullptr) continue; // it is a constant, or an earlier slot serves for it
        const std::string name = formatted("arg{}", slot);
        const map_form& map = map_of(slot);
        map.for_each_number([&](map_number number, unsigned axis) {
            add(map.is_narrow ? "int" : "long", name_of(number, axis, slot));
        });
        if (map.follows != 0 || (map.from == coordinates::placed && leaf->kind == node_kind::position))
            continue;
        const bool is_buffer = leaf->kind == node_kind::vector || leaf->kind == node_kind::pointer;
        add(is_buffer ? pointer_type(slot) : type(*leaf->type), name);
        if (parts_.slots()[slot].scalar == recipe::passing::by_address) {
            parameters.back() = formatted("GLOBAL const {}* {}", type(*leaf->type), name);
            values.back() = "*" + name;
        } else if (parts_.slots()[slot].scalar == recipe::passing::by_formula) {
            parameters.back() = "float " + name;
            values.back() = formatted("derive_{0}(&io, 0, {0})", name);
            has_formulas = true;
        }
        if (is_buffer && parts_.value_of("TAKES_OFFSETS") != 0) {
            parameters.push_back(formatted("index_t {}_offset", name));
            values.back() = formatted("({0})(({1} char*){2} + {2}_offset)", pointer_type(slot),
                                      uses_[slot].is_in_constant_memory ? "__constant" : "GLOBAL", name);
        }
        // Told so, a GPU moves a complex number with one instruction, and not with one for each part.
        if (leaf->kind == node_kind::vector && leaf->type->is_complex() &&
            parts_.value_of("WORD_BYTES") >= 16)
            values.back() =
                formatted("({})ALIGNED_TO({}, {})", pointer_type(slot), leaf->type->size, values.back());
        if (leaf->kind == node_kind::pointer && parts_.checks_indices()) add("index_t", name + "_size");
    }
    if (parts_.checks_indices()) add("GLOBAL index_t*", "bad_index");
    for (const recipe::ingredient& part : parts_.ingredients())
        if (part.what == recipe::role::variable)
            members += formatted("    {} {}[{}];\n", type(*part.type), part.name, part.number);
    if (has_formulas) binding_ = binding_function(parameters, names, values);
    return formatted("\ntypedef struct {{\n{}}} operands;\n#define OPERANDS {}\n{}", members,
                     join(parameters, ", "),
                     has_formulas ? "" : formatted("#define BIND_OPERANDS {{{}}}\n", join(values, ", ")));
}

std::string program_hooks::define_prefetch() {
    std::string text = "\nDEVICE void prefetch_inputs(const operands* io, index_t i, uint count) {\n";
    for (std::size_t slot = 0; slot < uses_.size(); ++slot)
        if (uses_[slot].is_swept)
            text += formatted("    prefetch_bytes(io->arg{} + {}, count * {});\n", slot, mapped(slot, "i"),
                              uses_[slot].leaf->type->size);
    return text + "}\n";
}

std::string program_hooks::declarations() {
    std::string text = declare_operands();
    for (const auto& [name, definition] : packs_)
        text += definition;
    const std::string prefetch = define_prefetch();
    if (parts_.checks_indices()) text += includer(file_variant::portable).include("thread/index_check.cl");
    const auto has_map = [](const recipe::slot& each) { return each.map.from != coordinates::none; };
    if (std::ranges::any_of(parts_.slots(), has_map))
        text += includer(file_variant::portable).include("thread/coordinates.cl");
    return text + helpers_ + prefetch;
}

} // namespace vex::detail
