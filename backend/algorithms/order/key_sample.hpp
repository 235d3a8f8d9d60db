// What a few keys tell a radix sort about the passes that it can leave out. All of it is a guess, which the
// sort checks.
#pragma once

#include "algorithms/order/radix_passes.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace vex::detail {

struct sampled_key {
    std::uint64_t ordered;
    std::uint64_t bits;
    auto operator<=>(const sampled_key&) const = default;
};

/// Blocks.
std::vector<sampled_key> sample_keys(const radix_passes& sort);

class key_sample {
public:
    key_sample(const radix_passes& sort, std::vector<sampled_key> keys);

    /// Of the numbers that the keys are ordered by.
    std::uint64_t varying_bits() const;

    /// The bits of every distinct key, in order, if they are few and the order tells them all apart.
    std::vector<std::uint64_t> few_keys() const;

    /// How many of the digits at these ascending bit offsets, taken from the last, leave hardly any two
    /// different keys tied.
    std::size_t telling_digits(std::span<const std::uint32_t> shifts) const;

private:
    double information_in(std::uint32_t shift) const;
    double information_needed() const;

    std::size_t size_;
    bool in_chunks_;
    std::vector<sampled_key> keys_; ///< in order
    std::vector<sampled_key> distinct_;
};

} // namespace vex::detail
