// Random inputs under fixed seeds.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"
#include "workloads/maps.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace bench {

/// Item i of a SplitMix64 sequence, which needs none of the items before it.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t i) {
    std::uint64_t bits = ((seed << 40U) + i) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/// Uniform in [0, limit), for a limit of at most 2^32.
constexpr std::uint64_t random_index(std::uint64_t seed, std::uint64_t i, std::uint64_t limit) {
    return (random_bits(seed, i) >> 32U) * limit >> 32U;
}

/// Item i is `item_at(i)`, converted.
template <class T, class Function>
input<T> tabulated(std::size_t size, Function item_at) {
    return {size, [=](const host_array<T>& items) {
                items.tabulate([=](std::size_t i) { return static_cast<T>(item_at(i)); });
            }};
}

/// Integers take any value. Reals are whole numbers in [-31, 31]: their sums stay far below 2^24, so every
/// order of addition is exact and results can be compared with `==`.
template <class T>
input<T> random_items(std::size_t size, std::uint64_t seed) {
    return tabulated<T>(size, [=](std::size_t i) {
        if constexpr (std::floating_point<T>)
            return static_cast<int>(random_bits(seed, i) % 63) - 31;
        else
            return random_bits(seed, i);
    });
}

template <std::integral T>
input<T> random_below(std::size_t size, std::uint64_t limit, std::uint64_t seed) {
    return tabulated<T>(size, [=](std::size_t i) { return random_index(seed, i, limit); });
}

/// Any bit pattern of either sign, but for zeros, subnormals, infinities and NaNs.
input<float> random_float_bits(std::size_t size, std::uint64_t seed);

// Draws from the standard normal distribution, so most have one of a few exponents.
input<float> gaussian_floats(std::size_t size, std::uint64_t seed);
input<double> gaussian_doubles(std::size_t size, std::uint64_t seed);

// These can be inverted, so that no composition of them forgets its first.
input<affine> random_affine_maps(std::size_t size, std::uint64_t seed);
input<matrix2> random_matrices(std::size_t size, std::uint64_t seed);

/// 0, 1, 2...
template <class T>
input<T> ascending_indices(std::size_t size) {
    return tabulated<T>(size, [](std::size_t i) { return i; });
}

/// Keys that number their runs from 0. Each item starts a run with the given probability.
template <class Key>
input<Key> random_runs(std::size_t size, double probability, std::uint64_t seed);

inline constexpr std::uint64_t sorted_keys_span = std::uint64_t{1} << 31U;

/// Keys that rise by random steps, from 0 to about `sorted_keys_span`.
input<std::uint32_t> sorted_keys(std::size_t size, std::uint64_t seed);

/// Even draws from `distinct` random keys.
input<std::uint32_t> few_keys(std::size_t size, std::uint64_t distinct, std::uint64_t seed);

/// Draws from 2^20 random keys. The chance of the k-th is in proportion to log(1 + 1/k), or nearly 1/k.
template <class Key>
input<Key> zipf_keys(std::size_t size, std::uint64_t seed);

/// The offsets that cut `items` into segments of one length, and a last one that may be shorter.
input<std::uint32_t> even_segments(std::size_t items, std::size_t length);

/// The offsets of segments in random order, of which the k-th longest has about 1/k of the longest's length.
input<std::uint32_t> power_law_segments(std::size_t items, std::size_t mean_length, std::uint64_t seed);

} // namespace bench
