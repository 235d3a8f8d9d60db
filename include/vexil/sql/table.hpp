// Rows of a database as columns on the devices.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/sql/result.hpp>
#include <vexil/vector.hpp>

namespace vex {

namespace detail::sql {

struct loaded_rows;

} // namespace detail::sql

namespace sql {

/// The rows as they were when they were loaded. Copies share them.
class table {
public:
    /// @private
    explicit table(std::shared_ptr<const detail::sql::loaded_rows> rows) : rows_(std::move(rows)) {}

    /// The number of rows.
    std::size_t size() const;
    /// The names of the columns.
    const std::vector<std::string>& names() const;

    /// A new vector on the database's devices. Text and blobs give their indices in the dictionary. Throws
    /// if a value does not fit in T, or if one is NULL and nothing is given to stand for it.
    template <class T>
        requires std::is_arithmetic_v<T>
    vector<T> column(detail::sql::column_id name, std::optional<T> for_null = {}) const {
        vector<T> items(queues(), size());
        copy_column(name.index_in(names()), detail::type_of<T>(), for_null ? &*for_null : nullptr,
                    items.storage());
        return items;
    }

    /// 1 where the column is NULL, and 0 elsewhere.
    vector<int> nulls(detail::sql::column_id name) const;

    /// The distinct texts or blobs of a column, in byte order.
    std::vector<std::string> dictionary(detail::sql::column_id name) const;

private:
    const std::vector<backend::command_queue>& queues() const;
    void copy_column(std::size_t number, const detail::type_ref& type, const void* for_null,
                     const detail::vector_storage& into) const;

    detail::checked<std::shared_ptr<const detail::sql::loaded_rows>> rows_;
};

} // namespace sql
} // namespace vex
