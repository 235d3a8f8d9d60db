// Moves each item to its place in its segment, which it finds by counting the items that go before it. That
// takes the square of a segment's length, but no barrier and no branch on the keys. The order must be a true
// one, or two items might take one place. It serves tiles and chunks alike.
// Needs: the records' hooks; comes_before(); load_segment(), the number of an item's; load_offset().
KERNEL void sort_short_segments(index_t n, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);

    ROLLED_FOR (uint offset = thread_index(); offset < tile.count; offset += THREADS) {
        const index_t own = tile.first + offset;
        const index_t segment = load_segment(&io, own);
        const index_t begin = load_offset(&io, segment);
        const uint length = load_offset(&io, segment + 1) - begin;
        const uint earlier = own - begin;
        const key_t key = load_key(&io, own);

        uint place = 0;
        for (uint i = 0; i < length; ++i) {
            const key_t other = load_key(&io, begin + i);
            const bool wins_tie = (i < earlier) & !comes_before(key, other);
            place += comes_before(other, key) | wins_tie;
        }
        store_key(&io, begin + place, key);
#if HAS_VALUES
        store_value(&io, begin + place, load_value(&io, own));
#endif
    }
}
