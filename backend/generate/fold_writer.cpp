#include "generate/fold_writer.hpp"

#include "core/concat.hpp"
#include "generate/helper_functions.hpp"

#include <span>
#include <vector>

namespace vex::detail {
namespace {

struct fold_loop {
    std::size_t axis;
    unsigned step;
};

// Each loop has a total of its own, and a sum of reals takes its last axis in blocks, to bound the rounding.
std::vector<fold_loop> loops_of(const expr_node& node) {
    const std::size_t axes = node.children[1]->type->fields.back().count();
    const type_kind kind = node.type->kind;
    const bool is_exact = kind == type_kind::signed_integer || kind == type_kind::unsigned_integer ||
                          (kind == type_kind::real && !node.function->facts.is_sum);

    std::vector<fold_loop> loops;
    for (std::size_t axis = 0; axis + 1 < axes; ++axis)
        loops.push_back({axis, 1});
    if (!is_exact) loops.insert(loops.end(), {{axes - 1, 1U << 16}, {axes - 1, 1U << 8}});
    loops.push_back({axes - 1, 1});
    return loops;
}

constexpr const char* fold_loop_text = R"($INDENT$TYPE total$DEPTH = $INITIAL;
$INDENTconst index_t end$DEPTH = $END;
$INDENT$FOR (index_t k$DEPTH = $BEGIN; k$DEPTH < end$DEPTH; k$DEPTH += $STEP) {
$BODY$INDENT    total$DEPTH = $OP(total$DEPTH, total$INNER);
$INDENT}
)";

/// Statements that leave the fold in `total<depth>`. `first` indexes the item where the outer loops stand.
std::string nest(const fold_text& fold, std::span<const fold_loop> loops, std::size_t depth,
                 const std::string& first) {
    const std::string indent(4 * (depth + 1), ' ');
    if (depth == loops.size())
        return concat(indent, "const index_t j = ", first, ";\n", indent, fold.type, " total", depth, " = ",
                      fold.item, ";\n");

    const auto [axis, step] = loops[depth];
    const std::string along = concat(fold.slice, ".axes[", axis, "]");
    const std::string inner_first = step > 1 ? first : concat(first, " + k", depth, " * ", along, ".stride");
    std::string begin = "0";
    std::string end = along + ".length";
    if (depth > 0 && loops[depth - 1].axis == axis) {
        begin = concat("k", depth - 1);
        end = concat("min(end", depth - 1, ", ", begin, " + ", loops[depth - 1].step, ")");
    }
    return fill_in(fold_loop_text, {{"$INDENT", indent},
                                    {"$TYPE", fold.type},
                                    {"$DEPTH", concat(depth)},
                                    {"$INNER", concat(depth + 1)},
                                    {"$INITIAL", fold.initial},
                                    {"$FOR", depth + 1 < loops.size() ? "ROLLED_FOR" : "for"},
                                    {"$BEGIN", begin},
                                    {"$END", end},
                                    {"$STEP", concat(step)},
                                    {"$OP", fold.op},
                                    {"$BODY", nest(fold, loops, depth + 1, inner_first)}});
}

} // namespace

std::string fold_helper(const expr_node& node, const fold_text& fold) {
    return concat("DEVICE ", fold.type, " $NAME(const operands* io, index_t first) {\n",
                  nest(fold, loops_of(node), 0, "first"), "    return total0;\n}\n");
}

} // namespace vex::detail
