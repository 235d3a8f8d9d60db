// The compiled side of folds along axes, and of correlations. Each is the operand of a leaf of the kind
// `vector`.
#pragma once

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/scalars.hpp>

#include <cstddef>

namespace vex::detail {

enum class fold_kind { sum, minimum, maximum, mean, variance, least_place, greatest_place, other };

enum class kept_axes { unfolded, all };

/// A source that is a slice has the slice's axes, and a flat result.
void add_fold(const collector& into, const total_kind& kind, const callable& op, term source,
              axis_numbers numbers, kept_axes kept);
void add_fold(const collector& into, fold_kind kind, const type_ref& type, term source, axis_numbers numbers,
              kept_axes kept);

struct window_rule {
    expr add_product; ///< of the parameters 0 to 2: a sum, an item and a weight
    type_ref weight;
    edge_kind edges;
    term fill; ///< a scalar, of the type as which the items are read
};

void add_correlation(const collector& into, const window_rule& rule, const term& source, const term& weights);

/// A copy of the host's items, on the queues of another term.
term host_array(const type_ref& item, const void* items, std::size_t count, const array_shape& shape,
                const term& beside);

} // namespace vex::detail
