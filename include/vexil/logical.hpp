// Whether any item, or every item, of an expression is other than zero.
#pragma once

#include <vexil/reductor.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace vex {

namespace detail {

/// Looks for an item whose truth is `Sought`.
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

/// An empty input gives false.
struct any_of : detail::truth_search<true> {
    using truth_search::truth_search;
};

/// An empty input gives true.
struct all_of : detail::truth_search<false> {
    using truth_search::truth_search;
};

} // namespace vex
