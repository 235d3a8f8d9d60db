// Folds records into a hash map that holds each distinct string with its total. The hashes are cut into
// ranges, and a block of one thread owns a range: its buckets, and the records that fall in it, which it
// takes in order. So a bucket needs no atomics, and the operator need not commute.
//
// Needs: cell_t, a string_cell; value_t, combine(), load_value().
#define WINDOW 2048
#define RECORDS_AHEAD 16

typedef struct {
    cell_t key;
    value_t total;
} bucket_t;

// One block's buckets, and the heap that all share.
typedef struct {
    GLOBAL bucket_t* buckets;
    uint size;
    uint room; // for more keys
    GLOBAL ulong* heap;
    GLOBAL uint* heap_end;
} totals_t;

// No string has this cell, since the empty one is padded with zeros.
DEVICE cell_t vacant_cell(void) {
    const cell_t vacant = {0, 1, 0};
    return vacant;
}

DEVICE bool is_vacant(cell_t cell) {
    return cell.size == 0 && cell.rest != 0;
}

DEVICE uint scaled(uint hash, uint end) {
    return (ulong)hash * end >> 32;
}

DEVICE uint home_of(const totals_t* map, uint hash) {
    return scaled(hash * block_count(), map->size);
}

DEVICE bool is_same(const totals_t* map, cell_t held, cell_t key, GLOBAL const ulong* heap) {
    if (held.head != key.head || held.size != key.size) return false;
    if (key.size <= 12) return held.rest == key.rest;
    for (ulong k = 1; k * 8 < key.size; ++k)
        if (map->heap[held.rest + k] != heap[key.rest + k]) return false;
    return true;
}

DEVICE cell_t kept_copy(const totals_t* map, cell_t key, GLOBAL const ulong* heap) {
    if (key.size <= 12) return key;
    const uint words = (key.size - 1) / 8 + 1;
    const uint at = atomic_add_global(map->heap_end, words);
    for (uint k = 0; k < words; ++k)
        map->heap[at + k] = heap[key.rest + k];
    key.rest = at;
    return key;
}

// Returns false if the key is new and finds no room.
DEVICE bool add_record(const operands* io, totals_t* map, uint hash, cell_t key, GLOBAL const ulong* heap,
                       value_t value) {
    for (uint at = home_of(map, hash);; at = at + 1 == map->size ? 0 : at + 1) {
        GLOBAL bucket_t* bucket = map->buckets + at;
        if (is_same(map, bucket->key, key, heap)) {
            bucket->total = combine(io, bucket->total, value);
            return true;
        }
        if (!is_vacant(bucket->key)) continue;
        if (map->room == 0) return false;
        --map->room;
        bucket->key = kept_copy(map, key, heap);
        bucket->total = value;
        return true;
    }
}

// Returns the index of the first record that found no room, or `end`. It lists its own records before it
// looks at any, which takes no branch, and tells it which buckets to fetch.
DEVICE index_t add_window(const operands* io, totals_t* map, index_t begin, index_t end,
                          GLOBAL const uint* hashes, GLOBAL const cell_t* keys, GLOBAL const ulong* heap) {
    uint own[WINDOW];
    uint count = 0;
    for (uint k = 0; k < end - begin; ++k) {
        own[count] = k;
        count += scaled(hashes[begin + k], block_count()) == block_index();
    }
    for (uint k = 0; k < count; ++k) {
        const index_t coming = begin + own[min(k + RECORDS_AHEAD, count - 1)];
        GLOBAL const bucket_t* home = map->buckets + home_of(map, hashes[coming]);
        prefetch_bytes(home, 1);
        prefetch_bytes(&home[1].total, 1);

        const index_t i = begin + own[k];
        if (!add_record(io, map, hashes[i], keys[i], heap, load_value(io, i))) return i;
    }
    return end;
}

// Each block goes through the records that it has `left`, or until it has `limit` keys.
// The heap has room for all the records' strings. A block that has no keys yet clears its buckets.
KERNEL void add_to_totals(index_t n, GLOBAL const uint* hashes, GLOBAL const cell_t* keys,
                          GLOBAL const ulong* key_heap, GLOBAL index_t* left, uint size, uint limit,
                          GLOBAL bucket_t* buckets, GLOBAL uint* counts, GLOBAL ulong* heap, OPERANDS) {
    const operands io = BIND_OPERANDS;
    totals_t map = {buckets + (index_t)block_index() * size, size, limit - counts[block_index()], heap,
                    counts + block_count()};
    if (map.room == limit)
        for (uint at = 0; at < size; ++at)
            map.buckets[at].key = vacant_cell();

    index_t i = n - left[block_index()];
    for (index_t end = i; i == end && i < n;) {
        end = min(i + WINDOW, n);
        i = add_window(&io, &map, i, end, hashes, keys, key_heap);
    }
    left[block_index()] = n - i;
    counts[block_index()] = limit - map.room;
}

KERNEL void list_totals(uint size, GLOBAL const bucket_t* buckets, GLOBAL const uint* counts,
                        GLOBAL cell_t* keys, GLOBAL value_t* totals, OPERANDS) {
    index_t to = 0;
    for (uint block = 0; block < block_index(); ++block)
        to += counts[block];
    GLOBAL const bucket_t* bucket = buckets + (index_t)block_index() * size;
    for (const index_t end = to + counts[block_index()]; to < end; ++bucket) {
        keys[to] = bucket->key;
        totals[to] = bucket->total;
        to += !is_vacant(bucket->key);
    }
}
