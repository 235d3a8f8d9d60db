#include "generate/expression_writer.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <array>

namespace vex::detail {
namespace {

void add_once(std::vector<std::string>& statements, const std::string& statement) {
    if (std::ranges::find(statements, statement) == statements.end()) statements.push_back(statement);
}

/// An opaque type may be a guess, which a variable would turn into a claim.
bool can_be_kept(const expr_node& value) {
    const type_kind kind = value.type->kind;
    return !value.children.empty() && !value.has_effects && kind != type_kind::nothing &&
           kind != type_kind::opaque && kind != type_kind::pointer;
}

/// Whether the call is of a built-in that means the same for wider numbers, as `sqrt` does and `clz` does
/// not.
bool takes_any_width(const expr_node& call) {
    constexpr std::array on_integers{"abs", "clamp", "max", "min"};
    const auto has_its_type = [&](const expr& argument) { return argument->type->id == call.type->id; };
    if (call.function || !std::ranges::all_of(call.children, has_its_type) ||
        call.text.find('_') != std::string::npos)
        return false;
    return call.type->kind == type_kind::real ? call.text != "nextafter"
                                              : std::ranges::count(on_integers, call.text) > 0;
}

/// PoCL's sines of floats depend on the other lanes.
bool gains_from_eights(const expr_node& call, const type_info& type) {
    constexpr std::array of_doubles{"cos", "sin", "tan"};
    constexpr std::array of_reals{"acos",  "asin", "atan",  "cbrt",  "cosh", "erf",  "exp", "exp2",
                                  "expm1", "log",  "log10", "log1p", "log2", "sinh", "tanh"};
    if (call.function || type.kind != type_kind::real || call.children.size() != 1) return false;
    return std::ranges::count(of_reals, call.text) > 0 ||
           (type.size == sizeof(double) && std::ranges::count(of_doubles, call.text) > 0);
}

} // namespace

placed_node placed_node::child(std::size_t number) const {
    std::size_t first = 0;
    for (std::size_t earlier = 0; earlier < number; ++earlier)
        first += node.children[earlier]->slots;
    placed_node part{*node.children[number], {}};
    for (std::size_t slot = first; slot < first + part->slots; ++slot)
        part.slots.push_back(slots[node.wiring.empty() ? slot : node.wiring[slot]]);
    return part;
}

std::string placed_node::key() const {
    hasher id;
    id.add(node.id);
    for (const std::size_t slot : slots)
        id.add(slot);
    return id.finish().hex();
}

expression_writer::setting expression_writer::setting::inner() const {
    setting operand = *this;
    operand.is_written = operand.keeps_width = false;
    return operand;
}

expression_writer::setting expression_writer::setting::at(std::string other_index, bool has_effects) const {
    return {.index = std::move(other_index),
            .index_has_effects = index_has_effects || has_effects,
            .is_written = is_written,
            .keeps_width = keeps_width};
}

expression_writer::setting expression_writer::own_setting() const {
    return {.index = source_ == item_source::pack ? "i + k" : "i", .is_own_index = true, .is_in_step = true};
}

std::string expression_writer::read(const placed_node& value, const type_info& output) {
    output_ = &output;
    setting where = own_setting();
    where.keeps_width = true;
    return write_as(value, where, output, conversion::implicit);
}

std::string expression_writer::target(const placed_node& item) {
    setting where = own_setting();
    where.is_written = true;
    return write(item, where);
}

std::string expression_writer::write_as(const placed_node& value, const setting& where,
                                        const type_info& wanted, conversion kind) {
    if (value->kind != node_kind::widened)
        return program_.converted(write(value, where), *value->type, wanted, kind);
    return program_.converted(write(value.child(0), where), *value.child(0)->type, wanted, kind);
}

std::string expression_writer::write(const placed_node& value, const setting& where) {
    // An index is pasted into each leaf, unless that would repeat its effects or lose the node its locals.
    if (!where.is_own_index && (value->has_locals || where.index_has_effects) &&
        !origin_of(value.node).leaf && value->kind != node_kind::pointer)
        return formatted("{}(io, {})",
                         function_for(value, where.keeps_width ? *width_of(value.node) : *value->type),
                         where.index);

    const bool is_shared = where.shares_values && !where.is_written && can_be_kept(value.node);
    if (!is_shared && value->kind != node_kind::temporary) return write_node(value, where);

    const std::string key = value.key();
    const type_ref width = width_of(value.node);
    if (!named_.contains(key)) {
        setting kept = where.inner();
        kept.keeps_width = width->id != value->type->id;
        const std::string text = write_node(value, kept);
        const std::string name = formatted("temporary{}", named_.size());
        locals_.push_back(formatted("{} {} = {};", program_.type(*width), name, text));
        named_[key] = name;
    }
    return where.keeps_width ? named_[key]
                             : program_.converted(named_[key], *width, *value->type, conversion::cast);
}

type_ref expression_writer::width_of(const expr_node& value) const {
    return output_ != nullptr ? width_for(value, *output_) : value.type;
}

std::string expression_writer::write_node(const placed_node& value, const setting& where) {
    if (!value->wiring.empty() && !where.shares_values) {
        setting sharing = where;
        sharing.shares_values = true;
        return write_node(value, sharing);
    }
    if (value->dereferences()) return write_dereference(value, where);

    switch (value->kind) {
    case node_kind::vector:
    case node_kind::scalar:
    case node_kind::position:
    case node_kind::pointer: return write_leaf(value, where);
    case node_kind::constant: return std::to_string(program_.constant_in(value.slots[0]));
    case node_kind::literal: return formatted("(({}){})", program_.type(*value->type), value->text);
    case node_kind::parameter:
        return where.parameters.empty() ? "p" + value->text : where.parameters.at(std::stoul(value->text));
    case node_kind::variable: {
        std::string member = value->text;
        if (const std::size_t place = member.find("[k]");
            place != std::string::npos && source_ != item_source::pack)
            member[place + 1] = '0';
        return "io->" + member;
    }
    case node_kind::builtin:
    case node_kind::call: return write_call(value, where);
    case node_kind::gather: return write_gather(value, where);
    case node_kind::checked_items:
        return formatted("{0}({1}, {1}_size, io->bad_index)", program_.function(value->function),
                         write_leaf(value.child(0), where));
    case node_kind::unchecked:
    case node_kind::temporary: return write(value.child(0), where);
    case node_kind::cast: {
        setting operand = where.inner();
        operand.keeps_width = true;
        return write_as(value.child(0), operand, *value->type, conversion::cast);
    }
    case node_kind::applied: {
        setting body = where;
        body.parameters.clear();
        setting argument = where.inner();
        argument.keeps_width = where.keeps_width && value->type->is_arithmetic();
        for (std::size_t n = 1; n < value->children.size(); ++n)
            body.parameters.push_back(write(value.child(n), argument));
        return write(value.child(0), body);
    }
    case node_kind::routine: return write_routine(value, where);
    case node_kind::widened:
        if (where.keeps_width && value->type->is_arithmetic()) return write(value.child(0), where);
        return write_as(value, where, *value->type, conversion::cast);
    case node_kind::discard: return formatted("((void){}, 0)", write(value.child(0), where.inner()));
    case node_kind::tuple: throw error("a tuple cannot be part of an expression");
    default: return write_operator(value, where);
    }
}

std::string expression_writer::write_leaf(const placed_node& leaf, const setting& where) {
    const std::size_t slot = leaf.slots[0];
    program_hooks::use& used = program_.use_of(slot);
    used.leaf = &leaf.node;
    if (program_.map_of(slot).from != coordinates::none) return write_mapped(leaf, where);
    if (leaf->kind == node_kind::position) return formatted("(io->arg{} + ({}))", slot, where.index);
    if (leaf->kind != node_kind::vector) return formatted("io->arg{}", slot);

    const bool is_streamed = where.is_in_step && !where.is_written;
    used.is_written = used.is_written || where.is_written;
    used.is_swept = used.is_swept || is_streamed;
    if (!is_streamed || source_ == item_source::memory) return formatted("io->arg{}[{}]", slot, where.index);
    add_once(pack_locals_, formatted("const loaded_{0} arg{1} = read_{0}(io->arg{1} + i);",
                                     program_.pack_type(*leaf->type), slot));
    return formatted("arg{}.item[k]", slot);
}

std::string expression_writer::write_mapped(const placed_node& leaf, const setting& where) {
    const std::size_t slot = leaf.slots[0];
    const map_form& map = program_.map_of(slot);
    if (leaf->kind == node_kind::position) {
        const std::string index =
            map.from == coordinates::placed ? where.index : formatted("io->arg{} + ({})", slot, where.index);
        return formatted("((index_t){})", program_.mapped(slot, index));
    }
    program_.use_of(slot).is_written |= where.is_written;
    const std::string address = program_.address_of(slot);
    std::string item = formatted("{}[{}]", address, program_.mapped(slot, where.index));
    if (!map.is_contiguous || !where.is_in_step || source_ == item_source::memory) return item;
    program_.use_of(slot).is_swept |= !where.is_written && map.follows == 0;

    const std::string first = program_.mapped(slot, "i");
    if (map.is_aligned && !where.is_written) {
        add_once(pack_locals_, formatted("const loaded_{0} arg{1} = read_{0}({2} + {3});",
                                         program_.pack_type(*leaf->type), slot, address, first));
        return formatted("arg{}.item[k]", slot);
    }
    if (!map.has_edges(map.axes - 1)) return formatted("({} + {})[k]", address, first);
    if (!program_.is_on_host()) return item;

    // A CPU loads a pack at once, unless it crosses an edge.
    add_once(pack_locals_,
             formatted("{0} arg{1}[PACK];\n"
                       "    if ({2} == {3} + PACK - 1) FOR_EACH_IN_PACK(k) arg{1}[k] = {4}[{3} + k];\n"
                       "    else ROLLED_FOR (uint k = 0; k < PACK; ++k) arg{1}[k] = {5};",
                       program_.type(*leaf->type), slot, program_.mapped(slot, "i + PACK - 1"), first,
                       address, item));
    return formatted("arg{}[k]", slot);
}

std::string expression_writer::write_operator(const placed_node& value, const setting& where) {
    const std::string& symbol = value->text;
    setting operand = where.inner();
    operand.is_written = value->children.size() == 1 && (symbol == "&" || symbol == "++" || symbol == "--");
    const bool is_widest = value->type->kind == type_kind::real && value->type->size == sizeof(double);
    operand.keeps_width = is_widest || (where.keeps_width && value->type->is_arithmetic());
    const std::string first = write(value.child(0), operand);
    if (value->kind == node_kind::prefix) return formatted("({}{})", symbol, first);
    if (value->kind == node_kind::postfix) return formatted("({}{})", first, symbol);

    // What may go unevaluated is not computed ahead.
    if (value->kind == node_kind::select || symbol == "&&" || symbol == "||") {
        operand.shares_values = false;
        operand.is_optional = true;
    }
    if ((symbol == "<<" || symbol == ">>") && value->type->is_arithmetic() && program_.must_mask_shifts())
        return formatted(
            "({} {} ({} & {}))", first, symbol, write(value.child(1), operand),
            8 * std::max((operand.keeps_width ? width_of(value.node) : value->type)->size, sizeof(int)) - 1);
    if (value->kind == node_kind::infix)
        return formatted("({} {} {})", first, symbol, write(value.child(1), operand));
    const std::string then = write_as(value.child(1), operand, *value->type, conversion::implicit);
    return formatted("({} != 0 ? {} : {})", first, then,
                     write_as(value.child(2), operand, *value->type, conversion::implicit));
}

std::string expression_writer::write_call(const placed_node& call, const setting& where) {
    const type_ref result =
        where.keeps_width && takes_any_width(call.node) ? width_of(call.node) : call->type;
    const bool widens = result->id != call->type->id;
    std::vector<std::string> arguments;
    for (std::size_t n = 0; n < call->children.size(); ++n) {
        const placed_node argument = call.child(n);
        const type_info& wanted = call->function ? *call->function->parameters[n].type : *argument->type;
        setting passed = where.inner();
        passed.keeps_width = call->function != nullptr || widens;
        arguments.push_back(call->function ? write_as(argument, passed, wanted, conversion::implicit)
                                           : write(argument, passed));
        if (widens) arguments.back() = formatted("({}){}", program_.type(*result), arguments.back());

        // Constant memory is small, so only the pointers that a function wants there are put in it.
        if (!wanted.name.starts_with("__constant ")) continue;
        for (const std::size_t slot : argument.slots)
            if (program_hooks::use& used = program_.use_of(slot);
                used.leaf && used.leaf->kind == node_kind::pointer)
                used.is_in_constant_memory = true;
    }
    if (program_.calls_in_eights() && gains_from_eights(call.node, *result))
        return call_in_eights(call, *result, arguments.front(), where);
    const std::string text = formatted(
        "{}({})", call->function ? program_.function(call->function) : call->text, join(arguments, ", "));

    // OpenCL's abs returns an unsigned type, and CUDA's does not.
    return call->text == "abs" ? formatted("(({}){})", program_.type(*result), text) : text;
}

// A lone item goes through the same built-in as a pack, so that it gets the same bits.
std::string expression_writer::call_in_eights(const placed_node& call, const type_info& type,
                                              const std::string& argument, const setting& where) {
    const bool is_for_pack = source_ == item_source::pack && program_.has_packs_of_eights() &&
                             where.is_in_step && !where.is_optional && !call->has_effects && locals_.empty();
    if (!is_for_pack) return formatted("{}(({}8)({})).s0", call->text, type.name, argument);

    const std::string name = formatted("lanes{}", pack_locals_.size());
    pack_locals_.push_back(
        formatted("{0} {1}[PACK];\n    FOR_EACH_IN_PACK(k) {1}[k] = {2};\n"
                  "    UNROLLED_FOR (uint w = 0; w < PACK / 8; ++w) vstore8({3}(vload8(w, {1})), w, {1});",
                  type.name, name, argument, call->text));
    return name + "[k]";
}

std::string expression_writer::write_gather(const placed_node& gather, const setting& where) {
    const placed_node source = gather.child(1);
    const std::string index = write(gather.child(0), where.inner());
    if (gather->children.size() == 2) return write(source, where.at(index, gather.child(0)->has_effects));

    const std::string size = write(gather.child(2), where.inner());
    const item_origin origin = origin_of(source.node);
    if (origin.leaf == nullptr)
        return write(source, where.at(formatted("index_or_0(io, {}, {})", index, size), true));
    return guarded_item(source.key(), source.slots[origin.slot], index, size, [&](expression_writer& inner) {
        return inner.write(source, {.index = "i", .is_own_index = true, .is_written = where.is_written});
    });
}

// How far a sum of a pointer and offsets lies from the pointer.
std::string expression_writer::write_offset(const placed_node& address, const setting& where) {
    if (address->kind == node_kind::pointer) {
        write_leaf(address, where);
        return "(index_t)0";
    }
    const bool leads =
        address->children[0]->kind == node_kind::pointer || address->children[0]->type->pointee;
    const std::string base = write_offset(address.child(leads ? 0 : 1), where);
    return formatted("{} {} {}", base, address->text == "-" ? "-" : "+",
                     write(address.child(leads ? 1 : 0), where));
}

std::string expression_writer::write_dereference(const placed_node& item, const setting& where) {
    const item_origin origin = origin_of(item.node);
    const bool has_subscript = item->kind == node_kind::subscript;
    if (!origin.is_checked) {
        const std::string address = write(item.child(0), where.inner());
        return has_subscript ? formatted("{}[{}]", address, write(item.child(1), where.inner()))
                             : formatted("(*{})", address);
    }
    const std::size_t slot = item.slots[origin.slot];
    const std::string offset = write_offset(has_subscript ? item : item.child(0), where.inner());
    const std::string element = formatted("io->arg{}[i]", slot);
    return guarded_item(element, slot, offset, formatted("io->arg{}_size", slot),
                        [&](expression_writer&) { return std::string(element); });
}

std::string expression_writer::guarded_item(const std::string& key, std::size_t slot,
                                            const std::string& index, const std::string& size,
                                            const std::function<std::string(expression_writer&)>& item) {
    const std::string address = program_.helper("address " + key, [&](const std::string& name) {
        expression_writer inner(program_, item_source::memory);
        const std::string text = item(inner);
        inner.locals_.push_back(formatted("return &{};", text));
        return formatted("DEVICE {0} {1}(const operands* io, index_t i, index_t size) {{\n"
                         "    if (!is_within(io, i, size)) return ({0})stray_item(io);\n    {2}\n}}\n",
                         program_.pointer_type(slot), name, join(inner.locals_, "\n    "));
    });
    return formatted("(*{}(io, {}, {}))", address, index, size);
}

std::string expression_writer::function_for(const placed_node& value, const type_info& wanted) {
    return program_.helper(value.key() + wanted.id.hex(), [&](const std::string& name) {
        expression_writer inner(program_, item_source::memory);
        inner.output_ = output_;
        const std::string text = inner.write_as(
            value, {.index = "i", .is_own_index = true, .keeps_width = true}, wanted, conversion::implicit);
        inner.locals_.push_back(formatted("return {};", text));
        return formatted("DEVICE {} {}(const operands* io, index_t i) {{\n    {}\n}}\n",
                         program_.type(wanted), name, join(inner.locals_, "\n    "));
    });
}

} // namespace vex::detail
