// A hash map that numbers 96-bit keys in the order of their arrival. It probes linearly, so that a caller
// who knows the coming keys can fetch their buckets early: in a large graph nearly every lookup misses the
// cache.
#pragma once

#include "base/huge_pages.hpp"
#include "base/place.hpp"
#include "files/id_lookup.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace vex::detail {

inline void require_vertex_count(std::size_t count, place where) {
    if (count > most_file_vertices)
        where.fail("there are more vertices than the limit of {}", most_file_vertices);
}

/// It leaves room for a number in 16 bytes.
struct [[gnu::packed, gnu::aligned(4)]] arrival_key {
    std::uint64_t head = 0;
    std::uint32_t rest = 0;

    friend bool operator==(const arrival_key&, const arrival_key&) = default;
};

class arrival_map {
public:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    struct bucket {
        arrival_key key;
        std::uint32_t number = vacant;
    };

    /// Where keys are only hashes, a test of an entry's number tells equal ones apart. Elsewhere this serves.
    static bool any_entry(std::uint32_t) { return true; }

    explicit arrival_map(place file) : file_(file) {}

    /// A probe may run on into the next cache line.
    [[gnu::always_inline]] void prefetch(arrival_key key) const {
        const std::size_t home = home_of(key);
        __builtin_prefetch(&buckets_[home]);
        __builtin_prefetch(&buckets_[after(home, 2)]);
    }

    /// The key's number, or `vacant`.
    std::uint32_t find(arrival_key key) const { return buckets_[probe(key, any_entry)].number; }

    /// A new key gets the next number.
    template <class Match>
    std::uint32_t number_of(arrival_key key, const Match& is_match) {
        bucket& entry = buckets_[probe(key, is_match)];
        if (entry.number != vacant) return entry.number;

        require_vertex_count(size_ + 1, file_);
        const auto number = static_cast<std::uint32_t>(size_++);
        entry = {key, number};
        if (2 * size_ > buckets_.size()) grow();
        return number;
    }

    /// The keys with their numbers, in no order.
    std::vector<bucket> entries() && {
        std::erase_if(buckets_, [](const bucket& entry) { return entry.number == vacant; });
        return std::move(buckets_);
    }

private:
    /// By the hash's top bits, so that growing writes the new buckets nearly in order.
    std::size_t home_of(arrival_key key) const {
        const std::uint64_t folded = key.head + key.rest * 0x9e3779b97f4a7c15;
        return XXH3_64bits(&folded, sizeof folded) >> shift_;
    }
    std::size_t after(std::size_t at, std::size_t steps) const {
        return (at + steps) & (buckets_.size() - 1);
    }

    /// Where the key is, or would go.
    template <class Match>
    std::size_t probe(arrival_key key, const Match& is_match) const {
        std::size_t at = home_of(key);
        while (buckets_[at].number != vacant && !(buckets_[at].key == key && is_match(buckets_[at].number)))
            at = after(at, 1);
        return at;
    }

    void grow() {
        --shift_;
        for (const bucket& entry : std::exchange(buckets_, huge_vector<bucket>(2 * buckets_.size())))
            if (entry.number != vacant)
                buckets_[probe(entry.key, [](std::uint32_t) { return false; })] = entry;
    }

    place file_;
    int shift_ = 64 - 4;
    std::vector<bucket> buckets_ = std::vector<bucket>(16);
    std::size_t size_ = 0;
};

} // namespace vex::detail
