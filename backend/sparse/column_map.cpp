#include "sparse/column_map.hpp"

#include "base/text.hpp"
#include "base/threads.hpp"
#include "sparse/tuning.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <atomic>
#include <limits>

namespace vex::detail {
namespace {

/// For each column, how often it occurs in a sample of the entries if it is popular, or else 0. Empty if no
/// few columns take a large share.
std::vector<std::uint32_t> popularity(const host_rows& matrix, std::size_t first_row, std::size_t end_row) {
    const compressed_rows& source = matrix.source();
    if (source.row_patterns || first_row == end_row) return {};
    const std::size_t first = index_at(source.offsets, first_row);
    const std::size_t end = index_at(source.offsets, end_row);
    if (!may_have_popular_columns(source.columns, end - first)) return {};

    std::vector<std::uint32_t> counts(source.columns);
    std::size_t samples = 0;
    const std::size_t stride = sampling_stride(end - first);
    for (std::size_t k = first; k < end; k += stride, ++samples)
        ++counts[index_at(source.column_indices, k)];

    const std::size_t threshold = popular_count(source.columns, samples);
    std::size_t covered = 0;
    for (std::uint32_t& count : counts) {
        if (count < threshold) count = 0;
        covered += count;
    }
    if (!copying_pays(covered, samples)) return {};
    return counts;
}

/// Gives a count of 1 to the columns outside [first_own, first_own + own) that the rows use, if they had
/// none.
void mark_copies(const host_rows& matrix, const layout& rows, std::size_t part, std::size_t first_own,
                 std::size_t own, std::vector<std::uint32_t>& counts) {
    counts.resize(matrix.source().columns);
    in_parallel(rows.part_size(part), host_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            const auto [first, count, origin] = matrix.row(rows.offsets[part] + row);
            for (std::size_t k = first; k < first + count; ++k) {
                const std::size_t column = origin + index_at(matrix.source().column_indices, k);
                if (column - first_own < own) continue;
                const std::atomic_ref uses(counts[column]);
                if (uses.load(std::memory_order_relaxed) == 0) uses.store(1, std::memory_order_relaxed);
            }
        }
    });
}

} // namespace

column_map::column_map(const host_rows& matrix, const layout& rows, const layout& columns, std::size_t part)
    : first_own_(columns.offsets[part]), own_(columns.part_size(part)) {
    std::vector<std::uint32_t> counts = popularity(matrix, rows.offsets[part], rows.offsets[part + 1]);
    is_by_popularity_ = !counts.empty();
    if (is_by_popularity_) own_ = 0;
    if (own_ < columns.size()) mark_copies(matrix, rows, part, first_own_, own_, counts);
    if (counts.empty()) return;

    for (std::size_t holder = 0; holder < columns.parts(); ++holder) {
        const std::ptrdiff_t earlier = std::ssize(copied_);
        for (std::size_t column = columns.offsets[holder]; column < columns.offsets[holder + 1]; ++column)
            if (counts[column] != 0) copied_.push_back(column);
        copies_by_holder_.push_back(copied_.size() - earlier);
        const auto rest = std::stable_partition(copied_.begin() + earlier, copied_.end(),
                                                [&](std::size_t column) { return counts[column] > 1; });
        std::stable_sort(copied_.begin() + earlier, rest,
                         [&](std::size_t a, std::size_t b) { return counts[a] > counts[b]; });
    }
    if (copied_.empty()) return;
    if (copied_.size() > std::numeric_limits<std::uint32_t>::max())
        throw error(
            formatted("{}: device {} needs {} copied items, and the limit is 2^32 - 1; use more devices",
                      matrix.source().name, part, copied_.size()));

    copy_numbers_ = std::move(counts);
    for (std::size_t copy = 0; copy < copied_.size(); ++copy)
        copy_numbers_[copied_[copy]] = static_cast<std::uint32_t>(copy + 1);
}

} // namespace vex::detail
