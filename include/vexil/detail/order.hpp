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

/// `less<>`, `greater<>`, or a functor that says whether its left keys come before its right ones.
template <class Less, class Keys>
concept order_on = std::is_void_v<typename built_in_order<Less>::key_type> || predicate_on_keys<Less, Keys>;

template <class Less, class Keys>
const function_ref& order_of() {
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
        return function_of<Less>();
    }
}

} // namespace vex::detail
