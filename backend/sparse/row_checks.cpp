#include "sparse/row_checks.hpp"

#include "base/text.hpp"
#include "base/threads.hpp"
#include "sparse/given_arrays.hpp"

#include <vexil/error.hpp>

#include <atomic>

namespace vex::detail {
namespace {

constexpr std::size_t checked_rows = 64 << 10; // by one thread at a time

bool wraps_below_zero(std::size_t number) {
    return static_cast<std::ptrdiff_t>(number) < 0;
}

void require_size(const char* name, std::size_t size) {
    if (wraps_below_zero(size))
        throw error(
            formatted("{}: a size is {}; sizes cannot be negative", name, static_cast<std::ptrdiff_t>(size)));
}

std::size_t pattern_of(const char* name, const compressed_rows& source, std::size_t row) {
    if (!source.row_patterns) return row;
    const std::size_t pattern = index_at(*source.row_patterns, row);
    if (pattern >= source.pattern_count)
        throw error(formatted("{}: row {} follows pattern {}, but there are {} patterns, numbered from 0",
                              name, row, spell_index(*source.row_patterns, row), source.pattern_count));
    return pattern;
}

} // namespace

void require_sizes(const matrix_setting& matrix) {
    require_size(matrix.name, matrix.rows);
    require_size(matrix.name, matrix.columns);
}

void require_length(const char* name, const char* what, const given_array& items, std::size_t needed) {
    if (items.length < needed)
        throw error(
            formatted("{}: {} {} are needed, but there are only {}", name, needed, what, items.length));
    if (!items.device && items.host == nullptr && needed > 0)
        throw error(formatted("{}: {} {} are needed, but their pointer is null", name, needed, what));
}

void require_valid_offsets(const matrix_setting& matrix, const compressed_rows& source) {
    require_size(matrix.name, source.pattern_count);
    const given_array& offsets = source.offsets;
    const std::size_t last = source.row_patterns ? source.pattern_count : matrix.rows;
    require_length(matrix.name, "row offsets", offsets, last + 1);

    in_parallel(last + 1, checked_rows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin, earlier = i == 0 ? 0 : index_at(offsets, i - 1); i < end; ++i) {
            const std::size_t offset = index_at(offsets, i);
            if (wraps_below_zero(offset))
                throw error(formatted("{}: row offset {} is {}, which is not the place of any entry",
                                      matrix.name, i, spell_index(offsets, i)));
            if (offset < earlier)
                throw error(formatted(
                    "{}: row offset {} is {}, but the one before it is {}; offsets must not decrease",
                    matrix.name, i, offset, earlier));
            earlier = offset;
        }
    });
    require_length(matrix.name, "column indices", source.column_indices, index_at(offsets, last));
    require_length(matrix.name, "values", source.values, index_at(offsets, last));
}

std::size_t require_valid_columns(const matrix_setting& matrix, const compressed_rows& source) {
    if (source.row_patterns)
        require_length(matrix.name, "pattern numbers", *source.row_patterns, matrix.rows);
    std::atomic<std::size_t> entries = 0;
    in_parallel(matrix.rows, checked_rows, [&](std::size_t first_row, std::size_t end_row) {
        std::size_t seen = 0;
        for (std::size_t row = first_row; row < end_row; ++row) {
            const std::size_t pattern = pattern_of(matrix.name, source, row);
            const std::size_t origin = source.row_patterns ? row : 0;
            const std::size_t end = index_at(source.offsets, pattern + 1);
            for (std::size_t k = index_at(source.offsets, pattern); k < end; ++k, ++seen)
                if (origin + index_at(source.column_indices, k) >= matrix.columns)
                    throw error(formatted(
                        "{}: entry {}, in row {}, has column {}{}, but there are {} columns, numbered from 0",
                        matrix.name, k, row, spell_index(source.column_indices, k),
                        source.row_patterns ? " from the diagonal" : "", matrix.columns));
        }
        entries += seen;
    });
    return entries;
}

} // namespace vex::detail
