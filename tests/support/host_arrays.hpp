// Arrays on the host, and NumPy's operations on them as plain loops.
#pragma once

#include <vexil/compiled/algorithms/array_views.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

namespace test {

using grid_shape = std::vector<std::size_t>;
using grid_place = std::vector<std::ptrdiff_t>;

inline std::size_t count_of(const grid_shape& shape) {
    return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

/// In row-major order.
inline void for_each_place(const grid_shape& shape, const std::function<void(const grid_place&)>& visit) {
    grid_place at(shape.size());
    for (std::size_t left = count_of(shape); left > 0; --left) {
        visit(at);
        for (std::size_t k = at.size(); k-- > 0;) {
            if (++at[k] < static_cast<std::ptrdiff_t>(shape[k])) break;
            at[k] = 0;
        }
    }
}

template <class T>
struct host_grid {
    host_grid(grid_shape extents, const std::function<T(const grid_place&)>& item)
        : shape(std::move(extents)) {
        for_each_place(shape, [&](const grid_place& at) { items.push_back(item(at)); });
    }

    /// It broadcasts: the place may have more axes, and any coordinate on those of one item.
    T operator[](const grid_place& at) const {
        std::size_t index = 0;
        for (std::size_t k = 0; k < shape.size(); ++k)
            index = index * shape[k] + (shape[k] == 1 ? 0 : at[at.size() - shape.size() + k]);
        return items.at(index);
    }

    /// At a place that may lie outside.
    T beyond(grid_place at, vex::detail::edge_kind edges, T filling) const {
        using enum vex::detail::edge_kind;
        for (std::size_t k = 0; k < shape.size(); ++k) {
            const auto last = static_cast<std::ptrdiff_t>(shape[k]) - 1;
            while (at[k] < 0 || at[k] > last) {
                if (edges == fill) return filling;
                const std::ptrdiff_t end = at[k] < 0 ? 0 : last;
                at[k] = edges == wrap                 ? at[k] + (at[k] < 0 ? last + 1 : -last - 1)
                        : edges == clamp || last == 0 ? end
                                                      : 2 * end - at[k];
            }
        }
        return (*this)[at];
    }

    /// `fold` gets the items of each result, in row-major order. The folded axes are kept.
    template <class Fold>
    auto folded(const grid_place& axes, const Fold& fold) const {
        grid_shape kept = shape;
        grid_shape across(shape.size(), 1);
        for (const std::ptrdiff_t axis : axes)
            std::swap(kept[axis], across[axis]);
        return host_grid<decltype(fold(items))>(kept, [&](const grid_place& first) {
            std::vector<T> run;
            for_each_place(across, [&](grid_place at) {
                std::ranges::transform(at, first, at.begin(), std::plus());
                run.push_back((*this)[at]);
            });
            return fold(run);
        });
    }

    /// The weights have as many axes.
    host_grid correlated(const host_grid& weights, vex::detail::edge_kind edges, T filling) const {
        return {shape, [&](const grid_place& centre) {
                    T sum{};
                    for_each_place(weights.shape, [&](const grid_place& tap) {
                        grid_place at = centre;
                        for (std::size_t k = 0; k < at.size(); ++k)
                            at[k] += tap[k] - static_cast<std::ptrdiff_t>(weights.shape[k] / 2);
                        sum += weights[tap] * beyond(at, edges, filling);
                    });
                    return sum;
                }};
    }

    grid_shape shape;
    std::vector<T> items;
};

} // namespace test
