// The vectors that a primitive writes side by side, and scratch in their shape.
#pragma once

#include <vexil/detail/term.hpp>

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
    vector_storage& resizable(std::size_t column) const { return resizable_of(vectors_[column]); }
    bool are_read_by(const term& input) const;

    const std::vector<term>& terms() const { return vectors_; }

    scratch allocate(const layout& shape) const;
    std::vector<term> terms_of(const scratch& columns) const;

private:
    std::vector<term> vectors_;
};

} // namespace vex::detail
