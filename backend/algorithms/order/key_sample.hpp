// What a few keys tell a CPU's radix sort about the passes that it can leave out. All of it is a guess, which
// the sort checks.
#pragma once

#include "launch/bound_recipe.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace vex::detail {

class key_sample {
public:
    /// `keys` has what device/sample_keys.cl needs. Blocks.
    key_sample(bound_recipe keys, const work_range& where);

    /// The bits of every distinct key, in order, if they are few and the order tells them all apart.
    std::vector<std::uint64_t> few_keys() const;

    /// How many of the digits at these ascending bit offsets, taken from the last, leave hardly any two
    /// different keys tied.
    std::size_t telling_digits(std::span<const std::uint32_t> shifts) const;

private:
    struct sampled_key {
        std::uint64_t ordered;
        std::uint64_t bits;
        auto operator<=>(const sampled_key&) const = default;
    };

    double information_in(std::uint32_t shift) const;

    std::size_t size_;
    std::vector<sampled_key> keys_; ///< in order
    std::vector<sampled_key> distinct_;
};

} // namespace vex::detail
