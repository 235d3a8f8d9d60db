// Values that stand for those of the device. Whatever builds an expression of vectors takes them too, and
// then gives another symbolic value; the library notes the step, and writes device code from the steps.
#pragma once

#include <vexil/compiled/algorithms/captures.hpp>
#include <vexil/detail/symbolic_members.hpp>
#include <vexil/operators.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace vex {

namespace detail {

template <class T>
struct symbol_node : node_base {
    using value_type = T;

    static const expr& structure() {
        static_assert(sizeof(T) == 0, "a symbolic value cannot be an operand of a vector or of a primitive");
        return parameter<T, 0>::structure();
    }

    void collect(const collector&) const {}

    symbol named;
};

/// In a step, symbolic operands are parameters, and others stay as they are.
template <std::size_t Number, class Node>
using step_operand_t =
    std::conditional_t<is_symbol<Node>, parameter<typename Node::value_type, Number>, Node>;

template <class Node>
symbol input_for(const Node& operand) {
    static_assert(!vector_node<Node> && Node::components == 0,
                  "a vector cannot be combined with a symbolic value; index it, as in x[i]");
    if constexpr (is_symbol<Node>) {
        return operand.named;
    } else {
        operand.collect(step_operands());
        return {};
    }
}

template <class Value, class Operation, std::size_t... Numbers, class... Nodes>
symbol step_on(std::index_sequence<Numbers...>, const Nodes&... operands) {
    static_assert(!std::is_pointer_v<Value> && !std::is_void_v<Value>,
                  "a symbolic value cannot be an address or void; index a vector, as in x[i]");
    const expr& structure = node<Value, Operation, step_operand_t<Numbers, Nodes>...>::structure();
    return take_step(structure, std::array{detail::input_for(operands)...});
}

template <class Value, class Operation, class... Nodes>
symbolic<Value> apply_to_symbols(const Nodes&... operands) {
    return symbol_access::make<Value>(
        detail::step_on<Value, Operation>(std::index_sequence_for<Nodes...>(), operands...));
}

/// Any operand that has no vector, as a new value of type T.
template <class T, class E>
symbol symbol_of(const E& value) {
    if constexpr (std::same_as<T, bool>)
        return detail::symbol_of<int>(detail::as_node(value) != literal_zero());
    else
        return detail::step_on<T, operation<node_kind::cast>>(std::index_sequence<0>(),
                                                              detail::as_node(value));
}

template <class T>
struct indexed_vector : leaf<node_kind::pointer, T, const T*> {
    void collect(const collector& into) const { add_indexed_vector(into, type_of<T>(), items); }

    vector_storage items;
};

template <class T, class Index>
symbolic<T> item_at(const vector_storage& items, const symbolic<Index>& index) {
    static_assert(std::integral<Index>, "an index must be an integer");
    return detail::apply_to<T, operation<node_kind::subscript>>(indexed_vector<T>{{}, items}, index);
}

template <class Number>
Number& cannot_hold_symbol(Number& number) {
    static_assert(sizeof(Number) == 0, "a host's number cannot hold a symbolic value; declare a "
                                       "vex::symbolic<T>, or convert with vex::cast<T>");
    return number;
}

} // namespace detail

template <class T>
struct operand_traits<symbolic<T>> {
    static detail::symbol_node<detail::storable_t<T>> as_expression(const symbolic<T>& value) {
        return {{}, detail::symbol_access::read(value)};
    }
};

