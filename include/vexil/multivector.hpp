// Several vectors of one size, which expressions treat alike.
#pragma once

#include <vexil/copy.hpp>
#include <vexil/detail/multivector_nodes.hpp>
#include <vexil/tie.hpp>
#include <vexil/vector.hpp>

#include <array>
#include <cstddef>
#include <iomanip>
#include <memory>
#include <ostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace vex {

/// `N` vectors of one size, which are its components. An assignment acts on each component, in one kernel
/// that reads all its values before it stores any. Host data holds all of component 0, then all of component
/// 1, and so on.
template <class T, std::size_t N>
class multivector : public expression_base {
    static_assert(N > 0, "a multivector needs at least one component");

    using queues = std::vector<backend::command_queue>;
    using vectors = detail::component_vectors<T, N>;
    using reference = detail::multivector_ref<T, N>;
    static constexpr backend::mem_flags read_write = backend::MEM_READ_WRITE;

public:
    static constexpr std::size_t NDIM = N; ///< the number of components

    using subtype = vector<T>; ///< the type of a component
    using sub_value_type = T;  ///< the type of its items
    using value_type = std::array<T, N>;
    using size_type = std::size_t;
    /// What `x[i]` gives: item i of every component. Each access is a transfer.
    using element = detail::item_proxy<value_type, vectors>;
    /// The same, for reading only.
    using const_element = detail::item_proxy<const value_type, vectors>;
    using iterator = detail::vector_iterator<value_type, vectors>;
    using const_iterator = detail::vector_iterator<const value_type, vectors>;

    /// Has no queues. As the target of an assignment it takes the size and queues of the source.
    multivector() = default;

    /// `size` items in each component, whose contents are unspecified.
    multivector(const queues& on, std::size_t size) {
        for (subtype& component : components_)
            component.resize(on, size);
    }

    /// A null pointer gives zeros.
    multivector(const queues& on, std::size_t size, const T* host, backend::mem_flags flags = read_write) {
        for (std::size_t c = 0; c < N; ++c)
            components_[c].resize(on, size, host == nullptr ? nullptr : host + c * size, flags);
    }

    multivector(const queues& on, const std::vector<T>& host, backend::mem_flags flags = read_write)
        : multivector(on, share_of(host.size()), host.data(), flags) {}

    multivector(const queues& on, std::initializer_list<T> host, backend::mem_flags flags = read_write)
        : multivector(on, share_of(host.size()), host.begin(), flags) {}

    /// Every item is a copy of `value`.
    template <detail::fill_value<T> Value>
    multivector(const queues& on, std::size_t size, const Value& value,
                backend::mem_flags flags = read_write) {
        for (subtype& component : components_)
            component.resize(on, size, value, flags);
    }

#ifndef VEXCL_NO_STATIC_CONTEXT_CONSTRUCTORS
    /// On the current context.
    explicit multivector(detail::item_count size) : multivector(current_context(), size.value) {}
#endif

    multivector(const multivector&) = default;
    multivector(multivector&&) noexcept = default;

    /// Takes the size and queues of the expression.
    template <expression E>
        requires detail::expression_of<E, T> && (detail::node_t<const E&>::components == N)
    multivector(const E& value) {
        *this = value;
    }

    /// Item by item, like any other expression: it never resizes a multivector that has queues.
    const multivector& operator=(const multivector& other) {
        if (this != std::addressof(other)) operator= <multivector>(other);
        return *this;
    }

    const multivector& operator=(multivector&& other) noexcept {
        swap(other);
        return *this;
    }

#define VEXIL_MULTIVECTOR_OPERATOR(op)                                \
    /** Takes an expression, or a tuple of one for each component. */ \
    template <detail::values_for<N> Values>                           \
    const multivector& operator op(const Values & values) {           \
        assigned_on({}) op values;                                    \
        return *this;                                                 \
    }
    VEXIL_MULTIVECTOR_OPERATOR(=)
    VEXIL_MULTIVECTOR_OPERATOR(+=)
    VEXIL_MULTIVECTOR_OPERATOR(-=)
    VEXIL_MULTIVECTOR_OPERATOR(*=)
    VEXIL_MULTIVECTOR_OPERATOR(/=)
    VEXIL_MULTIVECTOR_OPERATOR(%=)
    VEXIL_MULTIVECTOR_OPERATOR(&=)
    VEXIL_MULTIVECTOR_OPERATOR(|=)
    VEXIL_MULTIVECTOR_OPERATOR(^=)
    VEXIL_MULTIVECTOR_OPERATOR(<<=)
    VEXIL_MULTIVECTOR_OPERATOR(>>=)
#undef VEXIL_MULTIVECTOR_OPERATOR

