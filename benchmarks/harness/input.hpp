// Random inputs under fixed seeds. Each is made, and sent to each device, once and only if a row uses it.
#pragma once

#include "harness/host_array.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace bench {

template <class T>
class input {
public:
    input(std::size_t size, std::function<void(const host_array<T>&)> fill)
        : size_(size), fill_(std::move(fill)) {}

    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }

    const host_array<T>& host() const {
        if (!host_) fill_(host_.emplace(size_));
        return *host_;
    }

    /// What `upload(host())` returned the first time that `place` was named. It lives as long as this input.
    template <class Upload>
    const auto& copy_in(const std::string& place, Upload upload) const {
        using copy_type = std::invoke_result_t<Upload, const host_array<T>&>;
        std::shared_ptr<void>& copy = copies_[place];
        if (!copy) copy = std::make_shared<copy_type>(upload(host()));
        return *static_cast<const copy_type*>(copy.get());
    }

private:
    std::size_t size_;
    std::function<void(const host_array<T>&)> fill_;
    mutable std::optional<host_array<T>> host_;
    mutable std::map<std::string, std::shared_ptr<void>> copies_;
};

/// Item i of a SplitMix64 sequence, which needs none of the items before it.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t i) {
    std::uint64_t bits = ((seed << 40U) + i) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/// Integers take any value. Reals are whole numbers in [-31, 31]: their sums stay far below 2^24, so every
/// order of addition is exact and results can be compared with `==`.
template <class T>
input<T> random_items(std::size_t size, std::uint64_t seed) {
    return {size, [seed](const host_array<T>& items) {
                items.tabulate([seed](std::size_t i) {
                    if constexpr (std::floating_point<T>)
                        return static_cast<T>(static_cast<int>(random_bits(seed, i) % 63) - 31);
                    else
                        return static_cast<T>(random_bits(seed, i));
                });
            }};
}

/// Keys that number their runs from 0. Each item starts a run with the given probability.
inline input<std::uint32_t> random_runs(std::size_t size, double probability, std::uint64_t seed) {
    const auto threshold = static_cast<std::uint64_t>(probability * 0x1p32);
    return {size, [=](const host_array<std::uint32_t>& keys) {
                keys.tabulate(
                    [=](std::size_t i) { return i > 0 && random_bits(seed, i) >> 32U < threshold; });
                std::partial_sum(keys.begin(), keys.end(), keys.begin());
            }};
}

} // namespace bench
