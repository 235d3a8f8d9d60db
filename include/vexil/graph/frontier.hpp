// The operators that take an algorithm from one frontier to the next. Conditions and updates are expressions
// with an item for each vertex.
#pragma once

#include <vexil/compaction.hpp>
#include <vexil/graph/edge_set.hpp>
#include <vexil/reductor.hpp>

#include <type_traits>
#include <utility>

namespace vex {

/// Every accumulator starts from `init`, and folds in the values of its edges from the frontier.
template <detail::output_vector Accumulators, class T = detail::value_t<Accumulators>,
          detail::expression_of<T> E, operator_on<T> Op = plus<T>>
void edge_map(const vertex_subset& frontier, const E& values, Accumulators&& accumulators,
              const std::type_identity_t<T>& init = T(), const Op& op = Op()) {
    vex::gather_edges(out_edges(frontier), values, accumulators, init, op);
}

/// The vertices that an edge from the frontier enters.
inline vertex_subset edge_filter(const vertex_subset& frontier) {
    return out_edges(frontier).targets();
}

/// Both at once.
template <detail::output_vector Accumulators, class T = detail::value_t<Accumulators>,
          detail::expression_of<T> E, operator_on<T> Op = plus<T>>
vertex_subset edge_filter(const vertex_subset& frontier, const E& values, Accumulators&& accumulators,
                          const std::type_identity_t<T>& init = T(), const Op& op = Op()) {
    const edge_set edges = out_edges(frontier);
    vex::gather_edges(edges, values, accumulators, init, op);
    return edges.targets();
}

/// The members' values become their updates.
template <detail::output_vector Values, detail::expression_of<detail::value_t<Values>> Update>
void vertex_map(const vertex_subset& members, const Update& update, Values&& values) {
    values = vex::if_else(members.flags(), vex::cast<detail::value_t<Values>>(update), values);
}

/// The members for which the condition holds. It is not evaluated for other vertices.
template <detail::condition Condition>
vertex_subset vertex_filter(const vertex_subset& members, const Condition& condition) {
    return vertex_subset::where(members.parent(), members.flags() && condition);
}

/// The same, and those that pass are updated.
template <detail::condition Condition, detail::output_vector Values,
          detail::expression_of<detail::value_t<Values>> Update>
vertex_subset vertex_filter(const vertex_subset& members, const Condition& condition, const Update& update,
                            Values&& values) {
    vertex_subset passed = vex::vertex_filter(members, condition);
    vex::vertex_map(passed, update, values);
    return passed;
}

/// The fold of `init` and the members' values, in order of id and in the type of the values. Blocks.
template <expression E, class T = detail::value_t<E>, operator_on<T> Op = plus<T>>
T vertex_reduce(const vertex_subset& members, const E& values, const std::type_identity_t<T>& init = T(),
                const Op& op = Op()) {
    vector<T> own;
    vex::copy_if(values, members.flags(), own);
    return vex::get_reductor<T>(members.parent().queue_list(), op)(own, init);
}

} // namespace vex
