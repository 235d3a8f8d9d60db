// Lets each tile of a merge find its own splits, which saves the launch of find_splits.cl.
//
// Under a comparator that is no order, splits may cross, and tiles cannot tell each other. So the cuts
// between a pair's tiles form a binary tree, with the middle one at its root, and each split is held within
// what those above it allow. That changes no sound split, and makes any others sound. A tile thus needs one
// split from each level of the tree. Teams of threads search for all of them at once, with a probe for each
// lane.
// Needs: comes_before(); MOST_LEVELS. A pair has under 2^27 items.
#include "thread/merge_pairs.cl"

// algorithms/order/sort_tuning.hpp is the host's side.
typedef struct {
    uint levels;
    uint lane_bits;  // a team has 2^lane_bits lanes
    uint first_step; // between their probes
} split_search;

typedef struct {
    uint splits[MOST_LEVELS];
    uint votes[MOST_LEVELS];
} split_storage;

#define SPLIT_PARAMETERS split_search search
#define SPLIT_ARGUMENTS search

// A point of a pair's merge path: of the first `items` outputs, so many come from the left run.
typedef struct {
    uint items;
    uint left;
} path_point;

// The outputs before the cut of that level which a tile of the pair lies under. Level 0 is the lowest.
DEVICE uint cut_above(uint tile, uint level, path_point end) {
    return min(((tile >> level | 1) << level) * MERGED_ITEMS, end.items);
}

// Ties go to the left run.
DEVICE void search_splits(const operands* io, merge_pairs pairs, pair_t pair, uint tile, path_point end,
                          split_search search, IN_SHARED split_storage* shared) {
    ROLLED_FOR (uint level = thread_index(); level < search.levels; level += THREADS) {
        const uint cut = cut_above(tile, level, end);
        shared->splits[level] = cut - min(cut, end.items - end.left);
        shared->votes[level] = 0;
    }
    block_barrier();
    ROLLED_FOR (uint step = search.first_step; step > 0; step >>= search.lane_bits) {
        ROLLED_FOR (uint probe = thread_index(); probe < search.levels << search.lane_bits;
                    probe += THREADS) {
            const uint level = probe >> search.lane_bits;
            const uint cut = cut_above(tile, level, end);
            const uint left = shared->splits[level] + (probe - (level << search.lane_bits) + 1) * step - 1;
            if (left < min(cut, end.left) &&
                !comes_before(io, load_right_key(io, pairs.right_origin + pair.middle + (cut - left - 1)),
                              load_left_key(io, pairs.left_origin + pair.begin + left)))
                atomic_add_shared(&shared->votes[level], 1);
        }
        block_barrier();
        ROLLED_FOR (uint level = thread_index(); level < search.levels; level += THREADS) {
            shared->splits[level] += shared->votes[level] * step;
            shared->votes[level] = 0;
        }
        block_barrier();
    }
}

// The nearest point on that cut through which a path can lead from `begin` to `end`.
DEVICE path_point held_between(path_point point, path_point begin, path_point end) {
    point.left = max(point.left, max(begin.left, end.left - min(end.left, end.items - point.items)));
    point.left = min(point.left, min(end.left, begin.left + (point.items - begin.items)));
    return point;
}

// The whole block calls it.
DEVICE share_t own_share(const operands* io, merge_pairs pairs, split_search search,
                         IN_SHARED split_storage* shared) {
    const pair_t pair = pair_of(pairs, block_index());
    const uint tile = block_index() % pairs.pair_tiles;
    const path_point whole = {(uint)(pair.end - pair.begin), (uint)(pair.middle - pair.begin)};
    search_splits(io, pairs, pair, tile, whole, search, shared);

    path_point begin = {0, 0};
    path_point end = whole;
    ROLLED_FOR (uint level = search.levels; level-- > 0;) {
        const path_point found = {cut_above(tile, level, whole), shared->splits[level]};
        const path_point held = held_between(found, begin, end);
        if (tile >> level & 1)
            begin = held;
        else
            end = held;
    }
    return share_between(pairs, block_index(), pair.begin + begin.left, pair.begin + end.left);
}
