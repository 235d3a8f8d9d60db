#include "algorithms/order/key_sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace vex::detail {
namespace {

constexpr std::size_t most_listed_keys = 32; // each costs a vector comparison for every few items

} // namespace

std::vector<sampled_key> sample_keys(const radix_passes& sort) {
    const work_range& where = sort.where();
    const bool in_chunks = sort.plan().pass.order == schedule::chunks;

    // A sample of sqrt(n) / 4 is likely to show ties of a hundred keys, which would slow tiles down.
    const std::size_t wanted = in_chunks ? std::min<std::size_t>(where.size / 512, 2048)
                                         : static_cast<std::size_t>(std::sqrt(where.size) / 4);
    std::vector<sampled_key> keys(std::min(where.size, std::max<std::size_t>(wanted, 128)));

    const buffer pairs(where.queue, keys.size() * sizeof keys[0]);
    const launch_plan plan{sort.plan().pass.order, {in_chunks ? 1 : warp_threads, 1}, file_variant::portable};
    bound_recipe code = sort.key_reader();
    code.include("device/sample_keys.cl");
    code.launch(where, plan, "sample_keys", in_chunks ? 1 : plan.blocks(keys.size()),
                argument_list().add(where.size).add(static_cast<std::uint32_t>(keys.size())).add(pairs));
    pairs.read_bytes(where.queue, 0, pairs.bytes(), keys.data(), completion::blocking);
    return keys;
}

key_sample::key_sample(const radix_passes& sort, std::vector<sampled_key> keys)
    : size_(sort.where().size), in_chunks_(sort.plan().pass.order == schedule::chunks),
      keys_(std::move(keys)) {
    std::ranges::sort(keys_);
    std::ranges::unique_copy(keys_, std::back_inserter(distinct_));
}

std::uint64_t key_sample::varying_bits() const {
    std::uint64_t bits = 0;
    for (const sampled_key& key : distinct_)
        bits |= key.ordered ^ distinct_.front().ordered;
    return bits;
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

// Tiles give up if a key with a thousand copies ties with any other. So where keys repeat, they need enough
// bits to tell apart every such pair that there could be.
double key_sample::information_needed() const {
    const double index_bits = std::log2(size_);
    if (in_chunks_ && 8 * distinct_.size() <= keys_.size()) return 0; // the sample has all the keys
    return in_chunks_ || distinct_.size() == keys_.size() ? index_bits + 1 : 2 * index_bits - 8;
}

std::size_t key_sample::telling_digits(std::span<const std::uint32_t> shifts) const {
    double information = 0;
    for (std::size_t digits = 1; digits < shifts.size(); ++digits) {
        const std::uint32_t shift = shifts[shifts.size() - digits];
        const auto are_tied = [&](const sampled_key& a, const sampled_key& b) {
            return a.ordered != b.ordered && a.ordered >> shift == b.ordered >> shift;
        };
        information += information_in(shift);
        if (information >= information_needed() &&
            std::ranges::adjacent_find(distinct_, are_tied) == distinct_.end())
            return digits;
    }
    return shifts.size();
}

} // namespace vex::detail
