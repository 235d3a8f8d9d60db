#include "base/build_cache.hpp"
#include "terms/operand.hpp"
#include "terms/resident_value.hpp"

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <array>

namespace vex::detail {
namespace {

template <node_kind Kind, class T>
const expr& leaf_of() {
    static const immortal<expr> leaf{make_leaf(Kind, type_of<T>())};
    return *leaf;
}

/// Every call of a primitive needs a few leaves of the commonest types, so those are found without a lock.
template <node_kind Kind>
expr leaf_of(const type_ref& type) {
    static const std::array common{&leaf_of<Kind, std::uint64_t>(), &leaf_of<Kind, std::uint32_t>(),
                                   &leaf_of<Kind, std::int64_t>(),  &leaf_of<Kind, std::int32_t>(),
                                   &leaf_of<Kind, double>(),        &leaf_of<Kind, float>()};
    for (const expr* leaf : common)
        if ((*leaf)->type->id == type->id) return *leaf;
    return memoised([&] { return make_leaf(Kind, type); }, type->id);
}

void append_operands(std::vector<operand>& to, const term& source) {
    to.insert(to.end(), source.operands.begin(), source.operands.end());
}

} // namespace

term::term() = default;
term::term(expr root, std::vector<operand> data) : structure(std::move(root)), operands(std::move(data)) {}
term::term(const term&) = default;
term::term(term&&) noexcept = default;
term& term::operator=(const term&) = default;
term& term::operator=(term&&) noexcept = default;
term::~term() = default;

term::term(expr root) : structure(std::move(root)) {
    operands.reserve(structure->slots);
}

term vector_term(const type_ref& type, const vector_storage& vector) {
    term leaf(leaf_of<node_kind::vector>(type));
    collector{leaf.operands}.add_vector(type, vector);
    return leaf;
}

term buffer_term(const type_ref& type, const buffer& memory) {
    term leaf(leaf_of<node_kind::vector>(type));
    leaf.operands.push_back({.data = memory, .type = type});
    return leaf;
}

term scalar_term(const type_ref& type, const void* value) {
    term leaf(leaf_of<node_kind::scalar>(type));
    collector{leaf.operands}.add_scalar(type, value);
    return leaf;
}

term resident_term(const type_ref& type, resident_data value) {
    term leaf(leaf_of<node_kind::scalar>(type));
    leaf.operands.push_back({.data = std::move(value), .type = type});
    return leaf;
}

term per_partition_term(const type_ref& type, std::span<const std::byte> values) {
    term leaf(leaf_of<node_kind::scalar>(type));
    leaf.operands.push_back({.data = scalar_data{{values.begin(), values.end()}, type->size}, .type = type});
    return leaf;
}

term position_term(std::uint64_t offset) {
    term leaf(leaf_of<node_kind::position>(type_of<std::uint64_t>()));
    collector{leaf.operands}.add_position(offset, no_length);
    return leaf;
}

// The leaf has the type of the items, so an empty operator gives it that of a pointer.
expr address_structure(const type_ref& item) {
    const auto describe = [&] {
        return make_node(node_kind::prefix,
                         make_pointer_type(item, address_space::global, constness::writable), "",
                         {make_leaf(node_kind::pointer, item)});
    };
    return memoised(describe, item->id);
}

term address_term(term items) {
    items.structure = address_structure(items.type());
    items.operands.front().is_pointer = true;
    items.operands.front().set_gathered();
    return items;
}

term join_columns(const std::vector<term>& columns) {
    return columns.size() == 1 ? columns.front() : tuple_term(columns);
}

term tuple_term(const std::vector<term>& members) {
    std::vector<expr> structures;
    std::vector<operand> operands;
    hasher id;
    for (const term& member : members) {
        id.add(member.structure->id);
        structures.push_back(member.structure);
        append_operands(operands, member);
    }
    return {memoised([&] { return make_tuple(std::move(structures)); }, id.finish()), std::move(operands)};
}

std::vector<term> children_of(const term& whole) {
    std::vector<term> children;
    const operand* next = whole.operands.data();
    for (const expr& child : whole.structure->children) {
        children.emplace_back(child, std::vector(next, next + child->slots));
        next += child->slots;
    }
    return children;
}

std::vector<term> columns_of(const term& source) {
    if (source.structure->kind != node_kind::tuple) return {source};
    return children_of(source);
}

const vector_storage& vector_of(const term& column) {
    return std::get<vector_storage>(column.operands.front().data);
}

vector_storage resizable_of(const term& column) {
    return vector_of(column);
}

term gather_term(const term& index, const term& source) {
    if (source.structure->kind == node_kind::tuple) {
        std::vector<term> columns = columns_of(source);
        for (term& column : columns)
            column = gather_term(index, column);
        return tuple_term(columns);
    }
    const auto describe = [&] {
        return make_node(node_kind::gather, source.type(), "", {index.structure, source.structure});
    };
    term gathered(memoised(describe, index.structure->id, source.structure->id));
    append_operands(gathered.operands, index);
    for (const operand& read : source.operands)
        gathered.operands.emplace_back(read).set_gathered();
    return gathered;
}

term combine(expr_node node, std::span<const term> children) {
    std::vector<operand> operands;
    for (const term& child : children) {
        node.children.push_back(child.structure);
        const std::size_t earlier = operands.size();
        for (const operand& bound : child.operands) {
            const auto is_same = [&](const operand& kept) { return kept.is_same_as(bound); };
            const operand* same = std::find_if(operands.data(), operands.data() + earlier, is_same);
            const auto slot = static_cast<std::size_t>(same - operands.data());
            node.wiring.push_back(static_cast<std::uint32_t>(slot < earlier ? slot : operands.size()));
            if (slot == earlier) operands.push_back(bound);
        }
    }
    if (node.wiring.size() == operands.size()) node.wiring.clear();
    return {make_node(std::move(node)), std::move(operands)};
}

} // namespace vex::detail
