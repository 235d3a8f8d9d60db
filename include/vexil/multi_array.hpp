// An array with several axes.
#pragma once

#include <vexil/arrays/stencils.hpp>
#include <vexil/arrays/view.hpp>
#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/copy.hpp>
#include <vexil/vector.hpp>
#include <vexil/views/reduce_axes.hpp>
#include <vexil/views/slice.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace vex {

namespace detail {

/// As a vector_ref, it follows the array through resizes and swaps.
template <class Item>
struct array_ref : vector_ref<Item> {
    array_ref(const vector_storage& items, std::shared_ptr<const array_shape> shape)
        : vector_ref<Item>(items), extents(std::move(shape)) {}

    void collect(const collector& into) const {
        add_array(into, type_of<std::remove_const_t<Item>>(), this->storage, extents);
    }

    const array_shape& own_shape() const { return *extents; }

    std::shared_ptr<const array_shape> extents;
};

/// Before `::`, only types are looked up, so a constant of the same name does not hide this one.
template <std::size_t N>
struct axis_count {
    using ndim = std::integral_constant<std::size_t, N>;
};

} // namespace detail

/// An array of items of type `T`, with `N` axes. It is row-major, over one vector. Each queue holds a
/// stretch of the first axis.
template <class T, std::size_t N>
class multi_array : public vector_expression<multi_array<T, N>>, public detail::axis_count<N> {
    static_assert(N > 0, "a multi_array has at least one axis; vex::device_scalar holds a lone item");

    using queues = std::vector<backend::command_queue>;
    using extent_list = detail::per_axis<N>;

    template <class Item>
    using view = const detail::array_view<detail::array_ref<Item>>;

public:
    using value_type = T;
    using base_type = vector<T>; ///< what vec() gives

    /// The number of axes, as `ndim` or as `ndim::value`.
    static constexpr std::size_t ndim = N;

    /// Has no queues. As the target of an assignment it takes the shape and queues of the expression.
    multi_array() = default;

    /// The contents are unspecified.
    multi_array(const queues& on, const extent_list& shape) { allocate(on, shape, nullptr); }

    multi_array(const queues& on, const extent_list& shape, const T* host) {
        allocate(on, shape, host);
        if (host == nullptr) items_.clear();
    }

    multi_array(const queues& on, const extent_list& shape, const std::vector<T>& host) {
        allocate(on, shape, host.data(), host.size());
    }

    multi_array(const queues& on, const extent_list& shape, std::initializer_list<T> host) {
        allocate(on, shape, host.begin(), host.size());
    }

    /// Every item is a copy of `value`.
    template <detail::fill_value<T> Value>
    multi_array(const queues& on, const extent_list& shape, const Value& value) : multi_array(on, shape) {
        const auto item = static_cast<T>(value);
        items_.storage().fill(std::addressof(item));
    }

    /// Row by row.
    multi_array(const queues& on, const extent_list& shape,
                std::initializer_list<std::initializer_list<T>> rows)
        requires(N == 2 && std::is_arithmetic_v<T>)
    {
        std::vector<T> host;
        for (const std::initializer_list<T> row : rows) {
            detail::require_host_items({shape.values.back()}, row.size());
            host.insert(host.end(), row.begin(), row.end());
        }
        allocate(on, shape, host.data(), host.size());
    }

    /// The expression must broadcast to the shape, or be a vector of its size.
    template <expression E>
        requires detail::expression_of<E, T> && (!detail::fill_value<E, T>)
    multi_array(const queues& on, const extent_list& shape, const E& value) : multi_array(on, shape) {
        if (vex::shape_of(value) == detail::array_shape{size()})
            items_ = value;
        else
            *this = value;
    }

#ifndef VEXCL_NO_STATIC_CONTEXT_CONSTRUCTORS
    explicit multi_array(const extent_gen<N>& shape) : multi_array(current_context(), shape) {}
#endif

    multi_array(const multi_array& other) : vector_expression<multi_array>(), detail::axis_count<N>() {
        *this = other;
    }
    multi_array(multi_array&& other) noexcept { swap(other); }

    /// Takes the shape and queues of the expression, which must have N axes.
    template <expression E>
        requires detail::expression_of<E, T>
    multi_array(const E& value) {
        *this = value;
    }

    /// The expression must broadcast to the array's shape.
    template <detail::expression_of<T> E>
    const multi_array& operator=(const E& value) {
        detail::term lowered = detail::lower_operand(value);
        if (items_.nparts() == 0) set_shape(detail::allocate_like(items_.storage(), lowered, N));
        detail::assign(detail::lower(detail::as_node(*this)), std::move(lowered));
        return *this;
    }

    /// Item by item, like any other expression: it never resizes an array that has queues.
    const multi_array& operator=(const multi_array& other) {
        if (items_.nparts() == 0) {
            items_ = other.items_;
            set_shape(*other.shape_);
        } else if (this != std::addressof(other)) {
            operator= <multi_array>(other);
        }
        return *this;
    }

