// Which items each tile of a merge takes. Items [0, n) form pairs of sorted runs: `width` items on the left,
// and the rest of the pair on the right. A pair's output is cut into tiles, and a split says where in the
// left run one begins.
// Needs: key_t, load_left_key(), load_right_key(); MERGED_ITEMS, the size of a tile.
typedef struct {
    index_t n;
    index_t width;
    index_t left_origin; // what turns an index in [0, n) into one for the left runs' hooks
    index_t right_origin;
    index_t output_origin;
    uint pair_tiles;
    uint epoch; // of the status board
} merge_pairs;

// The 32-bit word of the status board that gets the epoch if the splits are unusable. It needs no clearing.
#define UNUSABLE_MARK 1

typedef struct {
    index_t begin;
    index_t middle;
    index_t end;
} pair_t;

DEVICE pair_t pair_of(merge_pairs pairs, uint tile) {
    const index_t begin = (index_t)(tile - tile % pairs.pair_tiles) * MERGED_ITEMS;
    const pair_t pair = {begin, min(begin + pairs.width, pairs.n),
                         min(begin + (index_t)pairs.pair_tiles * MERGED_ITEMS, pairs.n)};
    return pair;
}

// A tile's items: `left_count` from the left run, then the others from the right one.
typedef struct {
    index_t left;
    index_t right; // less left_count, so that an offset in the tile can be added to either
    int left_count;
    int count;
    index_t output;
} share_t;

// The tile takes the items [begin, end) of the left run.
DEVICE share_t share_between(merge_pairs pairs, uint number, index_t begin, index_t end) {
    const tile_t tile = nth_tile(number, pairs.n);
    const pair_t pair = pair_of(pairs, number);
    const share_t share = {pairs.left_origin + begin, pairs.right_origin + pair.middle + tile.first - end,
                           (int)(end - begin), (int)tile.count, pairs.output_origin + tile.first};
    return share;
}

// The share without its first items. A thread that skips to its own then has offsets that are constants.
DEVICE share_t skip(share_t share, int items) {
    const share_t rest = {share.left + items, share.right + items, share.left_count - items,
                          share.count - items, share.output + items};
    return rest;
}

DEVICE key_t load_key_of(const operands* io, share_t share, int offset) {
    if (offset < share.left_count) return load_left_key(io, share.left + offset);
    return load_right_key(io, share.right + offset);
}

#if HAS_VALUES
DEVICE value_t load_value_of(const operands* io, share_t share, int offset) {
    if (offset < share.left_count) return load_left_value(io, share.left + offset);
    return load_right_value(io, share.right + offset);
}
#endif
