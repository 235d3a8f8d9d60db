// Items of which some are kept, as a fold: the operator, source and sink that the selections share.
#pragma once

#include "algorithms/fold/compaction.hpp"

namespace vex::detail {

/// What becomes of the items that are not kept.
enum class rejected { dropped, appended };

/// An accumulator is the number of items kept.
class selection {
public:
    /// `source` gives what kernels/parts/select_sink.cl needs of one. There are `size` items of `item_type`.
    selection(bound_recipe source, type_ref item_type, std::size_t size);

    /// Keeps the items for which `condition` is not zero.
    static selection where(const term& items, const term& condition, std::size_t size);

    const fold& items() const { return items_; }

    compacting_scan kept(rejected others = rejected::dropped) const;

private:
    type_ref item_type_;
    fold items_;
};

} // namespace vex::detail
