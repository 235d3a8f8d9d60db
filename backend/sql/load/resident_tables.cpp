#include "sql/load/resident_tables.hpp"

#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/queues/state.hpp"
#include "sql/load/column_builder.hpp"

namespace vex::detail::sql {
namespace {

std::size_t default_budget(const queue_list& queues) {
    const auto memory = [](const backend::command_queue& queue) {
        return queue.device().traits().memory_bytes;
    };
    return memory(std::ranges::min(queues, {}, memory)) / 2;
}

std::string full_name(const table_schema& table, std::size_t column) {
    return formatted("{}.{}", table.name, table.columns[column].name);
}

} // namespace

const queue_list& resident_tables::queues() {
    if (!queues_.empty()) return queues_;
    queue_list opened = open_queues_();
    if (opened.empty()) throw error("SQL: the list of queues is empty");
    require_one_process("SQL", opened);
    if (budget_ == 0) budget_ = default_budget(opened);
    return queues_ = std::move(opened);
}

void resident_tables::begin_query() {
    ++query_;
    columns_loaded_ = 0;
}

std::size_t resident_tables::row_count(const table_schema& table) {
    if (const auto known = row_counts_.find(table.name); known != row_counts_.end()) return known->second;
    const std::vector<row> count =
        sqlite_.rows(formatted("SELECT count(*) FROM main.{}", quoted_name(table.name)));
    return row_counts_[table.name] = view_of(count.at(0).at(0)).integer;
}

layout resident_tables::layout_of(const table_schema& table, placement where) {
    const std::size_t rows = row_count(table);
    return where == placement::spread ? layout::share(queues_, rows)
                                      : layout::from_sizes(queues_, std::vector(queues_.size(), rows));
}

row_reader resident_tables::reader(const table_schema& table, const std::vector<std::size_t>& columns) const {
    std::vector<std::string> names;
    for (const std::size_t column : columns) {
        names.push_back(full_name(table, column));
        if (const auto unfit = unfit_columns_.find(names.back()); unfit != unfit_columns_.end())
            decline("{}", unfit->second);
    }
    auto batch = std::make_unique<row_batch>();
    statement rows = table.scan(sqlite_, columns, *batch);
    return {std::move(rows), std::move(names), std::move(batch)};
}

std::size_t resident_tables::resident_column::bytes() const {
    return bytes_of(std::ranges::max(parts, {}, bytes_of));
}

std::size_t resident_tables::bytes() const {
    std::size_t total = 0;
    for (const auto& [key, resident] : columns_)
        total += resident.bytes();
    return total;
}

std::size_t resident_tables::bytes_in_use() const {
    std::size_t total = 0;
    for (const auto& [key, resident] : columns_)
        if (resident.last_query == query_) total += resident.bytes();
    return total;
}

void resident_tables::shrink_to(std::size_t wanted) {
    while (bytes() > std::max(wanted, bytes_in_use()))
        columns_.erase(
            std::ranges::min_element(columns_, {}, [](const auto& each) { return each.second.last_query; }));
}

std::size_t resident_tables::make_room() {
    shrink_to(0);
    return std::max(budget_ - std::min(bytes(), budget_), budget_ / 8);
}

std::size_t resident_tables::working_bytes(std::size_t chunk_bytes) const {
    const std::size_t spare = budget_ - std::min(bytes() + chunk_bytes, budget_);
    return std::max(spare + budget_ / 4, spare); // the sum may wrap around
}

std::vector<std::shared_ptr<void>> resident_tables::limit_pools() {
    std::vector<std::shared_ptr<void>> limits;
    for (const backend::command_queue& queue : queues())
        if (has_own_budget_) limits.push_back(queue.state().memory->limit_to(budget_ / 8));
    return limits;
}

bool resident_tables::holds(const table_schema& table, const std::vector<std::size_t>& columns) const {
    return row_counts_.contains(table.name) && std::ranges::all_of(columns, [&](std::size_t column) {
               return columns_.contains({table.name, column, placement::spread}) ||
                      columns_.contains({table.name, column, placement::copied});
           });
}

bool resident_tables::load(const table_schema& table, const std::vector<std::size_t>& columns,
                           placement where) {
    std::vector<column_key> keys;
    keys.reserve(columns.size());
    for (const std::size_t column : columns)
        keys.push_back({table.name, column, where});
    const std::size_t room = budget_ - std::min(bytes_in_use(), budget_);
    if (const auto tried = oversized_.find(keys); tried != oversized_.end() && room <= tried->second)
        return false;

    const layout shape = layout_of(table, where);
    if (shape.part_size(0) * columns.size() > room) return false; // an item takes a byte at least
    shrink_to(budget_ - std::min(shape.part_size(0) * columns.size() * sizeof(double), budget_));
    std::vector<resident_column> loaded(columns.size(), {.last_query = query_});
    row_reader rows = reader(table, columns);
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        if (part > 0 && where == placement::copied) rows = reader(table, columns);
        const stretch taken = rows.read(queues_[part], shape.part_size(part), room);
        if (taken.size < shape.part_size(part)) {
            oversized_[keys] = room;
            return false;
        }
        for (std::size_t n = 0; n < columns.size(); ++n)
            loaded[n].parts.push_back(taken.columns[n]);
    }

    for (std::size_t n = 0; n < columns.size(); ++n)
        columns_[keys[n]] = std::move(loaded[n]);
    columns_loaded_ += columns.size();
    shrink_to(budget_);
    return true;
}

std::optional<std::vector<stretch>> resident_tables::stretches(const table_schema& table,
                                                               const std::vector<std::size_t>& columns,
                                                               placement where) try {
    if (queues().size() == 1) where = placement::spread;
    std::vector<std::size_t> missing;
    for (const std::size_t column : columns) {
        if (const auto known = columns_.find({table.name, column, where}); known != columns_.end())
            known->second.last_query = query_;
        else
            missing.push_back(column);
    }
    if (!missing.empty() && !load(table, missing, where)) return std::nullopt;

    const layout shape = layout_of(table, where);
    std::vector<stretch> all;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        if (shape.part_size(part) > most_rows) return std::nullopt;
        all.push_back({queues_[part], shape.part_size(part)});
        for (const std::size_t column : columns)
            all.back().columns.push_back(columns_.at({table.name, column, where}).parts[part]);
    }
    return all;
} catch (const unfit_column& unfit) {
    unfit_columns_[unfit.column_name] = unfit.what();
    throw;
}

void resident_tables::forget() {
    columns_.clear();
    row_counts_.clear();
    unfit_columns_.clear();
    oversized_.clear();
}

} // namespace vex::detail::sql
