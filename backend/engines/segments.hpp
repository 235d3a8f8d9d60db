// Deals out work on segments that offsets give, whatever their lengths. The items and the ends of the
// segments, merged in order, form a path, and every tile gets an equal number of its steps (Merrill and
// Garland's merge path). One huge segment among millions of empty ones thus costs what even ones do.
//
// On one device, the launch that cuts the path also checks the offsets. If it refuses them, later launches
// find their tiles empty, so the host can queue everything before it asks for the verdict. On several, the
// offsets cross the host, which checks them and gives each partition those of the segments that end in it.
#pragma once

#include "engines/fragment.hpp"
#include "engines/segment_offsets.hpp"
#include "engines/verdict.hpp"

namespace vex::detail {

class segments {
public:
    /// The cuts through one partition's path.
    struct tiling {
        std::size_t part;
        launch_plan plan;
        std::size_t tiles;
        buffer cuts; ///< how many segments end before each tile, and after the last
        buffer findings;
    };

    /// `items` is in the contexts of the offsets. With several partitions it blocks, and may throw.
    segments(segment_offsets offsets, layout items);

    const layout& items() const { return items_; }

    /// How many segments end in each partition of the items.
    const layout& ends() const { return ends_; }

    tiling cut(std::size_t part, const workload& work);

    /// Runs `entry` on each tile. Its file has been included, and gets what thread/segment_tile.cl needs.
    void launch(const tiling& tiled, fragment kernel, std::string_view entry) const;

    /// Throws if the offsets were refused. Call it once, last. It waits for the check, not for the tiles.
    void require_valid();

    /// After require_valid(): whether a segment may cross partitions, or more than a few tiles.
    bool may_be_long() const { return !is_checked_on_device() || found_.has_long_segment != 0; }

private:
    bool is_checked_on_device() const { return items_.parts() == 1; }
    void distribute(const std::vector<std::int64_t>& offsets);
    term local_offsets() const;

    segment_offsets offsets_;
    layout items_;
    layout ends_;
    vector_storage distributed_{sizeof(std::int64_t)}; ///< counted from each partition's first item
    std::vector<verdict> verdicts_;                    ///< by partition
    verdict::findings found_;
};

} // namespace vex::detail
