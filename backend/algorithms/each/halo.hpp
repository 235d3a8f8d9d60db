// Gives each partition copies of some items of a vector, the same ones time after time. Only those travel.
#pragma once

#include "runtime/exchange/exchange.hpp"

#include <vexil/compiled/terms/term.hpp>

#include <vector>

namespace vex::detail {

class halo {
public:
    halo() = default;

    /// `wanted` has the indices of each partition's copies, grouped by the partition that holds them, and
    /// `counts` has a row of the groups' sizes for each. Both are given for this rank's partitions only.
    halo(const layout& source, const type_ref& index, std::vector<buffer> wanted,
         std::vector<std::size_t> counts);

    /// `items` is a vector.
    vector_storage exchange(const term& items, const queue_list& queues) const;

    /// Takes an item for each copy to the partition that holds the original, where they lie like `picks()`.
    vector_storage send_back(const vector_storage& items) const;

    /// For each partition, the places in it of all that it sends.
    const vector_storage& picks() const { return picks_; }

    /// From among the picks of one partition to the copies of another.
    const transfer& route(std::size_t holder, std::size_t part) const {
        return routes_[part * copies_.parts() + holder];
    }

    /// Where a partition's picks for each partition begin, and then their number.
    std::vector<std::uint64_t> group_starts(std::size_t holder) const;

    const layout& copies() const { return copies_; }

private:
    type_ref index_;
    layout copies_;
    layout sent_;
    std::vector<transfer> routes_;
    vector_storage picks_{1};
};

/// Takes items for only some of a halo's picks along its routes. Those for a partition's own copies stay.
class halo_news {
public:
    explicit halo_news(const halo& routes)
        : queues_(routes.copies().queues), starts_(queues_.size() * (queues_.size() + 1)) {}

    /// Says where a partition's items for each partition begin, and then their number. By default it has
    /// none.
    void count(std::size_t holder, const std::vector<std::size_t>& starts);

    /// Comes between `count` and `send`.
    void announce();

    /// Takes the items of this rank's partitions, and returns those that each receives.
    vector_storage send(std::size_t item_bytes, std::vector<buffer> items) const;

private:
    const queue_list& queues_;
    std::vector<std::size_t> starts_; ///< a row for each holder
    layout sent_;
    layout received_;
    std::vector<transfer> transfers_;
};

} // namespace vex::detail
