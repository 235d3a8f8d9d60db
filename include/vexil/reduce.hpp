// Folds a whole expression into one value that stays on the devices.
#pragma once

#include <vexil/compiled/algorithms/scalars.hpp>
#include <vexil/detail/reduction.hpp>
#include <vexil/lambda.hpp>
#include <vexil/operators.hpp>

#include <string_view>

namespace vex {

namespace detail {

/// As in C, numbers narrower than an int are added as ints.
template <class Kind, class T>
struct total_item : std::type_identity<computed_t<T>> {};

template <std::derived_from<SUM> Kind, std::integral T>
struct total_item<Kind, T> : std::type_identity<decltype(T() + T())> {};

template <class Kind, class E>
using total_item_t = typename total_item<Kind, storable_t<value_t<const E&>>>::type;

template <class T, class... Kinds>
inline constexpr char totals_in[] = {
    (std::same_as<Kinds, SUM_Kahan> && !std::integral<lane_t<T>> ? 'c' : 'p')..., '\0'};

/// What make_finish() takes.
template <class T, class Kind>
inline constexpr std::string_view totals_of = totals_in<T, Kind>;

template <class T, class... Kinds>
inline constexpr std::string_view totals_of<T, CombineReductors<Kinds...>> = totals_in<T, Kinds...>;

/// To the expression around it, a scalar. Each call that has it folds the items afresh.
template <class T, class Kind, class Items>
struct total : leaf<node_kind::scalar, typename reduction<T, Kind>::result_type> {
    using rule = reduction<T, Kind>;
    using result = typename rule::result_type;
    using op = typename rule::op;
    static constexpr std::size_t components = Items::components;

    static const total_kind& kind() {
        static const immortal<total_kind> known{[] {
            total_kind made{type_of<result>(), type_of<typename rule::accumulator>()};
            if constexpr (!std::same_as<result, typename rule::accumulator>)
                made.finish = make_finish(made.accumulator, made.result, totals_of<T, Kind>);
            if constexpr (!operator_on<Kind, T>) {
                static const result identity = rule::empty();
                made.identity = std::addressof(identity);
            }
            return made;
        }()};
        return *known;
    }

    static term accumulators_of(const Items& items, std::size_t component) {
        if constexpr (std::same_as<typename rule::absorb, take_item<T>>)
            return detail::lower_component(items, component);
        else
            return detail::lower_component(typename rule::absorb()(rule::start(), items), component);
    }

    static callable operator_for([[maybe_unused]] const auto& lambda, [[maybe_unused]] const term& lowered) {
        if constexpr (functor<op>)
            return detail::function_of<op>();
        else
            return detail::operator_of<T>(lambda, lowered);
    }

    void collect(const collector& into) const {
        term lowered = accumulators_of(items, into.component);
        callable combine = operator_for(lambda, lowered);
        add_total(into, std::move(lowered), kind(), std::move(combine), number + into.component);
    }

    Items items;
    [[no_unique_address]] std::conditional_t<functor<op>, std::tuple<>, Kind> lambda{};
    std::uint64_t number = new_total_number();
};

/// Where the least or the greatest item is.
template <class Kind, class Items>
struct extreme_place : leaf<node_kind::scalar, std::size_t> {
    static constexpr std::size_t components = Items::components;

    void collect(const collector& into) const {
        using enum total_kind::method;
        static const immortal<total_kind> kind{
            {.result = type_of<std::size_t>(),
             .accumulator = {},
             .by = std::same_as<Kind, ARGMIN> ? least_index : greatest_index}};
        static const immortal<function_ref> order{make_order(direction::ascending, Items::structure()->type)};
        add_total(into, detail::lower_component(items, into.component), *kind, *order,
                  number + into.component);
    }

    Items items;
    std::uint64_t number = new_total_number();
};

template <class Real, class Items>
struct count_of_items : leaf<node_kind::scalar, Real> {
    void collect(const collector& into) const {
        add_item_count(into, type_of<Real>(), detail::lower_component(items, into.component));
    }

    Items items;
};

/// The type of a vector type's lanes, or of a complex number's parts.
template <class T>
struct real_within : std::type_identity<lane_t<T>> {};

template <class T>
    requires requires(T number) { number.imag(); }
struct real_within<T> : std::type_identity<typename T::value_type> {};

template <class T>
using mean_item_t = std::conditional_t<std::integral<T>, double, computed_t<T>>;

} // namespace detail

/// The fold of all the items, as an operand of other expressions or a value for a device_scalar. Nothing
/// waits. `Kind` is any that a Reductor takes, or MEAN, VARIANCE, ARGMIN or ARGMAX.
template <class Kind, expression E, class T = detail::total_item_t<Kind, E>>
    requires requires { typename detail::reduction<T, Kind>::op; }
const detail::total<T, Kind, detail::node_t<const E&>> reduce(const E& items) {
    return {{}, detail::as_node(items)};
}

template <std::same_as<MEAN> Kind, expression E,
          detail::addable T = detail::mean_item_t<detail::value_t<const E&>>>
decltype(auto) reduce(const E& items) {
    using node = detail::node_t<const E&>;
    using real = typename detail::real_within<T>::type;
    return detail::total<T, SUM, node>{{}, detail::as_node(items)} /
           detail::count_of_items<real, node>{{}, detail::as_node(items)};
}

/// VARIANCE takes two passes, so a large mean costs no digits.
template <std::same_as<VARIANCE> Kind, expression E>
    requires detail::device_number<detail::computed_t<detail::value_t<const E&>>>
decltype(auto) reduce(const E& items) {
    const auto distance = items - vex::reduce<MEAN>(items);
    return vex::reduce<MEAN>(distance * distance);
}

template <class Kind, expression E>
    requires std::same_as<Kind, ARGMIN> || std::same_as<Kind, ARGMAX>
const detail::extreme_place<Kind, detail::node_t<const E&>> reduce(const E& items) {
    return {{}, detail::as_node(items)};
}

/// The same under a function or a lambda, which must be associative. There must be items.
template <expression E, class T = detail::total_item_t<void, E>, operator_on<T> Op>
const detail::total<T, Op, detail::node_t<const E&>> reduce(const E& items, [[maybe_unused]] const Op& op) {
    if constexpr (functor<Op>)
        return {{}, detail::as_node(items)};
    else
        return {{}, detail::as_node(items), op};
}

} // namespace vex
