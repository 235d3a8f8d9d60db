// Gives each distinct key a cell of a hash table, with linear probing, and a number. A cell holds 0, or the
// complement of the index of an item with its key: one word claims it, whatever the key's size.
//
// A thread stops once it draws a number past the limit, or sees that another has. So the count ends above the
// limit exactly if there are more keys than that, and the table needs room for only one more key per thread.
//
// Needs: key_t, load_key(), load_hash(), equivalent(), store_cell(); KEEPS_FIRST, whether a cell must end on
// the first of its items; LOOKS_AHEAD, whether the table is likely to outgrow the cache.
#include "thread/recent_word.cl"

#define STEPS_PER_LOOK 64

typedef struct {
    uint limit;
    uint bits; // of a cell's index
    GLOBAL uint* count;
    GLOBAL uint* cells;
    GLOBAL uint* number_of_cell;
    GLOBAL uint* cell_of_number;
    bool is_full;
} dictionary_t;

DEVICE void give_number(dictionary_t* keys, uint cell) {
    const uint number = atomic_count(keys->count);
    keys->is_full = number >= keys->limit;
    if (keys->is_full) return;
    keys->number_of_cell[cell] = number;
    keys->cell_of_number[number] = cell;
}

DEVICE uint find_cell(const operands* io, dictionary_t* keys, uint index, key_t key, ulong hash) {
    uint cell = hash >> (64 - keys->bits);
    for (; !keys->is_full; cell = (cell + 1) & ((1u << keys->bits) - 1)) {
        uint held = recent_word(keys->cells + cell);
        if (held == 0) held = atomic_claim_global(keys->cells + cell, ~index);
        if (held == 0) {
            give_number(keys, cell);
            break;
        }
        if (equivalent(key, load_key(io, ~held))) {
            if (KEEPS_FIRST && index < ~held) atomic_max_global(keys->cells + cell, ~index);
            break;
        }
    }
    return cell;
}

// Most keys are known, and in the first cell that they try. The whole pack reads those cells, and then their
// keys, before it branches on any, so the cache misses overlap.
DEVICE void find_cells_ahead(const operands* io, dictionary_t* keys, uint first, const key_t* pack,
                             const ulong* hashes, uint* found) {
    uint held[PACK];
    key_t seen[PACK];
    FOR_EACH_IN_PACK (k) {
        found[k] = hashes[k] >> (64 - keys->bits);
        held[k] = recent_word(keys->cells + found[k]);
    }
    FOR_EACH_IN_PACK (k)
        seen[k] = load_key(io, min(~held[k], first + k));
    ROLLED_FOR (uint k = 0; k < PACK; ++k)
        if (~held[k] >= first + k || !equivalent(pack[k], seen[k]))
            found[k] = find_cell(io, keys, first + k, pack[k], hashes[k]);
}

KERNEL void number_keys(index_t n, index_t stretch, uint limit, uint bits, GLOBAL uint* count,
                        GLOBAL uint* cells, GLOBAL uint* number_of_cell, GLOBAL uint* cell_of_number,
                        OPERANDS) {
    const operands io = BIND_OPERANDS;
    dictionary_t keys = {limit, bits, count, cells, number_of_cell, cell_of_number, false};
    const index_t end = min((block_index() + 1) * stretch, n);

    index_t i = block_index() * stretch + thread_index() * PACK;
    for (uint step = 0; i + PACK <= end && !keys.is_full; i += THREADS * PACK, ++step) {
        if (step % STEPS_PER_LOOK == 0) keys.is_full = recent_word(count) > limit;
        key_t pack[PACK];
        ulong hashes[PACK];
        uint found[PACK];
        load_key_pack(&io, i, pack);
        load_hash_pack(&io, i, hashes);
#if LOOKS_AHEAD
        find_cells_ahead(&io, &keys, i, pack, hashes, found);
#else
        FOR_EACH_IN_PACK (k)
            found[k] = find_cell(&io, &keys, i + k, pack[k], hashes[k]);
#endif
        store_cell_pack(&io, i, found);
    }
    ROLLED_FOR (; i < end && !keys.is_full; ++i)
        store_cell(&io, i, find_cell(&io, &keys, i, load_key(&io, i), load_hash(&io, i)));
}