    /// Takes the other's memory and shape.
    const multi_array& operator=(multi_array&& other) noexcept {
        swap(other);
        return *this;
    }

    /// Discards the contents.
    void resize(const queues& on, const extent_list& shape) { allocate(on, shape, nullptr); }

    /// Trades memory and shape with the other.
    void swap(multi_array& other) noexcept {
        items_.storage().trade_contents(other.items_.storage());
        shape_->swap(*other.shape_);
        std::swap(slice, other.slice);
    }

    /// The items, flat.
    vector<T>& vec() { return items_; }
    const vector<T>& vec() const { return items_; }

    /// The extent of each axis.
    const std::array<std::size_t, N>& shape() const { return slice.dim; }
    /// The number of items; or with an axis, its extent.
    std::size_t size() const { return items_.size(); }
    std::size_t size(std::ptrdiff_t axis) const { return shape()[detail::axis_named("size", axis, N)]; }
    /// The queues that hold it.
    const queues& queue_list() const { return items_.queue_list(); }

    template <std::size_t Axis>
        requires(Axis < N)
    std::size_t size() const {
        return shape()[Axis];
    }

    /// A view of a part. Each axis takes a range, `_`, or an index, which drops it; `new_axis` adds one. Axes
    /// that are left out are whole. With an index for every axis it is one item, as `vec()[i]` is.
    template <detail::axis_choice... Choices>
    decltype(auto) operator()(const Choices&... chosen) {
        return part_of(*this, chosen...);
    }

    template <detail::axis_choice... Choices>
    decltype(auto) operator()(const Choices&... chosen) const {
        return part_of(*this, chosen...);
    }

    template <std::size_t K>
    view<T> operator()(const index_gen<K>& chosen) {
        return {detail::as_node(*this), detail::selecting(*shape_, chosen.ranges)};
    }

    template <std::size_t K>
    view<const T> operator()(const index_gen<K>& chosen) const {
        return {detail::as_node(*this), detail::selecting(*shape_, chosen.ranges)};
    }

    /// Makes flat slices of `vec()`, or of any vector of its size.
    slicer<N> slice{extent_gen<N>()};

private:
    friend struct operand_traits<multi_array>;

    template <class Self, class... Choices>
    static decltype(auto) part_of(Self& self, const Choices&... chosen) {
        static_assert((std::size_t{!std::same_as<Choices, new_axis_t>} + ... + 0) <= N,
                      "the array has fewer axes than there are ranges and indices here");
        if constexpr (sizeof...(Choices) == N && (std::integral<Choices> && ...))
            return self
                .items_[detail::index_at(*self.shape_, std::array{static_cast<std::ptrdiff_t>(chosen)...})];
        else
            return self(index_gen<sizeof...(Choices)>{{detail::chosen_range(chosen)...}});
    }

    void allocate(const queues& on, const extent_list& extents, const T* host,
                  std::size_t host_items = detail::no_length) {
        const detail::array_shape shape(extents.values.begin(), extents.values.end());
        if (host_items != detail::no_length) detail::require_host_items(shape, host_items);
        items_.storage().allocate(detail::row_layout(on, shape), host);
        set_shape(shape);
    }

    void set_shape(const detail::array_shape& shape) {
        *shape_ = shape;
        slice = slicer<N>(shape.data());
    }

    vector<T> items_;
    std::shared_ptr<detail::array_shape> shape_ = std::make_shared<detail::array_shape>(N);
};

template <class T, std::size_t N>
struct operand_traits<multi_array<T, N>> {
    template <class Array>
    static detail::array_ref<std::conditional_t<std::is_const_v<Array>, const T, T>>
    as_expression(Array& array) {
        return {array.items_.storage(), array.shape_};
    }
};

/// Copies the items, row-major, as those of a vector are copied.
template <class T, std::size_t N, detail::host_memory Host>
void copy(const multi_array<T, N>& source, Host&& target, bool blocking = true) {
    vex::copy(source.vec(), target, blocking);
}

template <detail::host_memory Host, class T, std::size_t N>
void copy(Host&& source, multi_array<T, N>& target, bool blocking = true) {
    vex::copy(source, target.vec(), blocking);
}

/// The items of any other expression, and those for a view, pass through a vector. Both block.
template <class E, detail::host_memory Host>
    requires(!detail::is_vector<const E>) && (detail::node_t<const E&>::components == 0)
void copy(const vector_expression<E>& source, Host&& target) {
    vex::copy(vector<detail::storable_t<detail::value_t<const E&>>>(static_cast<const E&>(source)), target);
}

template <detail::host_memory Host, class Source>
void copy(Host&& source, const detail::array_view<Source, true>& target) {
    vector<typename Source::value_type> items(detail::properties_of(detail::lower(target)).first,
                                              target.size());
    vex::copy(source, items);
    target.vec() = items;
}

/// As the member.
template <class T, std::size_t N>
void swap(multi_array<T, N>& a, multi_array<T, N>& b) noexcept {
    a.swap(b);
}

} // namespace vex
