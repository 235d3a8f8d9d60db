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
    component_vectors() { fix(); }
    component_vectors(const component_vectors& other) : std::array<vector<T>, N>(other) { fix(); }
    component_vectors(component_vectors&& other) noexcept : component_vectors() { trade_contents(other); }

    void fix() {
        for (vector<T>& component : *this)
            component.storage().make_component();
    }

    void trade_contents(component_vectors& other) noexcept {
        for (std::size_t c = 0; c < N; ++c)
            (*this)[c].storage().trade_contents(other[c].storage());
    }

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

template <class T, std::size_t N>
struct multivector_ref : leaf<node_kind::vector, T> {
    static constexpr std::size_t components = N;

    explicit multivector_ref(const component_vectors<T, N>& items)
        : storages(std::apply([](const auto&... each) { return std::array{each.storage()...}; },
                              static_cast<const std::array<vector<T>, N>&>(items))) {}

    void collect(const collector& into) const { into.add_vector(type_of<T>(), storages[into.component]); }

    std::array<vector_storage, N> storages;
};

} // namespace vex::detail
