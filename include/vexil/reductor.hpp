// Folds an expression into one value on the host.
#pragma once

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/context.hpp>
#include <vexil/detail/reduction.hpp>
#include <vexil/operators.hpp>
#include <vexil/reduction_kinds.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

namespace vex {

/// Folds the items of an expression, in the type `T`. `Kind` is one of reduction_kinds.hpp, a type with a
/// member template `impl<T>`, or any associative functor or lambda. Items are folded in order and in blocks,
/// so float results repeat and their rounding stays small.
template <class T, class Kind = SUM>
    requires requires { typename detail::reduction<detail::computed_t<T>, Kind>::op; }
class Reductor {
    using reduction = detail::reduction<detail::computed_t<T>, Kind>;

public:
    using result_type = typename reduction::result_type; ///< what a call returns

    /// The queues run expressions that have no vector; any other runs where its vectors are.
    Reductor(std::vector<backend::command_queue> queues) : queues_(std::move(queues)) {}
    Reductor(const Context& context) : queues_(context.queue()) {}

    /// For a lambda that captures something.
    Reductor(std::vector<backend::command_queue> queues, Kind op)
        requires detail::lambda_on<Kind, T, T>
        : queues_(std::move(queues)), op_(std::move(op)) {}

#ifndef VEXCL_NO_STATIC_CONTEXT_CONSTRUCTORS
    Reductor() : Reductor(current_context()) {}
#endif

    /// Blocks. An empty input gives the kind's identity, and a multivector expression an array of results.
    template <detail::expression_of<T> E>
        requires(!detail::device_value<E>)
    auto operator()(const E& input) const {
        return fold(accumulators_of(input), nullptr);
    }

    /// Folds `init`, then the items.
    template <detail::expression_of<T> E>
        requires(!detail::device_value<E>)
    auto operator()(const E& input, const result_type& init) const {
        return fold(accumulators_of(input), std::addressof(init));
    }

private:
    template <class E>
    static auto accumulators_of(const E& input) {
        if constexpr (std::same_as<typename reduction::absorb, detail::take_item<detail::computed_t<T>>>)
            return detail::as_node(input);
        else
            return typename reduction::absorb()(reduction::start(), input);
    }

    template <class Node>
    auto fold(const Node& input, const result_type* init) const {
        if constexpr (Node::components == 0) {
            return fold_term(detail::lower(input), init);
        } else {
            std::array<result_type, Node::components> results{};
            for (std::size_t c = 0; c < results.size(); ++c)
                results[c] = fold_term(detail::lower_component(input, c), init);
            return results;
        }
    }

    result_type fold_term(const detail::term& input, const result_type* init) const {
        using accumulator = typename reduction::accumulator;
        const accumulator first = init == nullptr ? accumulator() : reduction::to_accumulator(*init);
        accumulator total{};
        if (detail::reduce(input, detail::type_of<accumulator>(), operator_for(input),
                           init == nullptr ? nullptr : std::addressof(first), queues_, std::addressof(total)))
            return reduction::to_result(total);
        return init == nullptr ? reduction::empty() : *init;
    }

    detail::callable operator_for([[maybe_unused]] const detail::term& input) const {
        if constexpr (functor<typename reduction::op>)
            return detail::function_of<typename reduction::op>();
        else
            return detail::operator_of<T>(op_, input, queues_);
    }

    std::vector<backend::command_queue> queues_;
    [[no_unique_address]] std::conditional_t<functor<typename reduction::op>, std::tuple<>, Kind> op_{};
};

/// A Reductor on those queues.
template <class T, class Kind>
Reductor<T, Kind> get_reductor(const std::vector<backend::command_queue>& queues) {
    return Reductor<T, Kind>(queues);
}

/// `get_reductor<float>(ctx, [](auto a, auto b) { return a * b; })`.
template <class T, operator_on<T> Op>
Reductor<T, Op> get_reductor(const std::vector<backend::command_queue>& queues,
                             [[maybe_unused]] const Op& op) {
    if constexpr (functor<Op>)
        return Reductor<T, Op>(queues);
    else
        return Reductor<T, Op>(queues, op);
}

// Whether any item, or every item, of an expression is other than zero.

namespace detail {

/// Looks for an item whose truth is `Sought`.
/// @exposed
template <bool Sought>
class truth_search {
public:
    /// The queues run expressions that have no vector; any other runs where its vectors are.
    truth_search(std::vector<backend::command_queue> queues) : highest_(std::move(queues)) {}
    truth_search(const Context& context) : highest_(context) {}
#ifndef VEXCL_NO_STATIC_CONTEXT_CONSTRUCTORS
    truth_search() : truth_search(current_context()) {}
#endif

    /// Blocks, and evaluates every item. Of a multivector expression, that is every item of every component.
    template <expression E>
        requires device_number<value_t<E>>
    bool operator()(const E& input) const {
        const auto matches = highest_((input != 0) == Sought);
        if constexpr (node_t<E>::components == 0)
            return (matches > 0) == Sought;
        else
            return (*std::max_element(matches.begin(), matches.end()) > 0) == Sought;
    }

private:
    Reductor<int, MAX> highest_;
};

} // namespace detail

/// Says whether any item is other than zero. An empty input gives false.
struct any_of : detail::truth_search<true> {
    using truth_search::truth_search;
};

/// Says whether every item is other than zero. An empty input gives true.
struct all_of : detail::truth_search<false> {
    using truth_search::truth_search;
};

} // namespace vex
