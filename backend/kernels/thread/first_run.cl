// The items that a block of a merge sort begins with: its tile, or else its segment, which fits a tile and
// may be empty.
// Needs: BY_SEGMENT, and if that is set, load_offset().
DEVICE tile_t first_run(const operands* io, index_t n) {
#if BY_SEGMENT
    const index_t first = load_offset(io, block_index());
    const tile_t segment = {first, (uint)(load_offset(io, block_index() + 1) - first)};
    return segment;
#else
    return nth_tile(block_index(), n);
#endif
}
