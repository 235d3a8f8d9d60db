#include "generate/hook_writer.hpp"

#include "core/concat.hpp"
#include "generate/conversion.hpp"
#include "generate/expression_writer.hpp"

#include <numeric>
#include <set>

namespace vex::detail {
namespace {

using ingredient = recipe::ingredient;

/// One value that a hook moves: the whole item, or a member of a tuple.
struct column {
    const expr_node& node;
    std::string member; ///< `.m0`, or nothing
};

std::vector<column> split_columns(const expr_node& node) {
    if (node.kind == node_kind::discard && node.children.empty()) return {};
    if (node.kind != node_kind::tuple) return {{node, ""}};
    std::vector<column> columns;
    columns.reserve(node.children.size());
    for (const expr& child : node.children)
        columns.push_back({*child, concat(".m", columns.size())});
    return columns;
}

class hook_writer {
public:
    hook_writer(const recipe& parts, backend::source_generator& user)
        : parts_(parts), slots_(parts.slots()), names_(user), text_(dialect::opencl) {}

    std::string write() {
        write_operands();
        write_prefetch();
        for (const ingredient& part : parts_.ingredients()) {
            if (part.what == recipe::role::alias)
                line("typedef ", names_.type(*part.type), " ", part.name, ";");
            if (part.what == recipe::role::reader) write_reader(part);
            if (part.what == recipe::role::writer) write_writer(part);
            if (part.what == recipe::role::function) write_function(part);
            if (part.structure) first_slot_ += part.structure->slots.size();
        }
        return text_.str() + "\n";
    }

private:
    template <class... Pieces>
    void line(const Pieces&... pieces) {
        text_.new_line() << concat(pieces...);
    }

    template <class... Pieces>
    void begin_hook(const Pieces&... signature) {
        text_.new_line().open(concat("DEVICE ", signature..., " {"));
    }

    expression_writer writer(item_source source) { return {names_, slots_, first_slot_, source}; }
    std::string pack_type(const type_info* item) { return names_.type(*item) + "_pack"; }

    std::string operand_type(const slot& place) {
        const std::string item = names_.type(*place.type);
        if (!place.takes_buffer()) return item;
        const bool is_written = place.addressed || place.leaf == node_kind::pointer;
        return concat(is_written ? "GLOBAL " : "GLOBAL const ", item, "*");
    }

    void write_operands() {
        std::vector<std::string> parameters;
        std::vector<std::string> values;
        text_.open("typedef struct {");
        for (const slot& place : slots_) {
            const std::string type = operand_type(place);
            const std::string name = concat("arg", values.size());
            line(type, " ", name, ";");
            parameters.push_back(concat(type, " ", name));
            values.push_back(name);
            if (place.takes_buffer() && parts_.value_of("TAKES_OFFSETS") != 0) {
                parameters.push_back(concat("index_t ", name, "_offset"));
                values.back() = concat("(", type, ")((GLOBAL char*)", name, " + ", name, "_offset)");
            }
            values.back() = values[values.size() - 1 - place.repeats];
        }
        text_.close("} operands;");
        line("#define OPERANDS ", join(parameters, ", "));
        line("#define BIND_OPERANDS {", join(values, ", "), "}");

        std::set<std::string> packed;
        for (const slot& place : slots_)
            if (place.leaf == node_kind::vector && packed.insert(pack_type(place.type)).second)
                line("DEFINE_PACK(", pack_type(place.type), ", ", names_.type(*place.type), ", ",
                     pack_word(place.type), ")");
    }

    /// The widest word in which a pack of `item`s can move.
    std::string pack_word(const type_info* item) {
        // A CPU computes on whole vectors, and its compiler sees that only if they are loaded as such.
        const bool in_vectors = parts_.value_of("WORD_BYTES") == 32 && parts_.value_of("PACK") % 8 == 0;
        if (in_vectors && item->is_arithmetic()) return item->name + "8";

        const std::size_t bytes =
            std::gcd(parts_.value_of("PACK") * item->size, parts_.value_of("WORD_BYTES"));
        return item->is_arithmetic() && bytes <= item->size ? names_.type(*item)
                                                            : concat("word", bytes, "_t");
    }

