// Part of a vector, without a copy.
#pragma once

#include <vexil/vector.hpp>

#include <cstddef>
#include <type_traits>

namespace vex {

/// Items [begin, end) of a vector, as a vector that shares their memory and keeps it alive. `Item` is const
/// if they may only be read. Copies share the items too, assignment stores items, and the size is fixed.
template <class Item>
class subrange : public vector<std::remove_const_t<Item>> {
    using whole = vector<std::remove_const_t<Item>>;

public:
    subrange(std::conditional_t<std::is_const_v<Item>, const whole&, whole&> items, std::size_t begin,
             std::size_t end) {
        this->storage().view(items.storage(), begin, end);
    }

    subrange(subrange&& items, std::size_t begin, std::size_t end) : subrange(items, begin, end) {}

    subrange(detail::vector_iterator<Item> first, detail::vector_iterator<Item> last) {
        this->storage().view(first.storage(), first.index(), last.index());
    }

    subrange(const subrange& other) : whole() { this->storage().view(other.storage(), 0, other.size()); }

    template <detail::expression_of<typename whole::value_type> E>
        requires(!std::is_const_v<Item>)
    const subrange& operator=(const E& value) {
        whole::template operator= <E>(value);
        return *this;
    }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it stores each item over itself
    const subrange& operator=(const subrange& other) { return operator= <subrange>(other); }
};

template <class T>
subrange(vector<T>&, std::size_t, std::size_t) -> subrange<T>;
template <class T>
subrange(const vector<T>&, std::size_t, std::size_t) -> subrange<const T>;
template <class Item>
subrange(subrange<Item>&, std::size_t, std::size_t) -> subrange<Item>;
template <class Item>
subrange(subrange<Item>&&, std::size_t, std::size_t) -> subrange<Item>;

template <class Item>
struct operand_traits<subrange<Item>> {
    template <class Range>
    static auto as_expression(Range& items) {
        return detail::vector_ref<std::conditional_t<std::is_const_v<Range>, const Item, Item>>(
            items.storage());
    }
};

/// Swaps the items. The sizes must match.
template <class T>
void swap(subrange<T>& a, subrange<T>& b) { // NOLINT(performance-noexcept-swap): copies can fail
    static_assert(!std::is_const_v<T>, "a sub-range of constant items cannot be swapped");
    a.swap(b);
}

} // namespace vex

// As in vector.hpp.
namespace std {
using vex::swap; // NOLINT(bugprone-std-namespace-modification)
} // namespace std
