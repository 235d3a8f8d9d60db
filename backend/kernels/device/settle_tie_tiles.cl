// Finishes records that are in order by their digits from `shift` up. Each block sorts the ties within its
// tile, in place and stably: a record moves by the number of its ties that it is out of order with. Ties are
// few and short, so most tiles are only read.
//
// A second launch takes the tiles that straddle the seams of the first. Either sets `failed` where ties are
// too long for that.
// Needs: the records' hooks, which read and write the same vectors.
#include "thread/radix_key.cl"
#include "thread/record.cl"

#define HALF_TILE (TILE_ITEMS / 2)

DEVICE uint offset_in(uint row) {
    return row * THREADS + thread_index();
}

DEVICE bool is_descent(const operands* io, index_t i) {
    return ordered_bits(load_key(io, i)) < ordered_bits(load_key(io, i - 1));
}

DEVICE bool are_tied(key_t a, key_t b, uint shift) {
    return (a ^ b) >> shift == 0;
}

DEVICE uint settled_place(IN_SHARED const key_t* line, uint count, uint own, uint shift) {
    const key_t bits = line[own];
    uint place = own;
    ROLLED_FOR (uint i = own; i > 0 && are_tied(line[i - 1], bits, shift); --i)
        place -= line[i - 1] > bits;
    ROLLED_FOR (uint i = own + 1; i < count && are_tied(line[i], bits, shift); ++i)
        place += line[i] < bits;
    return place;
}

// The last key pads a partial tile.
DEVICE void line_up(const operands* io, tile_t tile, IN_SHARED key_t* line) {
    key_t keys[ROWS];
    FOR_EACH_ROW (row)
        keys[row] = load_key(io, tile.first + min(offset_in(row), tile.count - 1));
    FOR_EACH_ROW (row)
        line[offset_in(row)] = ordered_bits(keys[row]);
}

DEVICE bool has_descent(IN_SHARED const key_t* line) {
    bool found = false;
    FOR_EACH_ROW (row)
        found |= line[offset_in(row)] < line[max(offset_in(row), 1u) - 1];
    return found;
}

// Whether the ties that are out of order in this tile may be too long for the two launches.
DEVICE bool is_hopeless(IN_SHARED const key_t* line, bool is_last, uint shift, uint at_seams) {
    const bool fill_front = are_tied(line[0], line[HALF_TILE], shift);
    const bool fill_back = !is_last && are_tied(line[HALF_TILE], line[TILE_ITEMS - 1], shift);
    return at_seams ? fill_front || fill_back : fill_front && fill_back;
}

KERNEL void settle_tie_tiles(index_t n, uint shift, uint at_seams, GLOBAL uint* failed, OPERANDS) {
    await_earlier_kernels();
    SHARED key_t line[TILE_ITEMS];
    SHARED uint descends;
    const operands io = BIND_OPERANDS;

    const index_t skipped = at_seams ? HALF_TILE : 0;
    tile_t tile = nth_tile(block_index(), n - skipped);
    tile.first += skipped;
    const bool may_descend = !at_seams || is_descent(&io, tile.first + HALF_TILE);

    if (thread_index() == 0) descends = 0;
    if (may_descend) line_up(&io, tile, line);
    block_barrier();
    if (may_descend && has_descent(line)) atomic_max_shared(&descends, 1);
    block_barrier();

    const bool fails = descends && is_hopeless(line, tile.first + tile.count == n, shift, at_seams);
    if (fails && thread_index() == 0) atomic_write_half(failed, 1);
    const uint unsettled = descends && !fails ? tile.count : 0;

    uint places[ROWS];
    record_t records[ROWS];
    FOR_EACH_ROW (row) {
        const uint own = offset_in(row);
        places[row] = own < unsettled ? settled_place(line, tile.count, own, shift) : own;
        if (places[row] != own) records[row] = LOAD_RECORD(load, &io, tile.first + own);
    }
    block_barrier();
    FOR_EACH_ROW (row)
        if (places[row] != offset_in(row)) store_record(&io, tile.first + places[row], records[row]);
}
