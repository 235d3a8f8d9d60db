#include "base/text.hpp"
#include "generate/expression_writer.hpp"
#include "generate/recipe.hpp"

#include <algorithm>

#include <vexil/types.hpp>

namespace vex::detail {
namespace {

using ingredient = recipe::ingredient;

/// One value that a hook moves: the whole item, or a member of a tuple.
struct hook_column {
    placed_node value;
    std::string member; ///< `.m0`, or nothing
    const type_info& stored;
};

std::vector<hook_column> split_columns(const placed_node& whole, const type_info& item) {
    if (whole->kind == node_kind::discard && whole->children.empty()) return {};
    if (whole->kind != node_kind::tuple) return {{whole, "", item}};
    std::vector<hook_column> columns;
    columns.reserve(whole->children.size());
    for (std::size_t n = 0; n < whole->children.size(); ++n)
        columns.push_back({whole.child(n), formatted(".m{}", n), *item.fields[n].type});
    return columns;
}

constexpr std::string_view each_item = "FOR_EACH_IN_PACK(k) ";

/// GCC keeps a pack of tuples in memory, member beside member, unless the loops over it are unrolled. It
/// makes vector calls only of a loop, though.
std::string_view loop_for(const std::vector<hook_column>& columns) {
    const bool has_calls =
        std::ranges::any_of(columns, [](const auto& column) { return column.value->calls > 0; });
    return columns.size() > 1 && !has_calls ? "UNROLLED_FOR (uint k = 0; k < PACK; ++k) " : each_item;
}

bool takes_packs(const map_form& map) {
    return map.from == coordinates::none || map.is_aligned;
}

/// A compiler may fuse a product with the sum that uses it, and so round a formula differently in each
/// kernel. It cannot see through a choice by the parameter p0, which is in fact never 0.
expr with_each_step_rounded(const expr& value) {
    if (value->children.empty()) return value;
    expr_node step = *value;
    std::ranges::transform(step.children, step.children.begin(), with_each_step_rounded);
    expr rounded = make_node(std::move(step));
    const bool may_fuse = value->kind == node_kind::infix && (value->text == "*" || value->text == "/");
    if (!may_fuse || value->type->kind != type_kind::real) return rounded;
    const expr opaque = make_parameter(type_of<float>(), 0);
    return make_node(node_kind::select, value->type, "", {opaque, rounded, opaque});
}

class hook_writer {
public:
    hook_writer(const recipe& parts, backend::source_generator& user, dialect language)
        : parts_(parts), program_(parts, user, language), text_(dialect::opencl) {}

    std::string write() {
        for (const ingredient& part : parts_.ingredients()) {
            if (part.what == recipe::role::alias)
                line("typedef {} {};", program_.type(*part.type), part.name);
            if (part.what == recipe::role::reader) write_reader(part);
            if (part.what == recipe::role::formula) write_formula(part);
            if (part.what == recipe::role::derived) write_derived(part);
            if (part.what == recipe::role::writer) write_writer(part);
            if (part.what == recipe::role::function) write_function(part);
        }
        const std::string declarations = program_.declarations();
        return declarations + text_.str() + "\n" + program_.binding();
    }

private:
    template <class... Values>
    void line(format_of<Values...> format, const Values&... values) {
        text_.new_line() << formatted<Values...>(format, values...);
    }

    template <class... Values>
    void begin_hook(format_of<Values...> signature, const Values&... values) {
        text_.new_line().open(formatted("DEVICE {} {{", formatted<Values...>(signature, values...)));
    }

    /// Gives the ingredient the next slots of the program.
    placed_node place(const ingredient& part) {
        placed_node root{*part.structure, {}};
        for (; root.slots.size() < root->slots; ++next_slot_)
            root.slots.push_back(next_slot_ - parts_.slots()[next_slot_].repeats);
        return root;
    }

    /// Ends a hook with statements about the current item, or about each item of the pack, after what they
    /// need.
    void end_hook(const expression_writer& from, const std::vector<std::string>& statements,
                  std::string_view last = {}, std::string_view loop = each_item) {
        for (const std::string& needed : from.pack_locals())
            line("{}", needed);
        const bool in_pack = from.source() == item_source::pack;
        const bool in_one_loop = in_pack && !from.locals().empty();
        if (in_one_loop) text_.open("FOR_EACH_IN_PACK(k) {");
        for (const std::string& needed : from.locals())
            line("{}", needed);
        for (const std::string& statement : statements)
            line("{}{}", in_pack && !in_one_loop ? loop : "", statement);
        if (in_one_loop) text_.close("}");
        if (!last.empty()) line("{}", last);
        text_.close("}");
    }

