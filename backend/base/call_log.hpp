// What one rank has asked of the shared queues since the ranks last met. A summary of it travels in their
// next meeting, which thus shows whether they have made the same calls.
#pragma once

#include <vexil/compiled/base/digest.hpp>

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace vex::detail {

struct call_log {
    /// A call, or one of its arguments.
    struct entry {
        std::uint64_t hash;
        std::string text;
    };

    /// A copy from the host to some items of one rank. Only that rank need make it.
    struct write {
        std::size_t owner;
        std::uint64_t items; ///< a hash of their place

        auto operator<=>(const write&) const = default;
    };

    /// The ranks compare both arguments, and show the text if either differs.
    void add(std::string text, const digest& details = {}) {
        constexpr std::size_t most_kept = 4096;
        hash = hasher().add(hash).add(text).add(details).finish().low;
        if (first_entries.size() < most_kept) first_entries.push_back({hash, std::move(text)});
    }

    std::uint64_t hash = 0; ///< of all the entries, in order
    std::vector<entry> first_entries;
    std::vector<write> writes;
};

} // namespace vex::detail
