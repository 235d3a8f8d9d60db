#include "sql/row_reader.hpp"

#include "sql/column_builder.hpp"

#include <numeric>

namespace vex::detail::sql {
namespace {

constexpr std::size_t rows_between_checks = 64;

std::size_t bytes_built(const std::vector<column_builder>& builders) {
    return std::transform_reduce(builders.begin(), builders.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&column_builder::bytes));
}

} // namespace

row_reader::row_reader(statement rows, std::vector<std::string> names)
    : rows_(std::move(rows)), names_(std::move(names)), has_more_(rows_.step()) {}

piece row_reader::read(const backend::command_queue& queue, std::size_t rows, std::size_t bytes) {
    std::vector<column_builder> builders;
    builders.reserve(names_.size());
    for (const std::string& name : names_)
        builders.emplace_back(queue, name);

    piece taken{queue};
    while (has_more_ && taken.size < std::min(rows, most_rows)) {
        for (std::size_t column = 0; column < builders.size(); ++column)
            builders[column].add(rows_[column]);
        has_more_ = rows_.step();
        if (++taken.size % rows_between_checks == 0 && bytes_built(builders) > bytes) break;
    }
    for (column_builder& builder : builders)
        taken.columns.push_back(builder.finish());
    return taken;
}

} // namespace vex::detail::sql
