#include "algorithms/order/key_sample.hpp"

#include "algorithms/order/sort_tuning.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace vex::detail {
namespace {

constexpr std::size_t most_listed_keys = 32; // each costs a vector comparison for every few items

} // namespace

key_sample::key_sample(bound_recipe keys, const work_range& where)
    : size_(where.size), keys_(std::min(where.size, std::clamp<std::size_t>(where.size / 512, 128, 2048))) {
    const buffer pairs(where.queue, keys_.size() * sizeof(sampled_key));
    keys.include("device/sample_keys.cl");
    keys.launch(where, {schedule::chunks, {}, file_variant::portable}, "sample_keys", 1,
                argument_list().add(where.size).add(static_cast<std::uint32_t>(keys_.size())).add(pairs));
    pairs.read_bytes(where.queue, 0, pairs.bytes(), keys_.data(), completion::blocking);
    std::ranges::sort(keys_);
    std::ranges::unique_copy(keys_, std::back_inserter(distinct_));
}

std::vector<std::uint64_t> key_sample::few_keys() const {
    if (distinct_.size() > most_listed_keys ||
        std::ranges::adjacent_find(distinct_, {}, &sampled_key::ordered) != distinct_.end())
        return {};
    std::vector<std::uint64_t> listed(distinct_.size());
    std::ranges::transform(distinct_, listed.begin(), &sampled_key::bits);
    return listed;
}

// In bits, from the chance that two keys agree in the digit.
double key_sample::information_in(std::uint32_t shift) const {
    std::array<double, radix> counts{};
    double agreeing = 0;
    for (const sampled_key& key : keys_)
        agreeing += counts[(key.ordered >> shift) % radix]++;
    const auto count = static_cast<double>(keys_.size());
    return -std::log2(std::max(agreeing / (count * (count - 1) / 2), 1.0 / radix));
}

std::size_t key_sample::telling_digits(std::span<const std::uint32_t> shifts) const {
    const bool has_seen_all = 8 * distinct_.size() <= keys_.size();
    double information = 0;
    for (std::size_t digits = 1; digits < shifts.size(); ++digits) {
        const std::uint32_t shift = shifts[shifts.size() - digits];
        const auto are_tied = [&](const sampled_key& a, const sampled_key& b) {
            return a.ordered != b.ordered && a.ordered >> shift == b.ordered >> shift;
        };
        information += information_in(shift);
        if ((has_seen_all || information >= std::log2(size_) + 1) &&
            std::ranges::adjacent_find(distinct_, are_tied) == distinct_.end())
            return digits;
    }
    return shifts.size();
}

} // namespace vex::detail
