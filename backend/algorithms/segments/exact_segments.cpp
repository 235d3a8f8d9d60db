#include "algorithms/segments/exact_segments.hpp"

#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>

namespace vex::detail {

// Only a device can make an accumulator of `init`, so that joins each sum as it is rounded.
void sum_segments_exactly(const exact_rule& rule, const std::function<segments()>& make_parts,
                          const term& values, const void* init, const vector_storage& totals) {
    const term results = vector_term(rule.real(), totals);
    sum_exactly(rule, results, [&](const exact_rule& each) {
        const type_ref& type = each.accumulator();
        const std::vector<std::byte> zero(type->size);
        const vector_storage sums(type->size, totals.shape());
        segments parts = make_parts();
        reduce_segments(parts, each.absorbed(values), type, each.add(), zero.data(), sums);

        const term first = each.absorbed(scalar_term(each.real(), init));
        assign(results, each.rounded(apply_function(each.add(), {first, vector_term(type, sums)})));
        return totals.size();
    });
}

} // namespace vex::detail
