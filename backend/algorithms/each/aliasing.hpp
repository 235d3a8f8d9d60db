// Makes a call act as if it read all its inputs before writing any output. Where a thread could read an item
// that another has already overwritten, the input is pointed at a copy.
#pragma once

#include "terms/operand.hpp"

#include <span>
#include <vector>

namespace vex::detail {

/// Which items are touched on behalf of index i.
enum class reach {
    own_index, ///< item i alone, unless a permutation says otherwise
    elsewhere
};

class alias_guard {
public:
    /// `work`, if any, are the queues that run the call. Copies are made there, after what they already hold.
    explicit alias_guard(std::span<const backend::command_queue> work = {}) : work_(work) {}

    /// What a target stores to, and what it changes on the way.
    void add_output(const term& output, reach written);

    /// What an expression changes, as with `++`.
    void add_effects(const term& value);

    /// Whether two threads might store to one item, through two of the outputs.
    bool outputs_collide() const;

    bool overlaps(const term& input) const;

    /// Whether the input has the address of an output, through which it may write as well as read.
    bool is_pointed_to_by(const term& input) const;

    /// Whether `protect` would copy any of an input that is read at the call's own index.
    bool endangers(const term& input) const;

    void protect(term& input, reach read);

    /// For what a target itself reads, such as the indices of a permutation.
    void protect_target(term& target);

private:
    struct access {
        access(const operand& bound, reach call);

        vector_storage items;
        std::shared_ptr<const index_map> slice;
        reading reads; ///< `any_item`, unless the call itself keeps to its own index
        bool may_repeat;
    };

    struct snapshot {
        vector_storage original;
        vector_storage copy;
    };

    static bool is_hazard(const access& read, const access& written);

    bool endangers(const operand& input, reach read) const;
    void protect(operand& input, reach read);

    std::span<const backend::command_queue> work_;
    short_list<access, 4> outputs_;
    std::vector<snapshot> snapshots_;
};

bool share_memory(const vector_storage& a, const vector_storage& b);

/// Throws if two of the outputs, which are vectors, are one.
void require_distinct(const char* operation, const std::vector<term>& outputs);

} // namespace vex::detail
