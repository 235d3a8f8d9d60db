// The checks that every primitive makes before it changes anything.
#pragma once

#include <vexil/detail/term.hpp>

#include <vector>

namespace vex::detail {

/// Finds the size, queues and partitions that a call's operands share, and throws if they do not.
class layout_finder {
public:
    explicit layout_finder(const char* operation) : operation_(operation) {}

    layout_finder& input(const char* name, const term& items);

    /// Vectors that are stored to and have no queues yet are left out; size_targets() gives them the layout.
    layout_finder& target(const char* name, const term& items);

    /// `spare` queues, or else the current context's, serve if no operand is a vector.
    layout find(const queue_list& spare = {}) const;
    void size_targets(const layout& shape) const;

private:
    void add(const char* name, const slot& place, const operand& bound);
    void check_gathers(const expr_node& node, const operand* operands) const;
    void add_size(const char* name, std::size_t size);

    const char* operation_;
    const char* sized_by_ = nullptr;
    std::size_t size_ = 0;
    const layout* shape_ = nullptr;
    std::vector<const layout*> indexed_; ///< of vectors that are reached by permutation or pointer
    std::vector<vector_storage*> unsized_;
    bool gathers_from_nothing_ = false;
    bool has_empty_position_ = false; ///< as in VexCL, a length of 0 yields to any other size
};

/// A reduction or scan may evaluate an item twice, so it refuses inputs that change vectors.
void require_pure(const char* operation, const term& input);

} // namespace vex::detail
