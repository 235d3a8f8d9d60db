// The checks that every primitive makes before it changes anything.
#pragma once

#include <vexil/detail/term.hpp>

#include <initializer_list>
#include <vector>

namespace vex::detail {

/// Finds the size and queues that a call's operands share, and throws if they do not. An input that is
/// partitioned unlike the rest is pointed at a copy, so the terms must live until find() returns.
class layout_finder {
public:
    explicit layout_finder(const char* operation) : operation_(operation) {}

    /// A primitive may evaluate an item twice, so it refuses inputs that change vectors.
    layout_finder& input(const char* name, const term& items);
    layout_finder& input(const records& items);

    /// An input that is evaluated once, and so may use ++ and --.
    layout_finder& input_with_effects(const char* name, const term& items);

    /// A size that comes from no operand.
    layout_finder& size(const char* name, std::size_t items);

    /// Vectors that are stored to and have no queues yet are left out; size_targets() gives them the layout.
    layout_finder& target(const char* name, const term& items);

    /// `spare` queues, or else the current context's, serve if no operand is a vector.
    layout find(const queue_list& spare = {}) const;

    /// For a call whose operands have several sizes, but must all be in the contexts of `queues`.
    layout find_on(const queue_list& queues) const;

    void size_targets(const layout& shape) const;

private:
    struct spread_vector {
        const operand* bound;
        bool is_written;
    };

    void add(const char* name, const slot& place, const operand& bound);
    layout common_partition() const;
    void check_gathers(const expr_node& node, const operand* operands) const;

    const char* operation_;
    const char* sized_by_ = nullptr;
    std::size_t size_ = 0;
    const layout* shape_ = nullptr;
    std::vector<const layout*> indexed_; ///< of vectors that are reached by permutation or pointer
    std::vector<const layout*> tables_;  ///< of those whose partitions are each read by index on their own
    std::vector<spread_vector> spread_;  ///< the others that are on several devices
    std::vector<vector_storage*> unsized_;
    std::vector<const operand*> halos_;
    bool has_view_ = false;
    bool gathers_from_nothing_ = false;
    bool has_empty_position_ = false; ///< as in VexCL, a length of 0 yields to any other size
};

/// Those of the first vector that has any, or else the current context's.
queue_list first_queues(std::initializer_list<const term*> operands);

/// Waits for the queues that did the work if an output, which is a vector, lives on others that would not.
void hand_over(const layout& work, const std::vector<term>& outputs);

/// Throws unless the integer type can hold every number below `end`.
void require_indices_below(const char* operation, const type_info& index, std::size_t end);

} // namespace vex::detail
