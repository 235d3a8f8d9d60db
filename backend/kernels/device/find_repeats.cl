// Finds out whether any two items name the same place. `seen` has a bit for each place below `places`, and
// ahead of those a word for the answer; all are zeros at first. One block per tile. Needs: load_place().
#include "thread/recent_word.cl"

// An addition stands in for an `or`: the two differ only once the answer is known.
DEVICE uint claim(GLOBAL uint* seen, index_t word, uint bits) {
    return bits == 0 ? 0 : atomic_add_global(seen + 1 + word, bits) & bits;
}

// Neighbouring items often name neighbouring places, which then cost one atomic together.
DEVICE uint claim_pack(GLOBAL uint* seen, index_t places, const index_t* named, uint count) {
    uint repeats = 0;
    index_t word = 0;
    uint bits = 0;
    FOR_EACH_IN_PACK (k) {
        if (k >= count || named[k] >= places) continue;
        if (named[k] / 32 != word) {
            repeats |= claim(seen, word, bits);
            word = named[k] / 32;
            bits = 0;
        }
        repeats |= bits & 1u << named[k] % 32;
        bits |= 1u << named[k] % 32;
    }
    return repeats | claim(seen, word, bits);
}

KERNEL void find_repeats(index_t n, index_t places, GLOBAL uint* seen, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const tile_t tile = nth_tile(block_index(), n);
    if (recent_word(seen) != 0) return;

    uint repeats = 0;
    ROLLED_FOR (uint pack = thread_index(); pack < live_packs(tile); pack += THREADS) {
        index_t named[PACK];
        const uint count = live_items(tile, pack);
        if (count == PACK)
            load_place_pack(&io, pack_start(tile, pack), named);
        else
            FOR_EACH_IN_PACK (k)
                named[k] = load_place(&io, clamped_index(tile, pack, k));
        repeats |= claim_pack(seen, places, named, count);
    }
    if (repeats != 0) atomic_max_global(seen, 1);
}
