// How a multivector holds its components, and how expressions and iterators reach them.
#pragma once

#include <vexil/vector.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>

namespace vex::detail {

template <class T, std::size_t N>
struct component_vectors : std::array<vector<T>, N> {
    friend void read_item(const component_vectors& items, std::size_t index, void* host) {
        for (std::size_t c = 0; c < N; ++c)
            detail::read_item(items[c].storage(), index, static_cast<std::byte*>(host) + c * sizeof(T));
    }

    friend void write_item(const component_vectors& items, std::size_t index, const void* host) {
        for (std::size_t c = 0; c < N; ++c)
            detail::write_item(items[c].storage(), index,
                               static_cast<const std::byte*>(host) + c * sizeof(T));
    }
};

/// The items of all components together. Throws if one has been resized on its own.
template <class Multivector>
std::size_t total_size(const Multivector& items) {
    for (std::size_t c = 1; c < Multivector::NDIM; ++c)
        if (items(c).size() != items.size())
            throw error("multivector: " + std::to_string(items.size()) + " items in component 0 but " +
                        std::to_string(items(c).size()) + " in component " + std::to_string(c) +
                        "; the sizes must match");
    return Multivector::NDIM * items.size();
}

/// `Multivector` is const unless the expression may write to it through its address.
template <class Multivector>
struct multivector_ref : leaf<node_kind::vector, typename Multivector::sub_value_type> {
    static constexpr std::size_t components = Multivector::NDIM;

    explicit multivector_ref(Multivector* referred) : target(referred) {}
    void collect(const collector& into) const { detail::refer_to((*target)(into.component)).collect(into); }

    Multivector* target;
};

template <class Multivector>
using component_pointer_t =
    item_pointer_t<std::remove_reference_t<decltype(std::declval<Multivector&>()(0))>>;

/// `&x`: in an expression, the address of the current item; in host code, the address of the multivector.
template <class Multivector>
struct multivector_address
    : node<component_pointer_t<Multivector>, address_operation, multivector_ref<Multivector>> {
    explicit multivector_address(Multivector* items)
        : multivector_address::node(std::in_place, multivector_ref<Multivector>(items)) {}

    operator Multivector*() const { return std::get<0>(this->children).target; }
    Multivector* operator->() const { return *this; }
};

} // namespace vex::detail
