#include "sparse/host_rows.hpp"

#include "base/text.hpp"
#include "base/threads.hpp"

#include <vexil/error.hpp>

namespace vex::detail {
namespace {

bool wraps_below_zero(std::size_t number) {
    return static_cast<std::ptrdiff_t>(number) < 0;
}

std::string spell_index(const index_array& array, std::size_t i) {
    const std::size_t index = index_at(array, i);
    return array.is_signed ? formatted("{}", static_cast<std::ptrdiff_t>(index)) : formatted("{}", index);
}

} // namespace

host_rows::host_rows(const compressed_rows& source) : source_(source) {
    for (const std::size_t size : {source.rows, source.columns, source.pattern_count})
        if (wraps_below_zero(size))
            throw error(formatted("{}: a size is {}; sizes cannot be negative", source.name,
                                  static_cast<std::ptrdiff_t>(size)));
    if (source.rows == 0) return;
    if (source.row_patterns) check_patterns();
    check_offsets();
    in_parallel(source.rows, host_grain,
                [&](std::size_t begin, std::size_t end) { check_columns(begin, end); });
}

std::size_t host_rows::entries_in(std::size_t first_row, std::size_t end_row) const {
    std::size_t entries = 0;
    for (std::size_t number = first_row; number < end_row; ++number)
        entries += row(number).count;
    return entries;
}

void host_rows::require_length(const char* what, const void* data, std::size_t length,
                               std::size_t needed) const {
    if (length < needed)
        throw error(
            formatted("{}: {} {} are needed, but there are only {}", source_.name, needed, what, length));
    if (data == nullptr && needed > 0)
        throw error(formatted("{}: {} {} are needed, but their pointer is null", source_.name, needed, what));
}

void host_rows::check_patterns() const {
    const index_array& patterns = *source_.row_patterns;
    require_length("pattern numbers", patterns.data, patterns.length, source_.rows);
    for (std::size_t number = 0; number < source_.rows; ++number)
        if (pattern_of(number) >= source_.pattern_count)
            throw error(formatted("{}: row {} follows pattern {}, but there are {} patterns, numbered from 0",
                                  source_.name, number, spell_index(patterns, number),
                                  source_.pattern_count));
}

void host_rows::check_offsets() const {
    const index_array& offsets = source_.offsets;
    const std::size_t last = source_.row_patterns ? source_.pattern_count : source_.rows;
    require_length("row offsets", offsets.data, offsets.length, last + 1);

    std::size_t end = 0;
    for (std::size_t i = 0; i <= last; ++i) {
        const std::size_t offset = index_at(offsets, i);
        if (wraps_below_zero(offset))
            throw error(formatted("{}: row offset {} is {}, which is not the place of any entry",
                                  source_.name, i, spell_index(offsets, i)));
        if (offset < end)
            throw error(
                formatted("{}: row offset {} is {}, but the one before it is {}; offsets must not decrease",
                          source_.name, i, offset, end));
        end = offset;
    }
    require_length("column indices", source_.column_indices.data, source_.column_indices.length, end);
    require_length("values", source_.values, source_.value_count, end);
}

void host_rows::check_columns(std::size_t first_row, std::size_t end_row) const {
    const index_array& columns = source_.column_indices;
    for (std::size_t number = first_row; number < end_row; ++number) {
        const auto [first, count, origin] = row(number);
        for (std::size_t k = first; k < first + count; ++k)
            if (origin + index_at(columns, k) >= source_.columns)
                throw error(formatted(
                    "{}: entry {}, in row {}, has column {}{}, but there are {} columns, numbered from 0",
                    source_.name, k, number, spell_index(columns, k),
                    source_.row_patterns ? " from the diagonal" : "", source_.columns));
    }
}

} // namespace vex::detail
