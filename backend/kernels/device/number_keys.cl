// Gives each distinct key a bucket of a hash map, with linear probing, and a number. A bucket holds 0, or the
// complement of the index of an item with its key: one word claims it, whatever the key's size.
//
// A thread stops once it draws a number past the limit, or sees that another has. So the count ends above the
// limit exactly if there are more keys than that, and the map needs room for only one more key per thread.
//
// Needs: key_t, load_key(), load_hash(), equivalent(), store_bucket(); KEEPS_FIRST, whether a bucket must end
// on the first of its items; LOOKS_AHEAD, whether the map is likely to outgrow the cache.
#include "thread/recent_word.cl"

#define STEPS_PER_LOOK 64

typedef struct {
    uint limit;
    uint bits; // of a bucket's index
    GLOBAL uint* count;
    GLOBAL uint* buckets;
    GLOBAL uint* number_of_bucket;
    GLOBAL uint* bucket_of_number;
    bool is_full;
} dictionary_t;

DEVICE void give_number(dictionary_t* keys, uint bucket) {
    const uint number = atomic_count(keys->count);
    keys->is_full = number >= keys->limit;
    if (keys->is_full) return;
    keys->number_of_bucket[bucket] = number;
    keys->bucket_of_number[number] = bucket;
}

DEVICE uint find_bucket(const operands* io, dictionary_t* keys, uint index, key_t key, ulong hash) {
    uint bucket = hash >> (64 - keys->bits);
    for (; !keys->is_full; bucket = (bucket + 1) & ((1u << keys->bits) - 1)) {
        uint held = recent_word(keys->buckets + bucket);
        if (held == 0) held = atomic_claim_global(keys->buckets + bucket, ~index);
        if (held == 0) {
            give_number(keys, bucket);
            break;
        }
        if (equivalent(io, key, load_key(io, ~held))) {
            if (KEEPS_FIRST && index < ~held) atomic_max_global(keys->buckets + bucket, ~index);
            break;
        }
    }
    return bucket;
}

// Most keys are known, and in the first bucket that they try. The whole pack reads those buckets, and then
// their keys, before it branches on any, so the cache misses overlap.
DEVICE void find_buckets_ahead(const operands* io, dictionary_t* keys, uint first, const key_t* pack,
                               const ulong* hashes, uint* found) {
    uint held[PACK];
    key_t seen[PACK];
    FOR_EACH_IN_PACK (k) {
        found[k] = hashes[k] >> (64 - keys->bits);
        held[k] = recent_word(keys->buckets + found[k]);
    }
    FOR_EACH_IN_PACK (k)
        seen[k] = load_key(io, min(~held[k], first + k));
    ROLLED_FOR (uint k = 0; k < PACK; ++k)
        if (~held[k] >= first + k || !equivalent(io, pack[k], seen[k]))
            found[k] = find_bucket(io, keys, first + k, pack[k], hashes[k]);
}

KERNEL void number_keys(index_t n, index_t stretch, uint limit, uint bits, GLOBAL uint* count,
                        GLOBAL uint* buckets, GLOBAL uint* number_of_bucket, GLOBAL uint* bucket_of_number,
                        OPERANDS) {
    const operands io = BIND_OPERANDS;
    dictionary_t keys = {limit, bits, count, buckets, number_of_bucket, bucket_of_number, false};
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
        find_buckets_ahead(&io, &keys, i, pack, hashes, found);
#else
        FOR_EACH_IN_PACK (k)
            found[k] = find_bucket(&io, &keys, i + k, pack[k], hashes[k]);
#endif
        store_bucket_pack(&io, i, found);
    }
    ROLLED_FOR (; i < end && !keys.is_full; ++i)
        store_bucket(&io, i, find_bucket(&io, &keys, i, load_key(&io, i), load_hash(&io, i)));
}
