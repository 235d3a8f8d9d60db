// Many random streams in one kernel, and what they should hold.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/element_index.hpp>
#include <vexil/random.hpp>
#include <vexil/tie.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <tuple>

namespace test {

/// Philox with 10 rounds. The key is that of VexCL's streams, with these bits flipped.
template <class Word, std::size_t N>
std::array<Word, N> philox(std::array<Word, N> x, std::array<Word, 2> flipped = {}) {
    constexpr bool is_wide = sizeof(Word) == 8;
    const auto either = [](std::uint64_t narrow, std::uint64_t wide) {
        return Word(is_wide ? wide : narrow);
    };
    const auto high = [](Word a, Word b) { return Word(__uint128_t{a} * b >> 8 * sizeof(Word)); };

    std::array<Word, 2> key{0x12345678 ^ flipped[0], 0x12345678 ^ flipped[1]};
    for (int round = 0; round < 10; ++round) {
        if constexpr (N == 2) {
            const Word m = either(0xD256D193, 0xD2B74407B1CE6E93);
            x = {high(m, x[0]) ^ key[0] ^ x[1], m * x[0]};
        } else {
            const Word m0 = either(0xD2511F53, 0xD2E7470EE14C6C93);
            const Word m1 = either(0xCD9E8D57, 0xCA5A826395121157);
            x = {high(m1, x[2]) ^ key[0] ^ x[1], m1 * x[2], high(m0, x[0]) ^ key[1] ^ x[3], m0 * x[0]};
        }
        key[0] += either(0x9E3779B9, 0x9E3779B97F4A7C15);
        key[1] += either(0xBB67AE85, 0xBB67AE8584CAA73B);
    }
    return x;
}

template <class Word, std::size_t N>
std::array<Word, N> counter_of(std::uint64_t index, std::uint64_t seed) {
    std::array<Word, N> counter{};
    for (std::size_t k = 0; k < N; ++k)
        counter[k] = static_cast<Word>(k % 2 == 0 ? index : seed);
    if (sizeof(Word) == 4 && N == 2) counter[1] ^= static_cast<Word>((index >> 32) * 0x85EBCA6B);
    return counter;
}

/// What the high halves of the index and of the seed do to the key.
template <class Word, std::size_t N>
std::array<Word, 2> key_bits_of(std::uint64_t index, std::uint64_t seed) {
    if (sizeof(Word) == 8) return {};
    const auto of_seed = static_cast<Word>(seed >> 32);
    const auto of_index = static_cast<Word>((index >> 32) * 0x9E3779B9);
    return {N == 2 ? of_seed ^ of_index : of_seed, of_index};
}

/// The first bytes of `words`, as lanes.
template <class Lane, std::size_t Count, class Words>
std::array<Lane, Count> uniform_lanes(const Words& words) {
    std::array<Lane, Count> lanes{};
    std::memcpy(lanes.data(), words.data(), sizeof lanes);
    if constexpr (std::floating_point<Lane>) {
        using bits = std::conditional_t<sizeof(Lane) == 4, std::uint32_t, std::uint64_t>;
        for (Lane& lane : lanes)
            lane = static_cast<Lane>(std::bit_cast<bits>(lane)) / static_cast<Lane>(~bits{0});
    }
    return lanes;
}

template <class T>
using lanes_of = std::array<vex::detail::lane_t<T>, vex::detail::lane_count<T>>;

template <class T>
lanes_of<T> expected_lanes(vex::Random<T>, std::uint64_t index, std::uint64_t seed) {
    using word = std::conditional_t<sizeof(T) < 32, std::uint32_t, std::uint64_t>;
    using lane = vex::detail::lane_t<T>;
    constexpr std::size_t words = sizeof(T) <= 8 ? 2 : 4;
    lanes_of<T> lanes = uniform_lanes<lane, vex::detail::lane_count<T>>(
        philox(counter_of<word, words>(index, seed), key_bits_of<word, words>(index, seed)));
    if constexpr (std::floating_point<lane>)
        std::ranges::replace(lanes, lane{1}, std::nextafter(lane{1}, lane{0}));
    return lanes;
}

template <class T>
lanes_of<T> expected_lanes(vex::RandomNormal<T>, std::uint64_t index, std::uint64_t seed) {
    using lane = vex::detail::lane_t<T>;
    auto words = counter_of<std::uint32_t, sizeof(lane) / 2>(index, seed);
    lanes_of<T> lanes{};
    for (std::size_t k = 0; k < lanes.size(); ++k) {
        if (k % 2 == 0) words = philox(words, key_bits_of<std::uint32_t, sizeof(lane) / 2>(index, seed));
        const auto [u, v] = uniform_lanes<lane, 2>(words);
        const double angle = 2 * std::numbers::pi * v;
        lanes[k] = static_cast<lane>(std::sqrt(-2 * std::log(u == 0 ? 0x1p-33 : double{u})) *
                                     (k % 2 == 0 ? std::cos(angle) : std::sin(angle)));
    }
    return lanes;
}

/// One kernel draws `size` items of each stream, from index `first` on.
template <class... Streams>
auto draw(const queue_list& queues, std::size_t size, std::uint64_t first, std::uint64_t seed) {
    std::tuple drawn{vex::vector<typename Streams::value_type>(queues, size)...};
    std::apply(
        [&](auto&... each) {
            vex::tie(each...) = std::make_tuple(Streams()(vex::element_index(first), seed)...);
        },
        drawn);
    return drawn;
}

/// Lanes may be off by `slack` times their type's epsilon.
template <class Stream, class T>
verdict follows(const vex::vector<T>& drawn, std::uint64_t first, std::uint64_t seed, double slack) {
    const double allowed = slack * std::numeric_limits<vex::detail::lane_t<T>>::epsilon();
    const std::vector<T> items = download(drawn);
    for (std::size_t i = 0; i < items.size(); ++i) {
        const auto found = std::bit_cast<lanes_of<T>>(items[i]);
        const lanes_of<T> wanted = expected_lanes(Stream(), first + i, seed);
        for (std::size_t k = 0; k < found.size(); ++k)
            if (found[k] != wanted[k] && !(std::abs(double(found[k]) - double(wanted[k])) < allowed))
                return failure(Stream::name(), ": lane ", k, " of item ", i, " is ", +found[k], ", not ",
                               +wanted[k]);
    }
    return true;
}

template <class... Streams>
void check_streams(const queue_list& queues, std::size_t size, std::uint64_t first, std::uint64_t seed,
                   double slack = 0) {
    const auto check = [](const verdict& outcome) { BOOST_TEST(outcome); };
    std::apply([&](const auto&... drawn) { (check(follows<Streams>(drawn, first, seed, slack)), ...); },
               draw<Streams...>(queues, size, first, seed));
}

} // namespace test
