// A tile of a merge takes the splits that find_splits.cl has left. own_splits.cl is the other way to them.
#include "thread/merge_pairs.cl"

typedef char split_storage;

#define SPLIT_PARAMETERS GLOBAL const index_t *splits, GLOBAL const uint *board
#define SPLIT_ARGUMENTS splits, board

// If the splits are unusable, tiles take the items that lie where their output does.
DEVICE share_t own_share(const operands* io, merge_pairs pairs, SPLIT_PARAMETERS,
                         IN_SHARED split_storage* unused) {
    const uint number = block_index();
    const tile_t tile = nth_tile(number, pairs.n);
    const pair_t pair = pair_of(pairs, number);
    index_t begin = splits[number];
    index_t end = tile.first + tile.count == pair.end ? pair.middle : splits[number + 1];
    if (board[UNUSABLE_MARK] == pairs.epoch) {
        begin = min(tile.first, pair.middle);
        end = min(tile.first + tile.count, pair.middle);
    }
    return share_between(pairs, number, begin, end);
}
