// Where one partition's rows find the vector's items. They read the partition's own share of the vector in
// place. Ghosts, which other devices hold, they read in a list of copies that each product fills first.
//
// In a graph, a few scattered columns take most of the entries. All the items that the rows use are then
// copied, the most popular first, so that those lie side by side in the caches nearest to the processor.
#pragma once

#include "sparse/host_rows.hpp"

#include <vector>

namespace vex::detail {

class column_map {
public:
    /// `rows` and `columns` say how the product and the vector are partitioned.
    column_map(const host_rows& matrix, const layout& rows, const layout& columns, std::size_t part);

    /// The place of a column's item, if the copies followed the own items.
    std::size_t local(std::size_t column) const {
        if (!copy_numbers_.empty() && copy_numbers_[column] != 0) return own_ + copy_numbers_[column] - 1;
        return column - first_own_;
    }

    bool is_by_popularity() const { return is_by_popularity_; }

    /// How many items are read in place.
    std::size_t own() const { return own_; }
    std::size_t size() const { return own_ + copied_.size(); }

    /// The columns of the copies, grouped by the partition that holds them.
    const std::vector<std::size_t>& copied() const { return copied_; }
    const std::vector<std::size_t>& copies_by_holder() const { return copies_by_holder_; }

private:
    std::size_t first_own_;
    std::size_t own_;
    bool is_by_popularity_ = false;
    std::vector<std::size_t> copied_;
    std::vector<std::size_t> copies_by_holder_; ///< their numbers; empty if there are none
    std::vector<std::uint32_t> copy_numbers_;   ///< by column, from 1; empty if there are no copies
};

} // namespace vex::detail
