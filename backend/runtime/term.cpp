#include <vexil/detail/term.hpp>

#include "core/remembered.hpp"

#include <vexil/detail/immortal.hpp>
#include <vexil/types.hpp>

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
    return remembered([&] { return make_leaf(Kind, type); }, type->id);
}

} // namespace

term vector_term(const type_ref& type, const vector_storage& vector) {
    return {leaf_of<node_kind::vector>(type), {{.vector = &vector}}};
}

term buffer_term(const type_ref& type, const buffer& memory) {
    return {leaf_of<node_kind::vector>(type), {{.memory = &memory}}};
}

term scalar_term(const type_ref& type, const void* value) {
    return {leaf_of<node_kind::scalar>(type), {{.value = value}}};
}

term per_partition_term(const type_ref& type, const void* values) {
    return {leaf_of<node_kind::scalar>(type), {{.value = values, .stride = type->size}}};
}

term position_term(const std::uint64_t* offset) {
    return {leaf_of<node_kind::position>(type_of<std::uint64_t>()), {{.value = offset}}};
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
        operands.insert(operands.end(), member.operands.begin(), member.operands.end());
    }
    return {remembered([&] { return make_tuple(std::move(structures)); }, id.finish()), std::move(operands)};
}

std::vector<term> columns_of(const term& source) {
    if (source.structure->kind != node_kind::tuple) return {source};
    std::vector<term> columns;
    auto next = source.operands.begin();
    for (const expr& member : source.structure->children) {
        const auto end = next + std::ssize(member->slots);
        columns.push_back({member, {next, end}});
        next = end;
    }
    return columns;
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
    term gathered{remembered(describe, index.structure->id, source.structure->id), index.operands};
    gathered.operands.insert(gathered.operands.end(), source.operands.begin(), source.operands.end());
    return gathered;
}

} // namespace vex::detail