/// A variable of device code. That of a VEX_STRUCT or a vector type has the same members, each symbolic.
template <class T>
class symbolic : public expression_base,
                 detail::symbol_holder<detail::storable_t<T>>,
                 public detail::members_of<T>::type {
public:
    using value_type = T;

    /// What a variable is to a recorded kernel.
    enum scope_type { LocalVar, VectorParameter, ScalarParameter };
    /// Whether a recorded kernel writes a VectorParameter back.
    enum constness_type { NonConst, Const };

    /// Zero.
    symbolic() = default;
    symbolic(const symbolic&) = default;

    template <detail::expression_of<T> E>
    symbolic(const E& value) : symbolic(std::in_place, detail::symbol_of<T>(value)) {}

    /// A struct, from its members in the order of its VEX_STRUCT.
    template <class... Members>
        requires detail::lists_members<T> && (sizeof...(Members) > 1) &&
                 (expression_or_scalar<Members> && ...)
    symbolic(const Members&... members) {
        detail::members_of<T>::visit(*this, [&](const auto&... placed) {
            static_assert(sizeof...(placed) == sizeof...(members), "give one value for each member");
            ((placed.member = members), ...);
        });
    }

    /// A vector type, from its lanes.
    template <expression_or_scalar... Lanes>
        requires detail::cl_vector<T> && (sizeof...(Lanes) == detail::lane_count<T>)
    symbolic(const Lanes&... lanes) {
        std::size_t k = 0;
        ((this->s[k++] = lanes), ...);
    }

    explicit symbolic(scope_type scope, constness_type access = NonConst)
        : symbolic(std::in_place,
                   scope == LocalVar ? detail::readable({}, detail::type_of<detail::storable_t<T>>())
                                     : detail::new_parameter(detail::type_of<detail::storable_t<T>>(),
                                                             static_cast<detail::symbol_role>(scope),
                                                             access == Const ? detail::constness::read_only
                                                                             : detail::constness::writable)) {
    }

    symbolic& operator=(const symbolic&) & = default;

    template <detail::expression_of<T> E>
    symbolic& operator=(const E& value) & {
        return *this = symbolic(value);
    }

#define VEXIL_SYMBOLIC_UPDATE(op)                                                      \
    template <expression_or_scalar E>                                                  \
        requires requires(const symbolic& target, const E& value) { target op value; } \
    friend symbolic& operator op##=(symbolic & target, const E & value) {              \
        return target = target op value;                                               \
    }                                                                                  \
    template <class Number>                                                            \
        requires std::is_arithmetic_v<Number>                                          \
    friend Number& operator op##=(Number & target, const symbolic&) {                  \
        return detail::cannot_hold_symbol(target);                                     \
    }
    VEXIL_SYMBOLIC_UPDATE(+)
    VEXIL_SYMBOLIC_UPDATE(-)
    VEXIL_SYMBOLIC_UPDATE(*)
    VEXIL_SYMBOLIC_UPDATE(/)
    VEXIL_SYMBOLIC_UPDATE(%)
    VEXIL_SYMBOLIC_UPDATE(&)
    VEXIL_SYMBOLIC_UPDATE(|)
    VEXIL_SYMBOLIC_UPDATE(^)
    VEXIL_SYMBOLIC_UPDATE(<<)
    VEXIL_SYMBOLIC_UPDATE(>>)
#undef VEXIL_SYMBOLIC_UPDATE

    friend symbolic& operator++(symbolic& target) { return target += detail::literal_one(); }
    friend symbolic& operator--(symbolic& target) { return target -= detail::literal_one(); }
    friend symbolic operator++(symbolic& target, int) {
        return std::exchange(target, target + detail::literal_one());
    }
    friend symbolic operator--(symbolic& target, int) {
        return std::exchange(target, target - detail::literal_one());
    }

    explicit operator bool() const {
        static_assert(sizeof(T) == 0, "only the device knows a symbolic value, so it cannot steer `if`, `?:` "
                                      "or `while`; write if_else(condition, then, otherwise)");
        return false;
    }

    template <class Number>
        requires std::is_arithmetic_v<Number> && (!std::same_as<Number, bool>)
    explicit operator Number() const {
        Number converted{};
        return detail::cannot_hold_symbol(converted);
    }

private:
    friend detail::symbol_access;

    symbolic(std::in_place_t, detail::symbol named) : symbolic::symbol_holder(named) {
        detail::symbol_access::bind(*this, named);
    }
};

} // namespace vex
