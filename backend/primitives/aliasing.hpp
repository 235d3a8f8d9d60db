// Makes a call act as if it read all its inputs before writing any output. Where a thread could read an item
// that another has already overwritten, the input is pointed at a copy.
#pragma once

#include "core/short_list.hpp"
#include "primitives/slices.hpp"

#include <vexil/detail/term.hpp>

#include <list>
#include <optional>
#include <span>
#include <vector>

namespace vex::detail {

/// Which items are touched on behalf of index i.
enum class reach {
    own_index, ///< item i alone, unless a permutation says otherwise
    elsewhere
};

/// It holds the copies, so it must live until the work is queued.
class alias_guard {
public:
    /// `work`, if any, are the queues that run the call. Copies are made there, after what they already hold.
    explicit alias_guard(std::span<const backend::command_queue> work = {}) : work_(work) {}

    void add_output(const term& output, reach written);

    bool overlaps(const term& input) const;
    void protect(term& input, reach read);

    /// For what a target itself reads, such as the indices of a permutation.
    void protect_target(term& target);

private:
    struct access {
        const vector_storage* vector;
        reach touches;
        std::optional<slice_ref> slice; ///< if there is one, item i is that of the slice
    };

    struct snapshot {
        const vector_storage* original;
        vector_storage copy;
    };

    static access access_of(const std::vector<slot>& slots, const std::vector<operand>& operands,
                            std::size_t n, reach call);
    static bool is_hazard(const access& read, const access& written);

    void protect(const std::vector<slot>& slots, std::vector<operand>& operands, reach read);
    const vector_storage& snapshot_of(const vector_storage& original);

    std::span<const backend::command_queue> work_;
    short_list<access, 4> outputs_;
    std::list<snapshot> snapshots_;
};

bool share_memory(const vector_storage& a, const vector_storage& b);

/// Throws if two of the outputs, which are vectors, are one.
void require_distinct(const char* operation, const std::vector<term>& outputs);

} // namespace vex::detail
