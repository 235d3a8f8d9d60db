#include "sql/load/row_reader.hpp"

#include "sql/load/column_builder.hpp"

#include <future>
#include <numeric>

namespace vex::detail::sql {
namespace {

// The encoder sends its blocks in bursts, and with smaller batches SQLite would wait for those.
constexpr std::size_t largest_batch_bytes = std::size_t{8} << 20;
constexpr std::size_t fewest_batches_per_stretch = 32;

std::size_t bytes_built(const std::vector<column_builder>& builders) {
    return std::transform_reduce(builders.begin(), builders.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&column_builder::bytes));
}

void move_into(std::vector<column_builder>& builders, value_queue& batch) {
    auto builder = builders.begin();
    batch.drain([&](const value_view& item) {
        builder->add(item);
        if (++builder == builders.end()) builder = builders.begin();
    });
}

} // namespace

row_reader::row_reader(statement rows, std::vector<std::string> names, std::unique_ptr<row_batch> batch)
    : filling_(std::move(batch)), rows_(std::move(rows)), names_(std::move(names)), has_more_(rows_.step()) {}

stretch row_reader::read(const backend::command_queue& queue, std::size_t rows, std::size_t bytes) {
    std::vector<column_builder> builders;
    builders.reserve(names_.size());
    for (const std::string& name : names_)
        builders.emplace_back(queue, name);
    value_queue emptying;
    std::future<void> encoding;

    row_batch& batch = *filling_;
    batch.columns = names_.size();
    batch.rows = 0;
    batch.most_rows = std::min(rows, most_rows);
    batch.most_bytes = std::min(bytes / fewest_batches_per_stretch, largest_batch_bytes);
    for (;;) {
        for (; has_more_ && batch.has_room(); has_more_ = rows_.step())
            rows_.append_row(batch);
        if (encoding.valid()) encoding.get();
        if (!has_more_ || batch.rows == batch.most_rows ||
            bytes_built(builders) + batch.values.bytes() > bytes)
            break;
        std::swap(batch.values, emptying);
        encoding = std::async(std::launch::async, [&] { move_into(builders, emptying); });
    }

    move_into(builders, batch.values);
    stretch taken{queue, batch.rows};
    for (column_builder& builder : builders)
        taken.columns.push_back(builder.finish());
    return taken;
}

} // namespace vex::detail::sql
