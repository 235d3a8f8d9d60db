// Replaces the ids that a file mentions by their ordinals among the distinct ones.
#pragma once

#include "base/huge_pages.hpp"
#include "base/place.hpp"
#include "files/id_lookup.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace vex::detail {

/// 64-bit ids, whose low halves become the vertex numbers in place.
struct id_column {
    std::vector<std::uint32_t> low;
    std::vector<std::uint32_t> high; ///< empty while all are 0

    std::uint64_t operator[](std::size_t i) const {
        return high.empty() ? low[i] : std::uint64_t{high[i]} << 32 | low[i];
    }

    void push_back(std::uint64_t id) {
        if (id > UINT32_MAX || !high.empty()) {
            high.resize(low.size());
            push_back_huge(high, static_cast<std::uint32_t>(id >> 32));
        }
        push_back_huge(low, static_cast<std::uint32_t>(id));
    }
};

/// Returns the distinct ids in order, with their `order_flip` applied.
std::vector<std::uint64_t> number_integers(std::span<id_column> columns, signedness kind, place file);

/// The columns hold positions in `names`, which are distinct. Returns those in order.
name_list number_names(std::span<id_column> columns, const name_list& names, name_order order);

} // namespace vex::detail
