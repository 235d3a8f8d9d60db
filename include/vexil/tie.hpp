// Several assignments in one kernel.
#pragma once

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/detail/components.hpp>
#include <vexil/detail/tuples.hpp>
#include <vexil/operators.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <tuple>
#include <utility>

namespace vex {

namespace detail {

/// A value for each of N targets: a tuple of N, a multivector expression, or one operand for all.
template <class Values, std::size_t N>
concept values_for = (standard_tuple<Values> && std::tuple_size_v<Values> == N) ||
                     (!standard_tuple<Values> && expression_or_scalar<Values> &&
                      (node_t<const Values&>::components == 0 || node_t<const Values&>::components == N));

template <class... Targets>
class tied {
    static constexpr std::size_t count = sizeof...(Targets);

public:
    explicit tied(const tuple_node<Targets...>& targets, queue_list queues = {})
        : targets_(targets), queues_(std::move(queues)) {}
    tied(const tied&) = default;

    /// The same targets, assigned to on other queues of their contexts.
    tied assigned_on(const queue_list& queues) const { return tied(targets_, queues); }

    template <standard_tuple Values>
        requires columns_assignable<tuple_node<Targets...>, columns_t<const Values>>
    const tied& operator=(const Values& values) const {
        return store(as_columns(values));
    }

    /// Every target gets the same value, or its own component of a multivector expression.
    template <values_for<count> Value>
        requires(!standard_tuple<Value>) && (expression_of<Value, typename Targets::value_type> && ...)
    const tied& operator=(const Value& value) const {
        return store(every_component<node_t<const Value&>, count>{as_node(value)});
    }

    const tied& operator=(const tied& values) const { return store(values.targets_); }

    template <class... Others>
        requires columns_assignable<tuple_node<Targets...>, tuple_node<Others...>>
    const tied& operator=(const tied<Others...>& values) const {
        return store(values.targets_);
    }

#define VEXIL_TIED_OPERATOR(op)                                                                  \
    template <values_for<count> Values>                                                          \
    const tied& operator op##=(const Values & values) const {                                    \
        if constexpr ((vector_node<Targets> && ...))                                             \
            return store(for_each_target(                                                        \
                values, [](const auto& target, const auto& value) { return target op value; })); \
        else                                                                                     \
            return update<#op>(                                                                  \
                for_each_target(values, [](const auto&, const auto& value) { return value; }));  \
    }
    VEXIL_TIED_OPERATOR(+)
    VEXIL_TIED_OPERATOR(-)
    VEXIL_TIED_OPERATOR(*)
    VEXIL_TIED_OPERATOR(/)
    VEXIL_TIED_OPERATOR(%)
    VEXIL_TIED_OPERATOR(&)
    VEXIL_TIED_OPERATOR(|)
    VEXIL_TIED_OPERATOR(^)
    VEXIL_TIED_OPERATOR(<<)
    VEXIL_TIED_OPERATOR(>>)
#undef VEXIL_TIED_OPERATOR

private:
    template <class...>
    friend class tied;

    template <class Values>
    const tied& store(const Values& values) const {
        static const bool fits = fits_one_kernel(targets_.structure(), Values::structure());
        if (fits)
            assign(lower(targets_), lower(values), queues_);
        else
            assign_in_groups(lower(targets_), lower(values), queues_);
        return *this;
    }

    template <fixed_text Symbol, class... Values>
    const tied& update(const tuple_node<Values...>& values) const {
        detail::update(lower(targets_), lower(values), std::array{rule_for<Symbol, Targets, Values>()...},
                       queues_);
        return *this;
    }

    /// The columns `combine(target, value)`.
    template <class Values, class Combine>
    auto for_each_target(const Values& values, Combine combine) const {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            const auto& targets = targets_.members;
            if constexpr (standard_tuple<Values>) {
                return detail::tuple_of(combine(std::get<I>(targets), std::get<I>(values))...);
            } else {
                const auto whole = std::make_shared<const node_t<const Values&>>(as_node(values));
                using part = component_of<node_t<const Values&>>;
                return detail::tuple_of(combine(std::get<I>(targets), part{{}, whole, I})...);
            }
        }(std::index_sequence_for<Targets...>{});
    }

    tuple_node<Targets...> targets_;
    queue_list queues_;
};

} // namespace detail

/// `vex::tie(u, w) = std::tie(w, u + w)`. All the values are read before any is stored.
template <class... Targets>
    requires(sizeof...(Targets) > 0 && (detail::lvalue_expression<Targets&> && ...))
auto tie(Targets&&... targets) {
    return detail::tied(detail::tuple_of(targets...));
}

} // namespace vex
