// One value that stays on the devices, so that a loop need not wait for it.
#pragma once

#include <vexil/compiled/algorithms/scalars.hpp>
#include <vexil/context.hpp>
#include <vexil/tie.hpp>

#include <array>
#include <memory>
#include <utility>
#include <vector>

namespace vex {

namespace detail {

/// It follows the scalar through assignments, and keeps it alive.
template <class T>
struct scalar_ref : leaf<node_kind::scalar, T> {
    explicit scalar_ref(const scalar_storage& referred) : storage(referred) {}
    void collect(const collector& into) const { storage.collect(into); }

    scalar_storage storage;
};

/// What a target of type T keeps of a value.
template <class T, class E>
term lower_for(const E& value) {
    if constexpr (std::same_as<T, bool>)
        return detail::lower(detail::as_node(value) != 0);
    else
        return detail::lower_operand(value);
}

} // namespace detail

/// One value on the devices. Each queue has a copy. It is an operand like a host's number, and only get()
/// waits.
template <detail::device_value T>
class device_scalar : public expression_base {
    using stored = detail::storable_t<T>;
    using queues = std::vector<backend::command_queue>;

public:
    using value_type = T;

    /// Its value is 0. It takes the queues of the first expression that it is given.
    device_scalar() : device_scalar(queues()) {}
    explicit device_scalar(const queues& on) : storage_(detail::type_of<stored>(), on) {}

    template <detail::expression_of<T> E>
    device_scalar(const queues& on, const E& value) : device_scalar(on) {
        *this = value;
    }

    template <expression E>
        requires detail::expression_of<E, T>
    device_scalar(const E& value) : device_scalar() {
        *this = value;
    }

    device_scalar(const device_scalar& other) : device_scalar(other.queue_list(), other) {}
    device_scalar(device_scalar&&) noexcept = default;
    ~device_scalar() = default;

    /// The value may have scalars and folds, or be a vector of one item.
    template <detail::expression_of<T> E>
    device_scalar& operator=(const E& value) {
        if (!storage_) storage_ = {detail::type_of<stored>(), {}};
        if constexpr (detail::device_value<E> && std::convertible_to<E, T>) {
            const stored converted = static_cast<T>(value);
            storage_.set(std::addressof(converted));
        } else {
            storage_.assign(detail::lower_for<T>(value));
        }
        return *this;
    }

    device_scalar& operator=(const device_scalar& other) {
        if (this != std::addressof(other)) operator= <device_scalar>(other);
        return *this;
    }

#define VEXIL_SCALAR_OPERATOR(op)                                             \
    template <class E>                                                        \
        requires detail::operator_applies<#op, detail::scalar_ref<stored>, E> \
    device_scalar& operator op##=(const E & value) {                          \
        return *this = *this op value;                                        \
    }
    VEXIL_SCALAR_OPERATOR(+)
    VEXIL_SCALAR_OPERATOR(-)
    VEXIL_SCALAR_OPERATOR(*)
    VEXIL_SCALAR_OPERATOR(/)
    VEXIL_SCALAR_OPERATOR(%)
    VEXIL_SCALAR_OPERATOR(&)
    VEXIL_SCALAR_OPERATOR(|)
    VEXIL_SCALAR_OPERATOR(^)
    VEXIL_SCALAR_OPERATOR(<<)
    VEXIL_SCALAR_OPERATOR(>>)
#undef VEXIL_SCALAR_OPERATOR

    device_scalar& operator++() { return *this += 1; }
    device_scalar& operator--() { return *this -= 1; }

    /// Waits for the work that makes the value.
    T get() const {
        stored value{};
        storage_.get(std::addressof(value));
        return static_cast<T>(value);
    }

    /// The queues that have a copy.
    const queues& queue_list() const { return storage_.queues(); }
    /// @private
    const detail::scalar_storage& storage() const { return storage_; }

private:
    detail::scalar_storage storage_;
};

template <class T>
struct operand_traits<device_scalar<T>> {
    static auto as_expression(const device_scalar<T>& scalar) {
        return detail::scalar_ref<detail::storable_t<T>>(scalar.storage());
    }
};

/// Trades the values, so a recording stays with the variables that it named.
template <class T>
void swap(device_scalar<T>& a, device_scalar<T>& b) { // NOLINT(performance-noexcept-swap): it may launch
    const device_scalar<T> kept = a;
    a = b;
    b = kept;
}

namespace detail {

template <class Target>
inline constexpr bool is_scalar_target = false;

template <class T>
inline constexpr bool is_scalar_target<device_scalar<T>&> = true;

template <class... Targets>
class tied_with_scalars {
public:
    explicit tied_with_scalars(Targets&... targets) : targets_{as_node(targets)...} {}

    template <standard_tuple Values>
        requires(std::tuple_size_v<Values> == sizeof...(Targets))
    const tied_with_scalars& operator=(const Values& values) const {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            static_assert((expression_of<std::tuple_element_t<I, Values>, value_t<Targets>> && ...),
                          "each value of a tie must convert to the type of its target");
            std::array columns{column_of(
                std::get<I>(targets_),
                lower_for<typename std::remove_cvref_t<Targets>::value_type>(std::get<I>(values)))...};
            assign_tied(columns);
        }(std::index_sequence_for<Targets...>{});
        return *this;
    }

private:
    template <class T>
    static tied_column column_of(const scalar_ref<T>& target, term value) {
        return {&target.storage, {}, std::move(value)};
    }

    template <class Node>
    static tied_column column_of(const Node& target, term value) {
        return {nullptr, detail::lower(target), std::move(value)};
    }

    std::tuple<node_t<Targets&>...> targets_;
};

} // namespace detail

/// `vex::tie(r, rho) = std::tie(next, vex::reduce<vex::SUM>(next * next))` is one pass. As in any tie, all
/// the values are read before any is stored.
template <class... Targets>
    requires((detail::is_scalar_target<Targets> || ...) &&
             ((detail::is_scalar_target<Targets> || detail::lvalue_expression<Targets&>) && ...))
auto tie(Targets&&... targets) {
    return detail::tied_with_scalars<Targets&...>(targets...);
}

} // namespace vex

namespace std {
using vex::swap; // NOLINT(bugprone-std-namespace-modification)
} // namespace std