    void write_prefetch() {
        begin_hook("void prefetch_inputs(const operands* io, index_t i, uint count)");
        for (std::size_t n = 0; n < slots_.size(); ++n)
            if (slots_[n].is_streamed() && slots_[n].repeats == 0)
                line("prefetch_bytes(io->arg", n, " + i, count * ", slots_[n].type->size, ");");
        text_.close("}");
    }

    void load_streamed_packs(const expr_node& node) {
        for (std::size_t n = first_slot_; n < first_slot_ + node.slots.size(); ++n) {
            if (!slots_[n].is_streamed()) continue;
            const std::string pack = pack_type(slots_[n].type);
            line("const ", pack, " arg", n, " = read_", pack, "(io->arg", n, " + i);");
        }
    }

    /// The column's value, as it is stored in an `item`.
    std::string read_as(const type_info& item, const std::string& member, const expr_node& node,
                        expression_writer& from) {
        const type_info* stored = &item;
        for (const field_info& field : item.fields)
            if (member == "." + field.name) stored = field.type.get();
        return spell_conversion(names_, {from.write(node), *node.type}, *stored, conversion::implicit);
    }

    void write_reader(const ingredient& part) {
        const std::string type = names_.type(*part.type);
        const std::vector<column> columns = split_columns(*part.structure);

        begin_hook(type, " load_", part.name, "(const operands* io, index_t i)");
        line(type, " item;");
        expression_writer single = writer(item_source::memory);
        for (const auto& [node, member] : columns)
            line("item", member, " = ", read_as(*part.type, member, node, single), ";");
        line("return item;");
        text_.close("}");

        begin_hook("void load_", part.name, "_pack(const operands* io, index_t i, ", type, "* items)");
        load_streamed_packs(*part.structure);
        expression_writer packed = writer(item_source::pack);
        for (const auto& [node, member] : columns)
            line("FOR_EACH_IN_PACK(k) items[k]", member, " = ", read_as(*part.type, member, node, packed),
                 ";");
        text_.close("}");
    }

    void write_writer(const ingredient& part) {
        const std::string type = names_.type(*part.type);
        const std::vector<column> columns = split_columns(*part.structure);

        begin_hook("void store_", part.name, "(const operands* io, index_t i, ", type, " item)");
        expression_writer single = writer(item_source::memory);
        for (const auto& [node, member] : columns)
            line(single.write(node), " = item", member, ";");
        text_.close("}");

        begin_hook("void store_", part.name, "_pack(const operands* io, index_t i, const ", type, "* items)");
        load_streamed_packs(*part.structure);
        expression_writer packed = writer(item_source::pack);
        std::size_t n = first_slot_;
        for (const auto& [node, member] : columns) {
            const std::string target = packed.write(node);
            const bool is_vector = node.kind == node_kind::vector;
            if (is_vector) line(pack_type(node.type.get()), " arg", n, ";");
            line("FOR_EACH_IN_PACK(k) ", is_vector ? concat("arg", n, ".item[k]") : target, " = items[k]",
                 member, ";");
            if (is_vector) line("write_", pack_type(node.type.get()), "(io->arg", n, " + i, &arg", n, ");");
            n += node.slots.size();
        }
        text_.close("}");
    }

    void write_function(const ingredient& part) {
        std::vector<std::string> arguments;
        for (const char* side : {"a", "b"}) {
            if (part.function->parameters.size() == 2)
                arguments.emplace_back(side);
            else
                for (const field_info& member : part.type->fields)
                    arguments.push_back(concat(side, ".", member.name));
        }
        const std::string type = names_.type(*part.type);
        begin_hook(names_.type(*part.function->result), " ", part.name, "(", type, " a, ", type, " b)");
        line("return ", names_.function(part.function), "(", join(arguments, ", "), ");");
        text_.close("}");
    }

    const recipe& parts_;
    std::vector<slot> slots_;
    user_names names_;
    backend::source_generator text_;
    std::size_t first_slot_ = 0;
};

} // namespace

std::string write_hooks(const recipe& parts, backend::source_generator& user) {
    return hook_writer(parts, user).write();
}

} // namespace vex::detail
