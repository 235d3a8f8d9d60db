// How numbers lie on a device: in the narrowest type that holds them all exactly.
#pragma once

#include "sql/values/column.hpp"

#include <cmath>
#include <functional>

namespace vex::detail::sql {

/// A value that is NULL or a number, in less room.
struct number_bits {
    std::int64_t bits; ///< of the integer or the real
    storage_class type;
};

/// What a run of numbers has shown so far.
class number_facts {
public:
    void add(std::span<const number_bits> numbers);

    /// A column without items. Declines numbers that no type holds.
    column layout() const;

private:
    std::optional<range> bounds_;
    double magnitude_ = 0;
    bool has_null_ = false;
    bool has_real_ = false;
    bool has_whole_real_ = false;
    bool needs_double_ = false;
};

/// Room for numbers of that layout.
column allocate_like(const column& layout, const work_range& rows);

// These four take columns whose items are vectors.
bool lie_alike(const column& a, const column& b);
void write_numbers(std::span<const number_bits> numbers, const column& target, std::size_t first);
std::vector<number_bits> read_numbers(const column& source, std::size_t first, std::size_t count);

/// Replaces each code of a column by its new one, which the type must hold. NULLs stay.
void recode(const column& codes, std::span<const row_index> new_codes);

/// Passes on each item of each column. A column's items come in order, and a view's bytes last for the call.
void download(const work_range& rows, std::vector<column> columns,
              const std::function<void(std::size_t column, const value_view& item)>& take);

} // namespace vex::detail::sql
