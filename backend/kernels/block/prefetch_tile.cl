// Asks for the tile that will start PREFETCH_TILES after this one. Its loads then find it in the cache, and
// memory stays busy while blocks compute or wait.
DEVICE void prefetch_ahead(const operands* io, tile_t tile, index_t n) {
    const index_t first = tile.first + (index_t)PREFETCH_TILES * TILE_ITEMS;
    if (PREFETCH_TILES > 0 && first + TILE_ITEMS <= n) prefetch_inputs(io, first, TILE_ITEMS);
}
