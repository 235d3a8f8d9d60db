// The vectors that a primitive writes side by side, and scratch in their shape.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <vector>

namespace vex::detail {

class output_columns {
public:
    using scratch = std::vector<vector_storage>;

    /// Each term is a vector. Throws if two are the same.
    output_columns(const char* operation, std::vector<term> vectors);

    std::size_t size() const { return vectors_.size(); }
    const vector_storage& operator[](std::size_t column) const { return vector_of(vectors_[column]); }
    bool are_views() const;
    bool are_read_by(const term& input) const;

    const std::vector<term>& terms() const { return vectors_; }

    scratch allocate(const layout& shape) const;
    std::vector<term> terms_of(const scratch& columns) const;

    /// Gives each output the items that `shape` counts in its results. See `deliver`.
    void replace(const scratch& results, const layout& shape) const;

private:
    const char* operation_;
    std::vector<term> vectors_;
};

/// Throws if the output is a sub-range, which cannot grow, and has fewer items.
void require_room_in(const char* operation, const vector_storage& output, std::size_t items);

/// Gives a vector the layout `shape` and the memory of `results`. A sub-range gets their items at its front.
void deliver(const vector_storage& results, const layout& shape, vector_storage output);

} // namespace vex::detail
