// Folds an expression into one value on the host.
#pragma once

#include <vexil/context.hpp>
#include <vexil/detail/primitives.hpp>
#include <vexil/error.hpp>
#include <vexil/functional.hpp>

#include <array>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

namespace vex {

struct SUM {};
struct MIN {}; ///< skips NaNs unless there is nothing else
struct MAX {}; ///< likewise

namespace detail {

/// How a kind reduces items of type T: `op` folds what `prepare` makes of each, and `empty` answers for none.
template <class T, class Kind>
struct reduction;

template <class T, class Op>
struct plain_reduction {
    using result_type = T;
    using op = Op;

    template <class E>
    static auto prepare(const E& input) {
        return as_node(input);
    }
};

template <addable T>
struct reduction<T, SUM> : plain_reduction<T, plus<T>> {
    static T empty() { return T(); }
};

template <device_number T>
struct reduction<T, MIN> : plain_reduction<T, minimum<T>> {
    static T empty() { return std::numeric_limits<T>::max(); }
};

template <device_number T>
struct reduction<T, MAX> : plain_reduction<T, maximum<T>> {
    static T empty() { return std::numeric_limits<T>::lowest(); }
};

template <class T, operator_on<T> Op>
struct reduction<T, Op> : plain_reduction<T, Op> {
    static T empty() {
        throw error(
            "Reductor: the input is empty and the operator has no known identity; pass an initial value");
    }
};

template <class T, class Kind>
    requires requires { typename Kind::template impl<T>::result_type; }
struct reduction<T, Kind> {
    using impl = typename Kind::template impl<T>;
    using result_type = typename impl::result_type;
    using op = typename impl::device_out;

    static result_type empty() { return impl::initial(); }

    template <class E>
    static auto prepare(const E& input) {
        return typename impl::device_in()(empty(), input);
    }
};

} // namespace detail

/// `Kind` is SUM, MIN, MAX, a kind with a member template `impl<T>`, or the type of any associative functor.
/// Items are folded in order and in blocks, so float results repeat and their rounding stays small.
template <class T, class Kind = SUM>
    requires requires { typename detail::reduction<T, Kind>::op; }
class Reductor {
    using reduction = detail::reduction<T, Kind>;

public:
    using result_type = typename reduction::result_type;

    /// The queues run expressions that have no vector; any other runs where its vectors are.
    Reductor(std::vector<backend::command_queue> queues) : queues_(std::move(queues)) {}
    Reductor(const Context& context = current_context()) : queues_(context.queue()) {}

    /// Blocks. An empty input gives the kind's identity, and a multivector expression an array of results.
    template <detail::expression_of<T> E>
        requires expression<E>
    auto operator()(const E& input) const {
        return fold(reduction::prepare(input), nullptr);
    }

    /// Folds `init`, then the items.
    template <detail::expression_of<T> E>
        requires expression<E>
    auto operator()(const E& input, const result_type& init) const {
        return fold(reduction::prepare(input), std::addressof(init));
    }

private:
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
        result_type result{};
        if (detail::reduce(input, detail::type_of<result_type>(),
                           detail::function_of<typename reduction::op>(), init, queues_,
                           std::addressof(result)))
            return result;
        return init == nullptr ? reduction::empty() : *init;
    }

    std::vector<backend::command_queue> queues_;
};

template <class T, class Kind>
Reductor<T, Kind> get_reductor(const std::vector<backend::command_queue>& queues) {
    return Reductor<T, Kind>(queues);
}

} // namespace vex
