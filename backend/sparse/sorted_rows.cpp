#include "sparse/bands.hpp"

#include "base/threads.hpp"

#include <algorithm>
#include <utility>

namespace vex::detail {

sorted_rows::sorted_rows(const band_source& given) : source_(given) {
    const std::size_t base = given.row(0).first;
    const entry_range last = given.row(given.rows - 1);
    const std::size_t entries = last.first + last.count - base;
    columns_ = std::make_unique_for_overwrite<std::uint32_t[]>(entries);
    values_ = std::make_unique_for_overwrite<std::byte[]>(entries * given.value_bytes);

    in_parallel(given.rows, host_grain, [&](std::size_t begin, std::size_t end) {
        std::vector<std::pair<std::size_t, std::size_t>> order; // column, entry
        for (std::size_t row = begin; row < end; ++row) {
            const entry_range range = given.row(row);
            order.resize(range.count);
            for (std::size_t k = 0; k < range.count; ++k)
                order[k] = {given.column(range, k), range.first + k};
            std::ranges::sort(order);

            std::size_t next = range.first - base;
            for (const auto& [column, entry] : order) {
                given.copy_value(entry, &values_[next * given.value_bytes]);
                columns_[next++] = static_cast<std::uint32_t>(column);
            }
        }
    });

    source_.row = [row = given.row, base](std::size_t number) {
        const entry_range range = row(number);
        return entry_range{range.first - base, range.count};
    };
    source_.columns = columns_.get();
    source_.renumbering = nullptr;
    source_.values = values_.get();
}

} // namespace vex::detail
