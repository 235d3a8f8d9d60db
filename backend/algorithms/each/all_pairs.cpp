// The fold is wrapped in a routine that leaves the outer index in a scalar operand, and each such temporary
// becomes a gather at that scalar. Copies of a scalar share their place among a kernel's operands.
#include "algorithms/each/all_pairs.hpp"

#include "terms/formula.hpp"

#include <vexil/compiled/base/lifetimes.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

term with_children(expr_node node, const std::vector<term>& children) {
    std::vector<operand> operands;
    node.children.clear();
    for (const term& child : children) {
        node.children.push_back(child.structure);
        operands.insert(operands.end(), child.operands.begin(), child.operands.end());
    }
    return {make_node(std::move(node)), std::move(operands)};
}

/// Whether the child is evaluated for the same item as its parent.
bool is_in_step(const expr_node& parent, std::size_t child) {
    return parent.kind != node_kind::routine && (parent.kind != node_kind::gather || child == 0);
}

void list_outer_temporaries(const term& part, std::vector<term>& found) {
    if (!part.structure->has_locals) return;
    if (part.structure->kind == node_kind::temporary) found.push_back(part);
    const std::vector<term> children = children_of(part);
    for (std::size_t n = 0; n < children.size(); ++n)
        if (is_in_step(*part.structure, n)) list_outer_temporaries(children[n], found);
}

bool have_same_data(const operand& a, operand b) {
    b.reads = a.reads;
    b.slice = a.slice;
    b.pending = a.pending;
    return a.is_same_as(b);
}

class pairing {
public:
    explicit pairing(const term& whole) { list_outer_temporaries(whole, outer_); }

    /// For a part that is evaluated at the outer index.
    term outside(const term& part) {
        if (!part.structure->is_provisional) return part;
        if (part.structure->kind == node_kind::routine) return wrapped(part);
        std::vector<term> children = children_of(part);
        for (std::size_t n = 0; n < children.size(); ++n)
            if (is_in_step(*part.structure, n)) children[n] = outside(children[n]);
        return with_children(*part.structure, children);
    }

private:
    term wrapped(const term& fold) {
        const auto code_for = [](bool accumulates) {
            return routine{.file = "parts/outer_index.cl",
                           .children = {"FOLD(i)", "OUTER_INDEX"},
                           .accumulates = accumulates};
        };
        static const immortal<routine> sum{code_for(true)};
        static const immortal<routine> extreme{code_for(false)};

        const term changed = inside(fold);
        if (changed.structure->id == fold.structure->id) return fold;
        return with_children({.kind = node_kind::routine,
                              .type = fold.type(),
                              .code = fold.structure->code->accumulates ? &*sum : &*extreme},
                             {changed, index_});
    }

    term inside(const term& part) {
        if (!part.structure->has_locals) return part;
        for (const term& twin : outer_)
            if (twin.structure->id == part.structure->id &&
                std::ranges::equal(twin.operands, part.operands, have_same_data))
                return with_children({.kind = node_kind::gather, .type = twin.type()}, {index_, twin});

        std::vector<term> children = children_of(part);
        for (term& child : children)
            child = inside(child);
        return with_children(*part.structure, children);
    }

    std::vector<term> outer_;
    term index_ = scalar_of(std::uint64_t{0});
};

void list_slots_in_temporaries(const expr_node& node, std::size_t first, std::vector<std::size_t>& found) {
    if (node.kind == node_kind::temporary) {
        for (std::size_t slot = 0; slot < node.slots; ++slot)
            found.push_back(first + slot);
        return;
    }
    for (const expr& child : node.children) {
        list_slots_in_temporaries(*child, first, found);
        first += child->slots;
    }
}

} // namespace

void keep_outer_temporaries(term& whole) {
    whole = pairing(whole).outside(whole);
}

std::vector<std::size_t> slots_in_temporaries(const expr_node& node) {
    std::vector<std::size_t> found;
    list_slots_in_temporaries(node, 0, found);
    return found;
}

} // namespace vex::detail
