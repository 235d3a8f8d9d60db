// Several assignments in one kernel.
#pragma once

#include <vexil/detail/tuples.hpp>
#include <vexil/operators.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace vex {

namespace detail {

template <class... Targets>
class tied {
public:
    explicit tied(tuple_node<Targets...> targets) : targets_(std::move(targets)) {}
    tied(const tied&) = default;

    template <standard_tuple Values>
        requires columns_assignable<tuple_node<Targets...>, columns_t<const Values>>
    const tied& operator=(const Values& values) const {
        return store(as_columns(values));
    }

    /// Every target gets the same value.
    template <class Value>
        requires(expression_of<Value, typename Targets::value_type> && ...)
    const tied& operator=(const Value& value) const {
        return update(value, [](const auto&, const auto& replacement) { return as_node(replacement); });
    }

    const tied& operator=(const tied& values) const { return store(values.targets_); }

    template <class... Others>
        requires columns_assignable<tuple_node<Targets...>, tuple_node<Others...>>
    const tied& operator=(const tied<Others...>& values) const {
        return store(values.targets_);
    }

#define VEXIL_TIED_OPERATOR(op)                                                                       \
    template <class Values>                                                                           \
        requires standard_tuple<Values> || expression_or_scalar<Values>                               \
    const tied& operator op##=(const Values & values) const {                                         \
        return update(values, [](const auto& target, const auto& value) { return target op value; }); \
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
        detail::assign_node(targets_, values);
        return *this;
    }

    template <std::size_t I, class Values>
    static const auto& value_for(const Values& values) {
        if constexpr (standard_tuple<Values>) {
            static_assert(std::tuple_size_v<Values> == sizeof...(Targets),
                          "vex::tie needs one value per target");
            return std::get<I>(values);
        } else {
            return values;
        }
    }

    /// Stores `combine(target, value)` in each target.
    template <class Values, class Combine>
    const tied& update(const Values& values, Combine combine) const {
        return [&]<std::size_t... I>(std::index_sequence<I...>) -> const tied& {
            return store(detail::tuple_of(combine(std::get<I>(targets_.members), value_for<I>(values))...));
        }(std::index_sequence_for<Targets...>{});
    }

    tuple_node<Targets...> targets_;
};

} // namespace detail

/// `vex::tie(u, w) = std::tie(w, u + w)`. All the values are read before any is stored.
template <class... Targets>
    requires(sizeof...(Targets) > 0 && (detail::lvalue_expression<Targets&> && ...))
auto tie(Targets&&... targets) {
    return detail::tied(detail::tuple_of(targets...));
}

} // namespace vex
