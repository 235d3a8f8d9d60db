// The caller's arrays, checked, and read alike whether rows have entries of their own or follow patterns.
#pragma once

#include "sparse/indices.hpp"

namespace vex::detail {

/// Adjacent entries of one row.
struct entry_range {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t origin = 0; ///< the column from which theirs count
};

class host_rows {
public:
    /// Throws, naming the first fault. The source must outlive this.
    explicit host_rows(const compressed_rows& source);

    const compressed_rows& source() const { return source_; }
    std::size_t entries_in(std::size_t first_row, std::size_t end_row) const;

    std::size_t pattern_of(std::size_t row) const {
        return source_.row_patterns ? index_at(*source_.row_patterns, row) : row;
    }

    entry_range row(std::size_t number) const {
        const std::size_t pattern = pattern_of(number);
        const std::size_t first = index_at(source_.offsets, pattern);
        return {first, index_at(source_.offsets, pattern + 1) - first, source_.row_patterns ? number : 0};
    }

private:
    void check_offsets() const;
    void check_patterns() const;
    void check_columns(std::size_t first_row, std::size_t end_row) const;
    void require_length(const char* what, const void* data, std::size_t length, std::size_t needed) const;

    const compressed_rows& source_;
};

/// Rows that one thread of the host takes at a time.
inline constexpr std::size_t host_grain = 16 << 10;

} // namespace vex::detail
