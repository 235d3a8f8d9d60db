// What the primitives that compare keys accept as an order.
#pragma once

#include <vexil/detail/keys.hpp>
#include <vexil/functional.hpp>

namespace vex::detail {

template <class Less>
struct built_in_order;

template <class T>
struct built_in_order<less<T>> {
    using key_type = T;
    static constexpr direction way = direction::ascending;
};

template <class T>
struct built_in_order<greater<T>> {
    using key_type = T;
    static constexpr direction way = direction::descending;
};

template <class T>
struct built_in_order<std::less<T>> : built_in_order<less<T>> {};

template <class T>
struct built_in_order<std::greater<T>> : built_in_order<greater<T>> {};

/// Whether a built-in order of this key type suits the keys.
template <class Key, class Keys>
concept sole_or_any_key =
    std::is_void_v<Key> || (std::is_arithmetic_v<computed_t<Key>> &&
                            std::same_as<typename columns_t<const Keys>::value_type, std::tuple<Key>>);

/// `less<>`, `greater<>`, or a functor or a lambda that says whether its left keys come before its right
/// ones.
template <class Less, class Keys>
concept order_on =
    sole_or_any_key<typename built_in_order<Less>::key_type, Keys> || predicate_on_keys<Less, Keys>;

/// The operands are those of callable_of.
template <class Keys, class Less, class... Operands>
callable order_of([[maybe_unused]] const Less& less, [[maybe_unused]] const Operands&... operands) {
    if constexpr (requires { built_in_order<Less>::way; }) {
        static const immortal<function_ref> order{[] {
            using key_type = typename built_in_order<Less>::key_type;
            if constexpr (std::is_void_v<key_type>)
                return make_order(built_in_order<Less>::way, columns_t<const Keys>::structure()->type);
            else
                return make_order(built_in_order<Less>::way, type_of<key_type>());
        }()};
        return *order;
    } else {
        return detail::predicate_of<Keys>(less, operands...);
    }
}

} // namespace vex::detail