    /// Discards the contents. If it throws, the old contents remain.
    void resize(const queues& on, std::size_t size) { *this = multivector(on, size); }
    void resize(detail::item_count size) { resize(current_context(), size.value); }

    /// Writes zeros. The size stays.
    void clear() {
        for (subtype& component : components_)
            component.clear();
    }

    /// Trades memory with the other, without a copy.
    void swap(multivector& other) noexcept { components_.trade_contents(other.components_); }

    /// The number of items in each component.
    std::size_t size() const { return components_[0].size(); }
    /// The queues that hold it.
    const queues& queue_list() const { return components_[0].queue_list(); }

    /// One component.
    subtype& operator()(std::size_t component) { return components_[checked(component)]; }
    const subtype& operator()(std::size_t component) const { return components_[checked(component)]; }

    element operator[](std::size_t index) { return {components_, index}; }
    const_element operator[](std::size_t index) const { return {components_, index}; }

    iterator begin() { return {components_, 0}; }
    iterator end() { return {components_, size()}; }
    const_iterator begin() const { return {components_, 0}; }
    const_iterator end() const { return {components_, size()}; }

    /// The address of each item, in an expression. It also converts to a pointer to this multivector.
    const detail::item_address<multivector, T, reference> operator&() { return {this, refer()}; }
    const detail::item_address<const multivector, const T, reference> operator&() const {
        return {this, refer()};
    }

    /// What stands for it in an expression.
    /// @private
    reference refer() const { return reference(components_); }

    /// The components as the targets of one assignment, which runs on `on` if that has any queues.
    /// @private
    auto assigned_on(const queues& on) {
        return [&]<std::size_t... C>(std::index_sequence<C...>) {
            return detail::tied(detail::tuple_of(components_[C]...), on);
        }(std::make_index_sequence<N>{});
    }

private:
    static std::size_t share_of(std::size_t items) {
        if (items % N == 0) return items / N;
        throw error("multivector: " + std::to_string(items) + " host items do not divide into " +
                    std::to_string(N) + " components of one size");
    }

    static std::size_t checked(std::size_t component) {
        if (component < N) return component;
        throw error("multivector: component " + std::to_string(component) + " but there are only " +
                    std::to_string(N));
    }

    vectors components_;
};

template <class T, std::size_t N>
struct operand_traits<multivector<T, N>> {
    static auto as_expression(const multivector<T, N>& items) { return items.refer(); }
};

/// As the member.
template <class T, std::size_t N>
void swap(multivector<T, N>& a, multivector<T, N>& b) noexcept {
    a.swap(b);
}

/// One component.
template <std::size_t Component, class T, std::size_t N>
    requires(Component < N)
vector<T>& get(multivector<T, N>& items) {
    return items(Component);
}

template <std::size_t Component, class T, std::size_t N>
    requires(Component < N)
const vector<T>& get(const multivector<T, N>& items) {
    return items(Component);
}

/// In either direction, it blocks and resizes nothing.
template <class T, std::size_t N, class U, class Allocator>
void copy(const multivector<T, N>& source, std::vector<U, Allocator>& target) {
    detail::require_host_room(detail::total_size(source), target.size());
    for (std::size_t c = 0; c < N; ++c)
        vex::copy(source(c), target.data() + c * source.size());
}

template <class U, class Allocator, class T, std::size_t N>
void copy(const std::vector<U, Allocator>& source, multivector<T, N>& target) {
    detail::require_host_room(detail::total_size(target), source.size());
    for (std::size_t c = 0; c < N; ++c)
        vex::copy(source.data() + c * target.size(), target(c));
}

/// Prints the items in braces, one to a row, each led by its index.
template <class T, std::size_t N>
std::ostream& operator<<(std::ostream& out, const multivector<T, N>& items) {
    std::vector<T> host(N * items.size());
    vex::copy(items, host);

    std::ostringstream text;
    text.imbue(out.getloc());
    text << '{' << std::scientific << std::setprecision(6);
    for (std::size_t i = 0; i < items.size(); ++i) {
        text << '\n' << std::setw(6) << i << ": (";
        for (std::size_t c = 0; c < N; ++c) {
            if constexpr (std::integral<T>)
                text << ' ' << std::setw(6) << +host[c * items.size() + i];
            else
                text << std::setw(14) << host[c * items.size() + i];
        }
        text << ')';
    }
    return out << text.str() << "\n}\n";
}

} // namespace vex
