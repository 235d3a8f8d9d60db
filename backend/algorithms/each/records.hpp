// What the engines that order keys work on.
#pragma once

#include "launch/bound_recipe.hpp"
#include "runtime/exchange/exchange.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace vex::detail {

/// The key columns, then the value columns.
std::vector<term> columns_of(const records& items);

/// All the columns as one term.
term side_by_side(const records& items);

/// The first `key_columns` are the keys.
records join_records(const std::vector<term>& columns, std::size_t key_columns);

std::size_t key_columns_of(const records& items);

/// The sizes, in bytes, that a shape has to suit.
struct record_bytes {
    std::size_t key;
    std::size_t value;  ///< 0 if there is none
    std::size_t record; ///< both, with their padding
};

record_bytes bytes_of(const records& items);

/// Gives key_t, HAS_VALUES and value_t, those of `output`, and store_key() and store_value().
bound_recipe record_writers(const records& output);

/// The same, and load_key() and load_value().
bound_recipe record_hooks(const records& input, const records& output);

void copy_records(const work_range& where, const records& from, const records& to);

/// all_to_all, for each column. All are vectors.
void send_records(const records& from, std::span<const transfer> transfers, const records& to);

/// Scratch vectors with the types of other records.
class scratch_records {
public:
    scratch_records(const records& like, const layout& shape);

    const records& items() const { return items_; }

private:
    records items_;
};

inline const layout& layout_of(const records& vectors) {
    return vector_of(vectors.keys).shape();
}

} // namespace vex::detail
