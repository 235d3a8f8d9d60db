#include "generate/hook_writer.hpp"

#include "core/concat.hpp"
#include "generate/conversion.hpp"
#include "generate/expression_writer.hpp"

#include <numeric>
#include <set>
#include <utility>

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
        const std::string operands = std::exchange(text_, backend::source_generator(dialect::opencl)).str();
        for (const ingredient& part : parts_.ingredients()) {
            if (part.what == recipe::role::alias)
                line("typedef ", names_.type(*part.type), " ", part.name, ";");
            if (part.what == recipe::role::reader) write_reader(part);
            if (part.what == recipe::role::writer) write_writer(part);
            if (part.what == recipe::role::function) write_function(part);
            if (part.structure) first_slot_ += part.structure->slots.size();
        }
        return concat(operands, "\n", helpers_.text(), text_.str(), "\n");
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

    expression_writer writer(item_source source) { return {names_, helpers_, slots_, first_slot_, source}; }
    std::string pack_type(const type_info* item) { return names_.type(*item) + "_pack"; }

    std::string operand_type(const slot& place) {
        const std::string item = names_.type(*place.type);
        if (!place.takes_buffer()) return item;
        if (place.role == slot_role::constant) return concat("__constant ", item, "*");
        const bool is_written =
            place.addressed || (place.leaf == node_kind::pointer && place.role == slot_role::plain);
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
            if (place.repeats > 0) {
                values.push_back(values[values.size() - place.repeats]);
                continue;
            }
            parameters.push_back(concat(type, " ", name));
            values.push_back(name);
            if (place.takes_buffer() && parts_.value_of("TAKES_OFFSETS") != 0) {
                parameters.push_back(concat("index_t ", name, "_offset"));
                const char* space = place.role == slot_role::constant ? "__constant" : "GLOBAL";
                values.back() = concat("(", type, ")((", space, " char*)", name, " + ", name, "_offset)");
            }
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
        for (std::size_t n = 0; n < slots_.size(); ++n) {
            const slot& place = slots_[n];
            const bool is_swept = place.role == slot_role::stencil_source && !place.gathered;
            if ((place.is_streamed() || is_swept) && place.repeats == 0)
                line("prefetch_bytes(io->arg", n, " + i, count * ", place.type->size, ");");
        }
        text_.close("}");
    }

    void load_streamed_packs(const expr_node& node) {
        for (std::size_t n = first_slot_; n < first_slot_ + node.slots.size(); ++n) {
            if (!slots_[n].is_streamed()) continue;
            const std::string pack = pack_type(slots_[n].type);
            const std::size_t origin = n - slots_[n].repeats;
            line("const ", pack, " arg", n, " = ",
                 origin < n && origin >= first_slot_ ? concat("arg", origin, ";")
                                                     : concat("read_", pack, "(io->arg", n, " + i);"));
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

    /// Writes statements about the current item, or about each item of the pack, after what they need.
    void write_statements(const expression_writer& from, const std::vector<std::string>& statements) {
        for (const std::string& needed : from.pack_locals())
            line(needed);
        const bool in_pack = from.source() == item_source::pack;
        const bool in_one_loop = in_pack && !from.locals().empty();
        if (in_one_loop) text_.open("FOR_EACH_IN_PACK(k) {");
        for (const std::string& needed : from.locals())
            line(needed);
        for (const std::string& statement : statements)
            line(in_pack && !in_one_loop ? "FOR_EACH_IN_PACK(k) " : "", statement);
        if (in_one_loop) text_.close("}");
    }

    void write_loads(const ingredient& part, item_source source, const char* item) {
        expression_writer from = writer(source);
        std::vector<std::string> statements;
        for (const auto& [node, member] : split_columns(*part.structure))
            statements.push_back(concat(item, member, " = ", read_as(*part.type, member, node, from), ";"));
        write_statements(from, statements);
    }

    void write_reader(const ingredient& part) {
        const std::string type = names_.type(*part.type);

        begin_hook(type, " load_", part.name, "(const operands* io, index_t i)");
        line(type, " item;");
        write_loads(part, item_source::memory, "item");
        line("return item;");
        text_.close("}");

        begin_hook("void load_", part.name, "_pack(const operands* io, index_t i, ", type, "* items)");
        load_streamed_packs(*part.structure);
        write_loads(part, item_source::pack, "items[k]");
        text_.close("}");
    }

    void write_writer(const ingredient& part) {
        const std::string type = names_.type(*part.type);
        const std::vector<column> columns = split_columns(*part.structure);

        begin_hook("void store_", part.name, "(const operands* io, index_t i, ", type, " item)");
        expression_writer single = writer(item_source::memory);
        std::vector<std::string> stores;
        stores.reserve(columns.size());
        for (const auto& [node, member] : columns)
            stores.push_back(concat(single.write(node), " = item", member, ";"));
        write_statements(single, stores);
        text_.close("}");

        begin_hook("void store_", part.name, "_pack(const operands* io, index_t i, const ", type, "* items)");
        load_streamed_packs(*part.structure);
        write_pack_stores(columns);
        text_.close("}");
    }

    void write_pack_stores(const std::vector<column>& columns) {
        expression_writer packed = writer(item_source::pack);
        std::vector<std::string> stores;
        std::size_t n = first_slot_;
        for (const auto& [node, member] : columns) {
            const std::string target = packed.write(node);
            if (node.kind == node_kind::vector) {
                const std::string pack = pack_type(node.type.get());
                line(pack, " arg", n, ";");
                line("FOR_EACH_IN_PACK(k) arg", n, ".item[k] = items[k]", member, ";");
                line("write_", pack, "(io->arg", n, " + i, &arg", n, ");");
            } else {
                stores.push_back(concat(target, " = items[k]", member, ";"));
            }
            n += node.slots.size();
        }
        write_statements(packed, stores);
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
    helper_functions helpers_;
    backend::source_generator text_;
    std::size_t first_slot_ = 0;
};

} // namespace

std::string write_hooks(const recipe& parts, backend::source_generator& user) {
    return hook_writer(parts, user).write();
}

} // namespace vex::detail
