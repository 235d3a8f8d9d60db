// Fits cubic B-splines to scattered points, on the host.
//
// S. Lee, G. Wolberg and S. Y. Shin, "Scattered data interpolation with multilevel B-splines", 1997. Each
// point proposes the least coefficients around it that would meet its value, and each coefficient is a
// weighted mean of its proposals. What is left over is fitted again on a lattice twice as fine.
#pragma once

#include <vexil/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace vex::detail {

/// A box that is cut into cells. It has a coefficient at each corner of a cell, and one more beyond each
/// side.
template <std::size_t N>
class spline_lattice {
public:
    using point = std::array<double, N>;

    struct sample {
        point place;
        double value;
    };

    spline_lattice(const point& low, const point& high, const std::array<std::size_t, N>& cells)
        : low_(low), high_(high), cells_(cells), coefficients_(count_for(cells)) {}

    const point& low() const { return low_; }
    std::size_t cells(std::size_t axis) const { return cells_[axis]; }
    double cells_per_unit(std::size_t axis) const {
        return static_cast<double>(cells_[axis]) / (high_[axis] - low_[axis]);
    }

    /// In row-major order.
    const std::vector<double>& coefficients() const { return coefficients_; }

    /// Adds a fit of the samples' values, and leaves in each what that misses.
    void absorb(std::span<sample> samples) {
        std::vector<double> proposed(coefficients_.size());
        std::vector<double> weights(coefficients_.size());
        for (const sample& each : samples) {
            double squares = 0;
            around(each.place, [&](std::size_t, double weight) { squares += weight * weight; });
            around(each.place, [&](std::size_t index, double weight) {
                proposed[index] += weight * weight * (weight * each.value / squares);
                weights[index] += weight * weight;
            });
        }
        for (std::size_t i = 0; i < proposed.size(); ++i) {
            if (weights[i] > 0) proposed[i] /= weights[i];
            coefficients_[i] += proposed[i];
        }
        for (sample& each : samples)
            around(each.place,
                   [&](std::size_t index, double weight) { each.value -= weight * proposed[index]; });
    }

    /// Halves the cells, and keeps the surface.
    void refine() {
        for (std::size_t axis = 0; axis < N; ++axis)
            refine(axis);
    }

private:
    static constexpr std::size_t most_coefficients = std::size_t{1} << 30;

    static std::size_t count_for(const std::array<std::size_t, N>& cells) {
        std::size_t count = 1;
        for (const std::size_t along : cells) {
            count *= std::min(along, most_coefficients) + 3;
            if (count > most_coefficients)
                throw error(
                    "mba: the lattice would have over 2^30 coefficients; use a coarser grid or fewer levels");
        }
        return count;
    }

    /// Calls `visit(index, weight)` for the 4^N coefficients that reach a point.
    template <class Visit>
    void around(const point& place, const Visit& visit) const {
        std::array<std::size_t, N> first{};
        std::array<std::array<double, 4>, N> basis{};
        for (std::size_t axis = 0; axis < N; ++axis) {
            const double along = (place[axis] - low_[axis]) * cells_per_unit(axis);
            first[axis] = std::min(static_cast<std::size_t>(along), cells_[axis] - 1);
            const double t = along - static_cast<double>(first[axis]);
            const double u = 1 - t;
            basis[axis] = {u * u * u / 6, (4 - 3 * t * t * (1 + u)) / 6, (4 - 3 * u * u * (1 + t)) / 6,
                           t * t * t / 6};
        }
        for (std::size_t corner = 0; corner < std::size_t{1} << 2 * N; ++corner) {
            std::size_t index = 0;
            double weight = 1;
            for (std::size_t axis = 0; axis < N; ++axis) {
                const std::size_t k = corner >> 2 * axis & 3;
                index = index * (cells_[axis] + 3) + first[axis] + k;
                weight *= basis[axis][k];
            }
            visit(index, weight);
        }
    }

    void refine(std::size_t axis) {
        const std::size_t before = cells_[axis] + 3;
        cells_[axis] *= 2;
        const std::size_t after = cells_[axis] + 3;
        std::size_t stride = 1;
        for (std::size_t later = axis + 1; later < N; ++later)
            stride *= cells_[later] + 3;

        std::vector<double> finer(count_for(cells_));
        for (std::size_t i = 0; i < finer.size(); ++i) {
            const std::size_t k = i / stride % after;
            const double* old = &coefficients_[(i / stride / after * before + k / 2) * stride + i % stride];
            finer[i] =
                k % 2 == 0 ? (old[0] + old[stride]) / 2 : (old[0] + 6 * old[stride] + old[2 * stride]) / 8;
        }
        coefficients_ = std::move(finer);
    }

    point low_;
    point high_;
    std::array<std::size_t, N> cells_;
    std::vector<double> coefficients_;
};

/// `grid` counts the first lattice's nodes along each axis. It stops after `levels` lattices, or once the
/// norm of the misses is `tolerance` times that of the values. Samples outside the box are left out.
template <std::size_t N>
spline_lattice<N> fit_splines(const std::array<double, N>& low, const std::array<double, N>& high,
                              std::vector<typename spline_lattice<N>::sample> samples,
                              std::array<std::size_t, N> grid, std::size_t levels, double tolerance) {
    for (std::size_t axis = 0; axis < N; ++axis) {
        if (grid[axis]-- < 2 || !std::isfinite(high[axis] - low[axis]) || high[axis] <= low[axis])
            throw error("mba: axis " + std::to_string(axis) + " needs cmin below cmax, and at least 2 nodes");
        std::erase_if(samples, [&](const auto& each) {
            return !(each.place[axis] >= low[axis] && each.place[axis] <= high[axis]);
        });
    }
    const auto missed = [&] {
        double squares = 0;
        for (const auto& each : samples)
            squares += each.value * each.value;
        return std::sqrt(squares);
    };
    const double allowed = tolerance * missed();

    spline_lattice<N> lattice(low, high, grid);
    lattice.absorb(samples);
    for (std::size_t level = 1; level < levels && missed() > allowed; ++level) {
        lattice.refine();
        lattice.absorb(samples);
    }
    return lattice;
}

} // namespace vex::detail
