// Packs and tiles. A pack is PACK adjacent items, which one thread moves with wide loads and stores. A tile
// is ROWS rows of THREADS adjacent packs, and belongs to one block.
#include "thread/prefetch.cl"

#define TILE_PACKS (THREADS * ROWS)
#define TILE_ITEMS (TILE_PACKS * PACK)
#define FOR_EACH_IN_PACK(k) LANEWISE_FOR (uint k = 0; k < PACK; ++k)
#define FOR_EACH_ROW(row) UNROLLED_FOR (uint row = 0; row < ROWS; ++row)

typedef uchar word1_t;
typedef ushort word2_t;
typedef uint word4_t;

#if STREAM_STORES
// An ordinary store first reads its cache line, which is a waste for outputs larger than the cache.
#define STORE_WORD(to, word) __builtin_nontemporal_store(word, to)
#else
#define STORE_WORD(to, word) *(to) = word
#endif

// Defines the type `pack`, and read_ and write_ functions that move it as `word`s.
#ifndef DEFINE_PACK
#define DEFINE_PACK(pack, type, word)                                   \
    typedef union {                                                     \
        type item[PACK];                                                \
        word words[PACK * sizeof(type) / sizeof(word)];                 \
    } pack, loaded_##pack;                                              \
    DEVICE pack read_##pack(GLOBAL const type* from) {                  \
        pack items;                                                     \
        UNROLLED_FOR (uint w = 0; w < sizeof(pack) / sizeof(word); ++w) \
            items.words[w] = ((GLOBAL const word*)from)[w];             \
        return items;                                                   \
    }                                                                   \
    DEVICE void write_##pack(GLOBAL type* to, const pack* items) {      \
        UNROLLED_FOR (uint w = 0; w < sizeof(pack) / sizeof(word); ++w) \
            STORE_WORD((GLOBAL word*)to + w, items->words[w]);          \
    }
#endif

// Items [first, first + count). Offsets within a tile are 32-bit.
typedef struct {
    index_t first;
    uint count;
} tile_t;

DEVICE tile_t nth_chunk(uint number, uint items, index_t n) {
    const index_t first = (index_t)number * items;
    const tile_t chunk = {first, n - first < items ? (uint)(n - first) : items};
    return chunk;
}

DEVICE tile_t nth_tile(uint number, index_t n) {
    return nth_chunk(number, TILE_ITEMS, n);
}

// The same tile with a count that the compiler knows, so that the bounds checks fold away.
DEVICE tile_t as_full(tile_t tile) {
    tile.count = TILE_ITEMS;
    return tile;
}

// How many of the `size` things from `first` on lie below `count`.
DEVICE uint live_among(uint first, uint size, uint count) {
    return first >= count ? 0 : count - first < size ? count - first : size;
}

// The number of real items in the pack at `place`.
DEVICE uint live_items(tile_t tile, uint place) {
    return tile.count == TILE_ITEMS ? PACK : live_among(place * PACK, PACK, tile.count);
}

DEVICE uint live_packs(tile_t tile) {
    return (tile.count + PACK - 1) / PACK;
}

DEVICE index_t pack_start(tile_t tile, uint place) {
    return tile.first + (index_t)place * PACK;
}

// The index of a pack's item; beyond the tile, that of its last item, so that loads need no branch.
DEVICE index_t clamped_index(tile_t tile, uint place, uint k) {
    return tile.first + min(place * PACK + k, tile.count - 1);
}
