#include "sql/row_reader.hpp"

#include "sql/column_builder.hpp"

#include <future>
#include <numeric>

namespace vex::detail::sql {
namespace {

constexpr std::size_t largest_batch_bytes = std::size_t{1} << 20;
constexpr std::size_t fewest_batches_per_piece = 8;

std::size_t bytes_built(const std::vector<column_builder>& builders) {
    return std::transform_reduce(builders.begin(), builders.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&column_builder::bytes));
}

void move_into(std::vector<column_builder>& builders, std::vector<cell_list>& batch) {
    for (std::size_t column = 0; column < builders.size(); ++column) {
        for (std::size_t i = 0; i < batch[column].size(); ++i)
            builders[column].add(batch[column][i]);
        batch[column].clear();
    }
}

} // namespace

row_reader::row_reader(statement rows, std::vector<std::string> names)
    : rows_(std::move(rows)), names_(std::move(names)), has_more_(rows_.step()) {}

piece row_reader::read(const backend::command_queue& queue, std::size_t rows, std::size_t bytes) {
    std::vector<column_builder> builders;
    builders.reserve(names_.size());
    for (const std::string& name : names_)
        builders.emplace_back(queue, name);
    std::vector<cell_list> filling(names_.size());
    std::vector<cell_list> emptying(names_.size());
    std::future<void> encoding;

    piece taken{queue};
    const auto wants_more = [&] { return has_more_ && taken.size < std::min(rows, most_rows); };
    const std::size_t batch_limit = std::min(bytes / fewest_batches_per_piece, largest_batch_bytes);
    for (;;) {
        std::size_t batch_bytes = 0;
        for (; wants_more() && batch_bytes <= batch_limit; has_more_ = rows_.step(), ++taken.size)
            batch_bytes += rows_.append_row(filling);
        if (encoding.valid()) encoding.get();
        if (!wants_more() || bytes_built(builders) + batch_bytes > bytes) break;
        filling.swap(emptying);
        encoding = std::async(std::launch::async, [&] { move_into(builders, emptying); });
    }

    move_into(builders, filling);
    for (column_builder& builder : builders)
        taken.columns.push_back(builder.finish());
    return taken;
}

} // namespace vex::detail::sql
