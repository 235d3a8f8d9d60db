// A column of SQL values on one device: an expression, and what is known about its items.
//
// An integer or a string's code is NULL if it is the least value of its type, and a real if it is a NaN. So
// NULL costs no memory, and nothing at all where a column is known to have none.
#pragma once

#include "columns/device_column.hpp"
#include "launch/bound_recipe.hpp"
#include "sql/sqlite/value_view.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace vex::detail::sql {

/// Rows on one device are counted in this type.
using row_index = std::int32_t;
inline constexpr std::size_t most_rows = std::numeric_limits<row_index>::max() - 1;

enum class kind {
    null,
    integer,
    real,
    number, ///< doubles, of which some stand for integers
    text,
    blob
};

/// Both ends are included.
struct range {
    std::int64_t least = 0;
    std::int64_t most = 0;

    range hull(const range& other) const {
        return {std::min(least, other.least), std::max(most, other.most)};
    }
    std::uint64_t span() const {
        return static_cast<std::uint64_t>(most) - static_cast<std::uint64_t>(least);
    }
    double magnitude() const { return std::max(-static_cast<double>(least), static_cast<double>(most)); }

    /// Whether a double holds each of these integers, and a quotient of two is not rounded to the next.
    bool fits_double() const { return magnitude() < 0x1p53; }

    /// These two decline if it does not hold.
    void require_fit_in_double() const;
    void require_room_for_null() const;
};

class string_pool;

struct column {
    /// All NULL.
    column();
    column(kind of, term values, bool may_be_null, range integers = {}, double largest = 0);

    bool is_null() const { return holds == kind::null; }
    bool is_string() const { return holds == kind::text || holds == kind::blob; }
    bool is_floating() const { return holds == kind::real || holds == kind::number; }

    kind holds;
    term items;
    bool nullable;
    range bounds;     ///< of its integers, or of its codes
    double magnitude; ///< if it is floating, no item is larger; it may be infinite

    /// Which items of a `number` are integers. Without it, those that are whole.
    std::optional<term> wholes{};

    /// What the codes stand for. A constant has none, until it is given one.
    std::shared_ptr<const string_pool> strings{};

    std::optional<value> constant{};
};

/// A result that is right in the rows where `doubtful` is 0. SQLite must work out the others.
struct partial_column {
    column items;
    term doubtful;
};

/// A constant that is part of the kernel's text, so never one of a query's.
template <class T>
term literal_of(T constant) {
    return {make_literal(type_of<T>(), &constant), {}};
}

column constant_column(const value& item);

/// The items are ints: 0, 1 or NULL.
column truth_column(term items, bool nullable);

/// A vector's items. A kernel reads them once, however often they appear.
term items_of(const untyped_vector& vector);

term row_numbers(std::size_t size, std::size_t first = 0);

// Device code about an item of the column, which goes by that name.
std::string null_test(const column& items, std::string_view name);
std::string null_text(const type_ref& type);

/// NULL where an operand is, and elsewhere the expression, in which the operands are `a` and `b`.
term unless_null(const type_ref& type, std::string_view expression, const std::vector<column>& operands);

/// The items, but NULL wherever the other column is.
column null_with(const column& other, column items);

// These three take numbers. The first also takes codes, and gives longs; the second gives doubles.
term as_integers(const column& numbers);
term as_reals(const column& numbers);
term wholes_of(const column& numbers);

/// Item i is item `index[i]` of the source.
column gathered(const term& index, const column& source);

/// The same, and NULL where the index is. The source has at least one item.
column looked_up(const column& index, const column& source);

} // namespace vex::detail::sql
