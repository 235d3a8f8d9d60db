// The rows that a query gives, on the host.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/sql/value.hpp>

#include <concepts>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace vex {

namespace detail::sql {

struct answer;

/// A column's name, in any letter case, or its index.
class column_id {
public:
    column_id(const char* name) : id_(name) {}
    column_id(const std::string& name) : id_(name) {}
    column_id(std::string_view name) : id_(name) {}
    column_id(std::integral auto index) : id_(static_cast<std::size_t>(index)) {}

    /// Throws if there is no such column.
    std::size_t index_in(const std::vector<std::string>& names) const;

private:
    std::variant<std::string_view, std::size_t> id_;
};

} // namespace detail::sql

namespace sql {

/// The rows that a query gave. Copies share the rows, which stay as they are whatever becomes of the
/// database.
class result {
public:
    /// @private
    explicit result(std::shared_ptr<const detail::sql::answer> rows) : answer_(std::move(rows)) {}

    /// The number of rows.
    std::size_t size() const;
    /// The names of the columns.
    const std::vector<std::string>& names() const;

    /// False if SQLite ran the query.
    bool ran_on_device() const;

    /// A sentence on where the query ran, and why.
    const std::string& explain() const;

    /// One value, by its row and by its column's name or index. T is `value`, an arithmetic type,
    /// std::string, `blob`, or std::optional of one of those, which takes NULL too. Throws if the value does
    /// not fit.
    template <class T = value>
    T get(std::size_t index, detail::sql::column_id name) const {
        T item{};
        read({index, name.index_in(names())}, item);
        return item;
    }

    /// All the values of a column, as `get` gives them.
    template <class T = value>
    std::vector<T> column(detail::sql::column_id name) const {
        const std::size_t number = name.index_in(names());
        std::vector<T> items;
        items.reserve(size());
        for (std::size_t index = 0; index < size(); ++index)
            items.push_back(get<T>(index, number));
        return items;
    }

    row operator[](std::size_t index) const;
    /// All the rows.
    std::vector<row> rows() const;

    /// Fills the first size() of the caller's structs, each column going to one of the `members`. Besides
    /// the types of `get`, a member may be an array of char, which is padded with at least one zero.
    template <class Row, class... Members>
    void copy_rows(Row* first, std::size_t room, Members Row::*... members) const {
        require_room(room, sizeof...(members));
        for (std::size_t index = 0; index < size(); ++index) {
            std::size_t number = 0;
            (read({index, number++}, first[index].*members), ...);
        }
    }

private:
    struct place {
        std::size_t row;
        std::size_t column;
    };

    void require_room(std::size_t rows, std::size_t columns) const;
    bool is_null(place where) const;
    std::int64_t integer_at(place where, std::int64_t least, std::uint64_t most) const;
    double real_at(place where) const;

    void read(place where, value& into) const;
    void read(place where, std::string& into) const;
    void read(place where, std::span<char> into) const;
    void read(place where, blob& into) const { read(where, into.bytes); }

    template <std::integral T>
    void read(place where, T& into) const {
        into =
            static_cast<T>(integer_at(where, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    }

    template <std::floating_point T>
    void read(place where, T& into) const {
        into = static_cast<T>(real_at(where));
    }

    template <class T>
    void read(place where, std::optional<T>& into) const {
        into.reset();
        if (!is_null(where)) read(where, into.emplace());
    }

    detail::checked<std::shared_ptr<const detail::sql::answer>> answer_;
};

} // namespace sql
} // namespace vex