    void write_loads(const std::vector<hook_column>& columns, item_source source) {
        const bool in_pack = source == item_source::pack;
        expression_writer from(program_, source);
        std::vector<std::string> statements;
        statements.reserve(columns.size());
        for (const auto& [value, member, stored] : columns)
            statements.push_back(
                formatted("{}{} = {};", in_pack ? "items[k]" : "item", member, from.read(value, stored)));
        end_hook(from, statements, in_pack ? "" : "return item;", loop_for(columns));
    }

    void write_reader(const ingredient& part) {
        const std::string type = program_.type(*part.type);
        const std::vector<hook_column> columns = split_columns(place(part), *part.type);

        begin_hook("{} load_{}(const operands* io, index_t i)", type, part.name);
        line("{} item;", type);
        write_loads(columns, item_source::memory);

        begin_hook("void load_{}_pack(const operands* io, index_t i, {}* items)", part.name, type);
        write_loads(columns, item_source::pack);
    }

    void write_formula(const ingredient& part) {
        std::string parameters;
        std::size_t count = 0;
        for (const ingredient& other : parts_.ingredients())
            if (other.what == recipe::role::parameter && other.name == part.name)
                parameters += formatted(", {} p{}", program_.type(*other.type), count++);
        const std::string type = program_.type(*part.type);
        begin_hook("{} {}(const operands* io, index_t i{})", type, part.name, parameters);
        line("{} item;", type);
        write_loads(split_columns(place(part), *part.type), item_source::memory);
    }

    void write_derived(ingredient part) {
        const std::size_t scalar = next_slot_ - part.number;
        part.structure = formulas_.emplace_back(with_each_step_rounded({expr(), part.structure})).get();
        const std::string type = program_.type(*part.type);
        begin_hook("{} derive_arg{}(const operands* io, index_t i, float p0)", type, scalar);
        line("{} item;", type);
        write_loads(split_columns(place(part), *part.type), item_source::memory);
    }

    void write_stores(const std::vector<hook_column>& columns, item_source source) {
        const bool in_pack = source == item_source::pack;
        expression_writer to(program_, source);
        std::vector<std::string> stores;
        for (const auto& [item, member, stored] : columns) {
            const std::string target = to.target(item);
            const std::string value =
                program_.passed((in_pack ? "items[k]" : "item") + member, stored, *item->type);
            if (!in_pack || item->kind != node_kind::vector || !takes_packs(program_.map_of(item.slots[0]))) {
                stores.push_back(formatted("{} = {};", target, value));
                continue;
            }
            const std::string pack = program_.pack_type(*item->type);
            line("{} arg{};", pack, item.slots[0]);
            line("{}arg{}.item[k] = {};", loop_for(columns), item.slots[0], value);
            line("write_{0}(io->arg{1} + {2}, &arg{1});", pack, item.slots[0],
                 program_.mapped(item.slots[0], "i"));
        }
        end_hook(to, stores);
    }

    void write_writer(const ingredient& part) {
        const std::string type = program_.type(*part.type);
        const std::vector<hook_column> columns = split_columns(place(part), *part.type);

        begin_hook("void store_{}(const operands* io, index_t i, {} item)", part.name, type);
        write_stores(columns, item_source::memory);

        begin_hook("void store_{}_pack(const operands* io, index_t i, const {}* items)", part.name, type);
        write_stores(columns, item_source::pack);
    }

    void write_function(const ingredient& part) {
        expression_writer from(program_, item_source::memory);
        std::vector<std::string> captures;
        if (part.structure != nullptr)
            for (const auto& [value, member, stored] : split_columns(place(part), *part.structure->type))
                captures.push_back(from.read(value, stored));

        std::vector<std::string> arguments;
        const auto pass = [&](const std::string& value, const type_info& type) {
            arguments.push_back(
                program_.passed(value, type, *part.function->parameters.at(arguments.size()).type));
        };
        for (const char* side : {"a", "b"}) {
            if (part.function->parameters.size() == 2 + captures.size())
                pass(side, *part.type);
            else
                for (const field_info& member : part.type->fields)
                    pass(formatted("{}.{}", side, member.name), *member.type);
        }
        arguments.insert(arguments.end(), captures.begin(), captures.end());

        begin_hook("{0} {1}(const operands* io, {2} a, {2} b)", program_.type(*part.function->result),
                   part.name, program_.type(*part.type));
        const function_ref borrowed(function_ref(), part.function);
        end_hook(from, {formatted("return {}({});", program_.function(borrowed), join(arguments, ", "))});
    }

    const recipe& parts_;
    program_hooks program_;
    backend::source_generator text_;
    std::size_t next_slot_ = 0;
    std::vector<expr> formulas_; ///< the program refers to their leaves
};

} // namespace

std::string write_hooks(const recipe& parts, backend::source_generator& user, dialect language) {
    return hook_writer(parts, user, language).write();
}

} // namespace vex::detail
