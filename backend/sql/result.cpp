#include <vexil/sql/result.hpp>

#include "files/words.hpp"
#include "sql/sqlite/value_view.hpp"

#include <algorithm>
#include <array>

namespace vex::detail::sql {
namespace {

value_view item_at(const answer& rows, std::size_t index, std::size_t column) {
    const value_list& items = rows.columns.at(column);
    if (index >= items.size())
        throw error(formatted("SQL: there is no row {} in a result of {}", index, items.size()));
    return items[index];
}

[[noreturn]] void refuse_item(const answer& rows, std::size_t index, std::size_t column,
                              std::string_view wanted) {
    constexpr std::array classes{"NULL", "an integer", "a real", "text", "a blob"};
    const value_view item = item_at(rows, index, column);
    throw error(formatted("SQL: {} in row {} is {}, which does not fit in {}{}", rows.names[column], index,
                          classes.at(static_cast<std::size_t>(item.type)), wanted,
                          item.type == storage_class::null ? "; use std::optional" : ""));
}

} // namespace

std::size_t column_id::index_in(const std::vector<std::string>& names) const {
    if (const auto* index = std::get_if<std::size_t>(&id_)) {
        if (*index < names.size()) return *index;
        throw error(formatted("SQL: there is no column {} among {}", *index, names.size()));
    }
    const std::string_view name = std::get<std::string_view>(id_);
    const auto found = std::ranges::find(names, lower_case(name), lower_case);
    if (found == names.end())
        throw error(formatted("SQL: no column is called {}; there are {}", name, join(names, ", ")));
    return found - names.begin();
}

} // namespace vex::detail::sql

namespace vex::sql {

using namespace detail::sql;
using detail::formatted;

std::size_t result::size() const {
    return answer_->columns.empty() ? 0 : answer_->columns.front().size();
}

const std::vector<std::string>& result::names() const {
    return answer_->names;
}

bool result::ran_on_device() const {
    return answer_->ran_on_device;
}

const std::string& result::explain() const {
    return answer_->explanation;
}

row result::operator[](std::size_t index) const {
    row items(names().size());
    for (std::size_t number = 0; number < items.size(); ++number)
        read({index, number}, items[number]);
    return items;
}

std::vector<row> result::rows() const {
    std::vector<row> all(size());
    for (std::size_t index = 0; index < all.size(); ++index)
        all[index] = (*this)[index];
    return all;
}

void result::require_room(std::size_t rows, std::size_t columns) const {
    if (rows < size()) throw vex::error(formatted("copy_rows: {} rows but room for {}", size(), rows));
    if (columns != names().size())
        throw vex::error(formatted("copy_rows: {} columns but {} members", names().size(), columns));
}

bool result::is_null(place where) const {
    return item_at(*answer_, where.row, where.column).type == storage_class::null;
}

std::int64_t result::integer_at(place where, std::int64_t least, std::uint64_t most) const {
    const value_view item = item_at(*answer_, where.row, where.column);
    if (item.type != storage_class::integer || item.integer < least || std::cmp_greater(item.integer, most))
        refuse_item(*answer_, where.row, where.column, formatted("an integer from {} to {}", least, most));
    return item.integer;
}

double result::real_at(place where) const {
    const value_view item = item_at(*answer_, where.row, where.column);
    if (item.type == storage_class::integer) return static_cast<double>(item.integer);
    if (item.type != storage_class::real) refuse_item(*answer_, where.row, where.column, "a number");
    return item.real;
}

void result::read(place where, value& into) const {
    into = value_of(item_at(*answer_, where.row, where.column));
}

void result::read(place where, std::string& into) const {
    const value_view item = item_at(*answer_, where.row, where.column);
    if (!item.is_string()) refuse_item(*answer_, where.row, where.column, "a string");
    into = item.bytes;
}

void result::read(place where, std::span<char> into) const {
    const value_view item = item_at(*answer_, where.row, where.column);
    if (!item.is_string() || item.bytes.size() >= into.size())
        refuse_item(*answer_, where.row, where.column, formatted("char[{}]", into.size()));
    std::fill(std::ranges::copy(item.bytes, into.begin()).out, into.end(), '\0');
}

} // namespace vex::sql
