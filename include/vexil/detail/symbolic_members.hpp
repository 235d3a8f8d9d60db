// The parts of a symbolic value: its name, and for a struct or a vector type a symbolic value for each
// member. Their own names are prefixed, since a struct's members may have any other.
#pragma once

#include <vexil/compiled/terms/symbols.hpp>
#include <vexil/detail/operator_rules.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace vex::detail {

/// The whole value, as it was before any of its members were changed.
template <class T>
struct symbol_holder {
    symbol_holder() : vexil_symbol(new_symbol(type_of<T>())) {}
    explicit symbol_holder(symbol named) : vexil_symbol(named) {}
    symbol_holder(const symbol_holder& other) : vexil_symbol(copy_of(other.vexil_symbol, type_of<T>())) {}

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a value may be assigned to itself
    symbol_holder& operator=(const symbol_holder& other) {
        assign_symbol(vexil_symbol, other.vexil_symbol, type_of<T>());
        return *this;
    }

    symbol vexil_symbol;
};

template <class Member>
struct symbolic_member : std::type_identity<symbolic<std::remove_cv_t<Member>>> {};

template <class Member>
using symbolic_member_t = typename symbolic_member<Member>::type;

template <class Item, std::size_t N>
struct symbolic_member<Item[N]> : std::type_identity<std::array<symbolic_member_t<Item>, N>> {};

template <class Item, std::size_t N>
struct symbolic_member<std::array<Item, N>> : symbolic_member<Item[N]> {};

/// What VEX_STRUCT makes the members' types with.
struct as_symbolic {
    template <class Member>
    using of = symbolic_member_t<Member>;
};

/// A vector type's lanes are `s[k]` and, if there are at most four, also `x` to `w`.
template <class Lane, std::size_t Count>
struct symbolic_lanes {
    std::array<symbolic<Lane>, Count> s;
};

/// The `s` of lanes that have names. Those are the real members, so that a temporary's cannot be assigned to.
template <class Lane, std::size_t Count>
struct numbered_lanes {
    symbolic<Lane>& operator[](std::size_t k) { return *lanes[k]; }
    const symbolic<Lane>& operator[](std::size_t k) const { return *lanes[k]; }

    std::array<symbolic<Lane>*, Count> lanes;
};

template <class Lane>
struct symbolic_lanes<Lane, 2> {
    symbolic_lanes() = default;
    symbolic_lanes(const symbolic_lanes& other) : x(other.x), y(other.y) {}

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): as above
    symbolic_lanes& operator=(const symbolic_lanes& other) {
        x = other.x;
        y = other.y;
        return *this;
    }

    symbolic<Lane> x, y;
    numbered_lanes<Lane, 2> s{{&x, &y}};
};

template <class Lane>
struct symbolic_lanes<Lane, 4> {
    symbolic_lanes() = default;
    symbolic_lanes(const symbolic_lanes& other) : x(other.x), y(other.y), z(other.z), w(other.w) {}

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): as above
    symbolic_lanes& operator=(const symbolic_lanes& other) {
        for (std::size_t k = 0; k < 4; ++k)
            s[k] = other.s[k];
        return *this;
    }

    symbolic<Lane> x, y, z, w;
    numbered_lanes<Lane, 4> s{{&x, &y, &z, &w}};
};

template <class T>
concept lists_members = requires { vexil_members(struct_tag<T>{}, as_symbolic{}); };

/// `type` has the members, and `visit(members, visitor)` passes the visitor a `placed_member` for each.
template <class T>
struct members_of {
    struct type {};
    static void visit(const type&, const auto&) {}
};

template <lists_members T>
struct members_of<T> {
    using type = decltype(vexil_members(struct_tag<T>{}, as_symbolic{}));
    static void visit(auto& members, const auto& visitor) {
        vexil_visit_members(struct_tag<T>{}, members, visitor);
    }
};

template <cl_vector T>
struct members_of<T> {
    using type = symbolic_lanes<lane_t<T>, lane_count<T>>;
    static void visit(auto& members, const auto& visitor) {
        for (std::size_t k = 0; k < lane_count<T>; ++k)
            visitor(place_member(members.s[k], k * sizeof(lane_t<T>)));
    }
};

template <complex_number T>
struct members_of<T> {
    struct type {
        auto real() const { return part<"real">(); }
        auto imag() const { return part<"imag">(); }

    private:
        template <fixed_text Name>
        auto part() const {
            return apply_to_complex<Name, common_part_t<T>>(static_cast<const symbolic<T>&>(*this));
        }
    };

    static void visit(const type&, const auto&) {}
};

/// Reaches into symbolic values.
struct symbol_access {
    template <class T>
    static T item_of(const symbolic<T>&);

    template <class T>
    static symbolic<T> make(symbol named) {
        return symbolic<T>(std::in_place, named);
    }

    /// Makes a value stand for a symbol, and its members for those of that.
    template <class T>
    static void bind(symbolic<T>& value, symbol named) {
        value.vexil_symbol = named;
        for_each_member<T>(value, [&]<class Member>(symbolic<Member>& member, std::size_t offset) {
            bind(member, member_of(named, offset, type_of<storable_t<Member>>()));
        });
    }

    /// The value as it is now.
    template <class T>
    static symbol read(const symbolic<T>& value) {
        symbol whole = readable(value.vexil_symbol, type_of<storable_t<T>>());
        for_each_member<T>(value, [&](const auto& member, std::size_t offset) {
            whole = with_member(whole, offset, read(member));
        });
        return whole;
    }

private:
    template <class T, class Value, class Act>
    static void for_each_member(Value& value, const Act& act) {
        members_of<T>::visit(
            value, [&](const auto&... placed) { (for_each_item(placed.member, placed.offset, act), ...); });
    }

    /// Calls `act(member, offset)` for each item of an array, or else once. Returns the offset after it.
    template <class Member, class Act>
    static std::size_t for_each_item(Member& member, std::size_t offset, const Act& act) {
        if constexpr (expression<Member>) {
            act(member, offset);
            return offset + sizeof(item_of(member));
        } else {
            for (auto& item : member)
                offset = for_each_item(item, offset, act);
            return offset;
        }
    }
};

} // namespace vex::detail
