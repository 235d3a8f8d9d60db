// Fills each partition's list of copies, which column_map.hpp describes. Only the listed items travel.
#pragma once

#include "runtime/exchange.hpp"

#include <vexil/detail/term.hpp>

#include <vector>

namespace vex::detail {

class halo {
public:
    halo() = default;

    /// `copied` has each partition's columns, grouped by the partition that holds them.
    halo(const layout& columns, const std::vector<std::vector<std::size_t>>& copied);

    /// `items` is a vector. It blocks if any of them go to another device.
    vector_storage exchange(const term& items, const queue_list& queues) const;

private:
    struct picks {
        type_ref index;
        buffer places; ///< in the partition, of what it sends
    };

    std::vector<picks> picks_;
    std::vector<std::size_t> sent_;
    std::vector<std::size_t> received_;
    std::vector<transfer> transfers_;
};

} // namespace vex::detail
