#include "terms/rewrite.hpp"

#include "base/build_cache.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

bool is_child_in_step(const expr_node& parent, std::size_t child) {
    return parent.kind != node_kind::routine && (parent.kind != node_kind::gather || child == 0);
}

expr keep(const subterm& part, std::vector<operand>& operands) {
    operands.insert(operands.end(), part.operands.begin(), part.operands.end());
    return part.structure;
}

expr rewrite(const subterm& part, descent how_far, const replacer& replace, std::vector<operand>& operands) {
    if (std::optional<term> other = replace(part)) {
        std::ranges::move(other->operands, std::back_inserter(operands));
        return other->structure;
    }
    if (part->children.empty() || !part->wiring.empty()) return keep(part, operands);

    short_list<expr, 4> children;
    for (std::size_t n = 0; n < part->children.size(); ++n)
        children.push_back(how_far == descent::everywhere || is_child_in_step(*part.structure, n)
                               ? rewrite(part.child(n), how_far, replace, operands)
                               : keep(part.child(n), operands));
    if (std::ranges::equal(children, part->children)) return part.structure;

    hasher id;
    for (const expr& child : children)
        id.add(child->id);
    const auto describe = [&] {
        expr_node changed = *part.structure;
        changed.children.assign(children.begin(), children.end());
        return make_node(std::move(changed));
    };
    return memoised(describe, part->id, id.finish());
}

} // namespace

subterm subterm::child(std::size_t number) const {
    std::size_t first = 0;
    for (std::size_t earlier = 0; earlier < number; ++earlier)
        first += structure->children[earlier]->slots;
    return {structure->children[number], operands.subspan(first, structure->children[number]->slots)};
}

term rewritten(const subterm& whole, descent how_far, const replacer& replace) {
    term changed(whole.structure);
    changed.structure = rewrite(whole, how_far, replace, changed.operands);
    return changed;
}

term variable_term(const type_ref& type, const std::string& member) {
    return term(memoised([&] { return make_node(node_kind::variable, type, member, {}); }, type->id, member));
}

} // namespace vex::detail
