// A column of texts or blobs is a column of codes, and a pool of the strings that they stand for.
#pragma once

#include "sql/values/column.hpp"

namespace vex::detail::sql {

class string_pool {
public:
    /// A dictionary: the entries are distinct and in order, so that codes compare as the strings do.
    string_pool(const backend::command_queue& queue, std::vector<std::string> sorted);

    /// Any strings, of which the host keeps no copy.
    explicit string_pool(device_column strings) : on_device_(std::move(strings)) {}

    std::size_t size() const { return on_device_.items.size(); }
    std::size_t bytes() const { return on_device_.items.memory().bytes() + on_device_.heap.memory().bytes(); }
    const device_column& on_device() const { return on_device_; }

    /// Null unless it is a dictionary.
    const std::vector<std::string>* dictionary() const { return entries_ ? &*entries_ : nullptr; }

    /// The strings with these codes, as `view(cells, heap, code)` gives them.
    term at(const function_ref& view, const term& codes) const;

    /// The same strings, distinct and in order, and each one's place there. It is worked out once.
    struct ordering {
        std::shared_ptr<const string_pool> pool;
        untyped_vector ordinals;
    };
    const ordering& ordered() const;
    bool is_ordered() const { return is_ordered_; }

private:
    device_column on_device_;
    std::optional<std::vector<std::string>> entries_;
    bool is_ordered_ = false;
    mutable std::optional<ordering> ordering_;
};

/// The column with other codes, which index that pool.
column with_codes(kind holds, const column& codes, std::shared_ptr<const string_pool> pool);

/// The same strings, with codes that compare as they do. A column of numbers is returned as it is.
column ordered(const column& strings);

/// The same items, which no longer pass for a constant.
column as_varying(const work_range& rows, column items);

/// The same strings, in a pool whose string i is that of row i.
column one_for_each_row(const work_range& rows, const column& strings);

/// The same strings, in a pool that is worth going through: it is small, or no larger than the rows.
column narrowed(const work_range& rows, const column& strings);

/// Gives the columns one pool, constants included. They are of one kind, or all NULL.
void share_pool(const work_range& rows, const std::vector<column*>& columns);

/// Integers that compare with each other as the strings do.
std::pair<column, column> comparable_codes(const work_range& rows, column a, column b);

/// LIKE, with a constant pattern. `escape` is an ASCII character other than a wildcard, or 0.
column matches(const work_range& rows, const column& text, const std::string& pattern, char escape);

} // namespace vex::detail::sql
