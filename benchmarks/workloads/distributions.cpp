#include "workloads/distributions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

namespace bench {

namespace {

/// Item i is the sum of `step(0)` to `step(i)`.
template <class T, class Step>
input<T> running_sums(std::size_t size, Step step) {
    return {size, [=](const host_array<T>& items) {
                items.tabulate([=](std::size_t i) { return static_cast<T>(step(i)); });
                std::partial_sum(items.begin(), items.end(), items.begin());
            }};
}

/// Uniform in [0, 1).
double random_fraction(std::uint64_t seed, std::uint64_t i) {
    return static_cast<double>(random_bits(seed, i) >> 11U) * 0x1p-53;
}

/// By the transform of Box and Muller.
double normal_deviate(std::uint64_t seed, std::uint64_t i) {
    return std::sqrt(-2 * std::log(1 - random_fraction(seed, 2 * i))) *
           std::cos(2 * std::numbers::pi * random_fraction(seed, 2 * i + 1));
}

/// Spreads small numbers over all the bits of a key.
std::uint64_t key_numbered(std::uint64_t number) {
    return random_bits(0, number + 1);
}

std::size_t segment_count(std::size_t items, std::size_t length) {
    return (items + length - 1) / length;
}

} // namespace

input<float> random_float_bits(std::size_t size, std::uint64_t seed) {
    return tabulated<float>(size, [=](std::size_t i) {
        const std::uint64_t sign_and_fraction = random_bits(seed, i) & 0x807fffffU;
        const std::uint64_t exponent = 1 + random_index(seed, i, 254);
        return std::bit_cast<float>(static_cast<std::uint32_t>(sign_and_fraction | exponent << 23U));
    });
}

input<float> gaussian_floats(std::size_t size, std::uint64_t seed) {
    return tabulated<float>(size, [=](std::size_t i) { return normal_deviate(seed, i); });
}

input<double> gaussian_doubles(std::size_t size, std::uint64_t seed) {
    return tabulated<double>(size, [=](std::size_t i) { return normal_deviate(seed, i); });
}

input<affine> random_affine_maps(std::size_t size, std::uint64_t seed) {
    return tabulated<affine>(size,
                             [=](std::size_t i) { return std::bit_cast<affine>(random_bits(seed, i) | 1U); });
}

input<matrix2> random_matrices(std::size_t size, std::uint64_t seed) {
    return tabulated<matrix2>(size, [=](std::size_t i) {
        const auto [a, b] = std::bit_cast<affine>(random_bits(seed, 2 * i));
        const auto [c, d] = std::bit_cast<affine>(random_bits(seed, 2 * i + 1));
        return matrix2{a | 1U, b & ~1U, c, d | 1U};
    });
}

template <class Key>
input<Key> random_runs(std::size_t size, double probability, std::uint64_t seed) {
    const auto threshold = static_cast<std::uint64_t>(probability * 0x1p32);
    return running_sums<Key>(size,
                             [=](std::size_t i) { return i > 0 && random_bits(seed, i) >> 32U < threshold; });
}

template input<std::uint32_t> random_runs(std::size_t, double, std::uint64_t);
template input<std::int64_t> random_runs(std::size_t, double, std::uint64_t);

input<std::uint32_t> sorted_keys(std::size_t size, std::uint64_t seed) {
    const std::uint64_t step_limit = 2 * sorted_keys_span / size;
    return running_sums<std::uint32_t>(size,
                                       [=](std::size_t i) { return random_index(seed, i, step_limit); });
}

input<std::uint32_t> few_keys(std::size_t size, std::uint64_t distinct, std::uint64_t seed) {
    return tabulated<std::uint32_t>(
        size, [=](std::size_t i) { return key_numbered(random_index(seed, i, distinct)); });
}

template <class Key>
input<Key> zipf_keys(std::size_t size, std::uint64_t seed) {
    return tabulated<Key>(size, [=](std::size_t i) {
        return key_numbered(static_cast<std::uint32_t>(std::exp2(20 * random_fraction(seed, i))));
    });
}

template input<std::uint32_t> zipf_keys(std::size_t, std::uint64_t);
template input<std::uint64_t> zipf_keys(std::size_t, std::uint64_t);

input<std::uint32_t> even_segments(std::size_t items, std::size_t length) {
    return tabulated<std::uint32_t>(segment_count(items, length) + 1,
                                    [=](std::size_t i) { return std::min(i * length, items); });
}

input<std::uint32_t> power_law_segments(std::size_t items, std::size_t mean_length, std::uint64_t seed) {
    const std::size_t segments = segment_count(items, mean_length);
    const auto fill = [=](const host_array<std::uint32_t>& offsets) {
        std::vector<double> shares(segments);
        for (std::size_t k = 0; k < segments; ++k)
            shares[k] = 1 / static_cast<double>(k + 1);
        std::ranges::shuffle(shares, std::mt19937_64(seed));
        std::partial_sum(shares.begin(), shares.end(), shares.begin());
        offsets.tabulate([&](std::size_t i) {
            return i == 0 ? 0
                          : static_cast<std::uint32_t>(shares[i - 1] / shares.back() *
                                                       static_cast<double>(items));
        });
    };
    return {segments + 1, fill};
}

} // namespace bench
