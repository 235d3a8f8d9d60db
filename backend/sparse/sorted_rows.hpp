// A copy of a partition's rows in which columns have their local numbers, and ascend. Where those numbers go
// by popularity, the lanes of a slice then read items that lie close together, step after step.
#pragma once

#include "sparse/slices.hpp"

#include <memory>

namespace vex::detail {

class sorted_rows {
public:
    /// The rows have their entries one after another, and there are fewer than 2^32 local columns.
    explicit sorted_rows(const slice_source& given);

    const slice_source& source() const { return source_; }

private:
    std::unique_ptr<std::uint32_t[]> columns_;
    std::unique_ptr<std::byte[]> values_;
    slice_source source_;
};

} // namespace vex::detail
