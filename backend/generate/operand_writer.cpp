#include "generate/operand_writer.hpp"

#include "core/concat.hpp"

#include <numeric>
#include <set>

namespace vex::detail {
namespace {

const char* space_of(const slot& place) {
    return place.role == slot_role::constant ? "__constant " : "GLOBAL ";
}

std::string operand_type(const slot& place, user_names& names) {
    std::string item = names.type(*place.type);
    if (!place.takes_buffer()) return item;
    const bool is_users_pointer =
        place.leaf == node_kind::pointer && place.role != slot_role::halo && place.role != slot_role::table;
    return concat(space_of(place), place.addressed || is_users_pointer ? "" : "const ", item, "*");
}

std::string declare_parameters(const recipe& parts, std::span<const slot> slots, user_names& names) {
    std::string members;
    std::vector<std::string> parameters;
    std::vector<std::string> values;
    for (const slot& place : slots) {
        const std::string type = operand_type(place, names);
        const std::string name = concat("arg", values.size());
        members += concat("    ", type, " ", name, ";\n");
        if (place.repeats > 0) {
            values.push_back(values[values.size() - place.repeats]);
            continue;
        }
        parameters.push_back(concat(type, " ", name));
        values.push_back(name);
        if (place.takes_buffer() && parts.value_of("TAKES_OFFSETS") != 0) {
            parameters.push_back(concat("index_t ", name, "_offset"));
            values.back() =
                concat("(", type, ")((", space_of(place), "char*)", name, " + ", name, "_offset)");
        }
    }
    return concat("\ntypedef struct {\n", members, "} operands;\n#define OPERANDS ", join(parameters, ", "),
                  "\n#define BIND_OPERANDS {", join(values, ", "), "}\n");
}

/// The widest word in which a pack of `item`s can move.
std::string pack_word(const recipe& parts, const type_info& item, user_names& names) {
    // A CPU computes on whole vectors, and its compiler sees that only if they are loaded as such.
    const bool in_vectors = parts.value_of("WORD_BYTES") == 32 && parts.value_of("PACK") % 8 == 0;
    if (in_vectors && item.is_arithmetic()) return item.name + "8";

    const std::size_t bytes = std::gcd(parts.value_of("PACK") * item.size, parts.value_of("WORD_BYTES"));
    return item.is_arithmetic() && bytes <= item.size ? names.type(item) : concat("word", bytes, "_t");
}

std::string define_prefetch(std::span<const slot> slots) {
    std::string text = "\nDEVICE void prefetch_inputs(const operands* io, index_t i, uint count) {\n";
    for (std::size_t n = 0; n < slots.size(); ++n) {
        const slot& place = slots[n];
        const bool is_swept = place.role == slot_role::stencil_source && !place.gathered;
        if ((place.is_streamed() || is_swept) && place.repeats == 0)
            text += concat("    prefetch_bytes(io->arg", n, " + i, count * ", place.type->size, ");\n");
    }
    return text + "}\n";
}

} // namespace

std::string pack_type(user_names& names, const type_info& item) {
    return names.type(item) + "_pack";
}

std::string declare_operands(const recipe& parts, std::span<const slot> slots, user_names& names) {
    std::string text = declare_parameters(parts, slots, names);
    std::set<std::string> packed;
    for (const slot& place : slots) {
        if (place.leaf != node_kind::vector) continue;
        const std::string pack = pack_type(names, *place.type);
        if (packed.insert(pack).second)
            text += concat("DEFINE_PACK(", pack, ", ", names.type(*place.type), ", ",
                           pack_word(parts, *place.type, names), ")\n");
    }
    return text + define_prefetch(slots);
}

} // namespace vex::detail
