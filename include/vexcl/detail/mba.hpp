// Interpolates scattered data: the host fits the surface, and expressions evaluate it.
#pragma once

#include <vexcl/detail/spline_lattice.hpp>
#include <vexil/builtins.hpp>
#include <vexil/lambda.hpp>
#include <vexil/replicate.hpp>
#include <vexil/vector.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

namespace vex {

namespace detail {

template <class Real, std::size_t N>
struct spline_surface {
    template <class... Coordinate>
    symbolic<Real> operator()(const Coordinate&... coordinates) const {
        const std::array<symbolic<Real>, N> place{symbolic<Real>(coordinates)...};
        symbolic<std::uint32_t> first;
        std::array<std::array<symbolic<Real>, 4>, N> basis;
        for (std::size_t axis = 0; axis < N; ++axis) {
            const auto cell_count = static_cast<Real>(cells[axis]);
            const auto along =
                fmin(fmax((place[axis] - low[axis]) * cells_per_unit[axis], number<0>()), cell_count);
            const auto cell = vex::min(vex::cast<std::uint32_t>(along), cells[axis] - 1);
            first = first * (cells[axis] + 3) + cell;
            basis[axis] = cubic_basis(along - cell);
        }
        std::array<symbolic<std::uint32_t>, N> strides;
        strides[N - 1] = number<1>();
        for (std::size_t axis = N - 1; axis > 0; --axis)
            strides[axis - 1] = strides[axis] * (cells[axis] + 3);
        return weighted_sum(0, first, strides, basis);
    }

    /// A literal, which takes no argument of the kernel.
    template <int Value>
    using number = std::integral_constant<int, Value>;

    static std::array<symbolic<Real>, 4> cubic_basis(const symbolic<Real>& t) {
        const auto u = number<1>() - t;
        const auto sixth = vex::cast<Real>(number<1>()) / number<6>();
        const auto middle = [&](const auto& near, const auto& far) {
            return (number<4>() - number<3>() * near * near * (number<1>() + far)) * sixth;
        };
        return {u * u * u * sixth, middle(t, u), middle(u, t), t * t * t * sixth};
    }

    symbolic<Real> weighted_sum(std::size_t axis, symbolic<std::uint32_t> index, const auto& strides,
                                const auto& basis) const {
        if (axis == N) return coefficients[vex::unchecked(index)];
        symbolic<Real> sum;
        for (const symbolic<Real>& weight : basis[axis]) {
            sum += weight * weighted_sum(axis + 1, index, strides, basis);
            index += strides[axis];
        }
        return sum;
    }

    std::array<Real, N> low;
    std::array<Real, N> cells_per_unit;
    std::array<std::uint32_t, N> cells;
    replica<Real> coefficients;
};

} // namespace detail

/// A surface over the box from `cmin` to `cmax`. Beyond the box it has the value of the nearest point of it.
template <std::size_t NDIM, std::floating_point Real = double>
class mba {
public:
    using value_type = Real;
    using point = std::array<Real, NDIM>;        ///< a place in the box
    using index = std::array<std::size_t, NDIM>; ///< the size of a grid
    static constexpr std::size_t ndim = NDIM;    ///< the number of dimensions

    /// Fits the values at those points, beginning on `grid`. Each further level halves the cells.
    mba(const std::vector<backend::command_queue>& queues, const point& cmin, const point& cmax,
        const std::vector<point>& coordinates, const std::vector<Real>& values, const index& grid,
        std::size_t levels = 8, Real tolerance = static_cast<Real>(1e-8))
        : mba(queues, cmin, cmax, coordinates.begin(), coordinates.end(), as_many(coordinates, values), grid,
              levels, tolerance) {}

    template <std::input_iterator Points, std::input_iterator Values>
    mba(const std::vector<backend::command_queue>& queues, const point& cmin, const point& cmax, Points first,
        Points last, Values values, const index& grid, std::size_t levels = 8,
        Real tolerance = static_cast<Real>(1e-8))
        : surface_(upload(queues, detail::fit_splines<NDIM>(widened(cmin), widened(cmax),
                                                            samples(first, last, values), grid, levels,
                                                            tolerance))) {}

    /// One expression for each coordinate.
    template <expression_or_scalar... E>
        requires(sizeof...(E) == NDIM)
    decltype(auto) operator()(const E&... coordinates) const {
        return vex::make_function(surface_)(coordinates...);
    }

private:
    using lattice = detail::spline_lattice<NDIM>;
    using surface = detail::spline_surface<Real, NDIM>;

    static auto as_many(const std::vector<point>& coordinates, const std::vector<Real>& values) {
        if (coordinates.size() != values.size())
            throw error("mba: " + std::to_string(coordinates.size()) + " points but " +
                        std::to_string(values.size()) + " values; the sizes must match");
        return values.begin();
    }

    static typename lattice::point widened(const auto& given) {
        typename lattice::point wide{};
        for (std::size_t axis = 0; axis < NDIM; ++axis)
            wide[axis] = given[axis];
        return wide;
    }

    template <class Points, class Values>
    static std::vector<typename lattice::sample> samples(Points first, Points last, Values values) {
        std::vector<typename lattice::sample> all;
        for (; first != last; ++first, ++values)
            all.push_back({widened(*first), static_cast<double>(*values)});
        return all;
    }

    static surface upload(const std::vector<backend::command_queue>& queues, const lattice& fitted) {
        const std::vector<Real> coefficients(fitted.coefficients().begin(), fitted.coefficients().end());
        surface made{{}, {}, {}, vex::replicate(vector<Real>(queues, coefficients))};
        for (std::size_t axis = 0; axis < NDIM; ++axis) {
            made.low[axis] = static_cast<Real>(fitted.low()[axis]);
            made.cells_per_unit[axis] = static_cast<Real>(fitted.cells_per_unit(axis));
            made.cells[axis] = static_cast<std::uint32_t>(fitted.cells(axis));
        }
        return made;
    }

    surface surface_;
};

} // namespace vex
