// Deals out work on segments that offsets give, whatever their lengths. The items and the ends of the
// segments, merged in order, form a path, and every tile gets an equal number of its steps (Merrill and
// Garland's merge path). One huge segment among millions of empty ones thus costs what even ones do.
//
// On one device, the launch that cuts the path also checks the offsets. If it refuses them, later launches
// find their tiles empty, so the host can queue everything before it asks for the outcome. On several, the
// offsets cross the host, which checks them and gives each partition those of the segments that end in it.
// Known segments need no check, and take the same cuts, so their results have the same bits.
#pragma once

#include "algorithms/segments/offset_check.hpp"
#include "algorithms/segments/segment_offsets.hpp"
#include "launch/bound_recipe.hpp"

#include <optional>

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

    /// `items` is in the contexts of the offsets. With several partitions it blocks, unless the segments are
    /// known. It may throw.
    segments(segment_offsets offsets, layout items);

    const layout& items() const { return items_; }

    /// How many segments end in each partition of the items.
    const layout& ends() const { return ends_; }

    /// That of segments on one device that were given by their length; otherwise 0.
    std::size_t equal_length() const;

    tiling cut(std::size_t part, const workload& work);

    /// Runs `entry` on each tile. Its file has been included, and gets what thread/segment_tile.cl needs.
    void launch(const tiling& tiled, bound_recipe kernel, std::string_view entry) const;

    /// Throws if the offsets were refused. Call it once, last. It waits for the check, not for the tiles.
    void require_valid();

    /// The same, in place of any cut.
    void check();

    /// For one partition's launch: item s is where the segment that is the s-th to end there begins, and the
    /// next item is where it ends. Both count from the partition's first item.
    const term& local_offsets() const { return local_offsets_; }

    /// Whether a segment may cross partitions, or more than a few tiles. Where the device checks the offsets,
    /// the second is found out only by require_valid().
    bool may_be_long() const { return items_.parts() > 1 || found_.has_long_segment != 0; }

private:
    bool is_checked_on_device() const { return items_.parts() == 1 && !offsets_.known; }

    segment_offsets offsets_;
    layout items_;
    layout ends_;
    term local_offsets_;
    std::vector<offset_check> checks_; ///< by partition; known segments have none
    offset_check::findings found_;
};

/// Stores the number of each item's segment, and its index within it. The targets are laid out as the items
/// are, and share no memory with the offsets. If those are refused, it throws and stores nothing.
void label_segments(segments& parts, const term& segment_of_item, const std::optional<term>& ordinal);

// Folds each segment. Tiles finish the segments that lie within them, and never wait for each other. Those
// that span tiles are patched afterwards, in a fixed order: short ones by a walk back, and long ones by a
// scan, which crosses partitions and keeps the rounding small even if one segment spans every tile.

/// `totals` has one item of `type` per segment, and shares no memory with the inputs. `init` is a `type` too.
/// If the offsets are refused, it throws and stores nothing.
void reduce_segments(segments& parts, const term& values, const type_ref& type, const callable& op,
                     const void* init, const vector_storage& totals);

/// The same for a partition that is cut into segments of one `length`, if that suits a block of threads.
/// Otherwise it changes nothing, and returns false.
bool reduce_equal_segments(const work_range& where, std::size_t length, const term& values,
                           const callable& op, const void* init, const term& totals);

/// Sorts each segment in place, stably, if they are short and the order is built in. Otherwise it changes
/// nothing, and returns false. `longest` is what the offsets give. It may block.
bool sort_short_segments(const work_range& where, const records& items, const segment_offsets& offsets,
                         std::size_t longest, const callable& order);

} // namespace vex::detail
