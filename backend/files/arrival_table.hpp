// A hash table that numbers 96-bit keys in the order of their arrival. It probes linearly, so that a caller
// who knows the coming keys can fetch their slots early: in a large graph nearly every lookup misses the
// cache.
#pragma once

#include "files/huge_pages.hpp"
#include "files/id_table.hpp"
#include "files/place.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace vex::detail {

inline void require_vertex_count(std::size_t count, place where) {
    if (count > most_file_vertices)
        where.fail("there are more vertices than the limit of ", most_file_vertices);
}

/// It leaves room for a number in 16 bytes.
struct [[gnu::packed, gnu::aligned(4)]] arrival_key {
    std::uint64_t head = 0;
    std::uint32_t rest = 0;

    friend bool operator==(const arrival_key&, const arrival_key&) = default;
};

class arrival_table {
public:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    struct slot {
        arrival_key key;
        std::uint32_t number = vacant;
    };

    /// Where keys are only hashes, a test of an entry's number tells equal ones apart. Elsewhere this serves.
    static bool any_entry(std::uint32_t) { return true; }

    explicit arrival_table(place file) : file_(file) {}

    /// A probe may run on into the next cache line.
    [[gnu::always_inline]] void prefetch(arrival_key key) const {
        const std::size_t home = home_of(key);
        __builtin_prefetch(&slots_[home]);
        __builtin_prefetch(&slots_[after(home, 2)]);
    }

    /// The key's number, or `vacant`.
    std::uint32_t find(arrival_key key) const { return slots_[probe(key, any_entry)].number; }

    /// A new key gets the next number.
    template <class Match>
    std::uint32_t number_of(arrival_key key, const Match& is_match) {
        slot& entry = slots_[probe(key, is_match)];
        if (entry.number != vacant) return entry.number;

        require_vertex_count(size_ + 1, file_);
        const auto number = static_cast<std::uint32_t>(size_++);
        entry = {key, number};
        if (2 * size_ > slots_.size()) grow();
        return number;
    }

    /// The keys with their numbers, in no order.
    std::vector<slot> entries() && {
        std::erase_if(slots_, [](const slot& entry) { return entry.number == vacant; });
        return std::move(slots_);
    }

private:
    /// By the hash's top bits, so that growing writes the new slots nearly in order.
    std::size_t home_of(arrival_key key) const {
        const std::uint64_t folded = key.head + key.rest * 0x9e3779b97f4a7c15;
        return XXH3_64bits(&folded, sizeof folded) >> shift_;
    }
    std::size_t after(std::size_t at, std::size_t steps) const { return (at + steps) & (slots_.size() - 1); }

    /// Where the key is, or would go.
    template <class Match>
    std::size_t probe(arrival_key key, const Match& is_match) const {
        std::size_t at = home_of(key);
        while (slots_[at].number != vacant && !(slots_[at].key == key && is_match(slots_[at].number)))
            at = after(at, 1);
        return at;
    }

    void grow() {
        --shift_;
        for (const slot& entry : std::exchange(slots_, huge_vector<slot>(2 * slots_.size())))
            if (entry.number != vacant) slots_[probe(entry.key, [](std::uint32_t) { return false; })] = entry;
    }

    place file_;
    int shift_ = 64 - 4;
    std::vector<slot> slots_ = std::vector<slot>(16);
    std::size_t size_ = 0;
};

} // namespace vex::detail
