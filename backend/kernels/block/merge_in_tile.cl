// Merges sorted runs that lie in shared memory. Each thread finds where its ROWS outputs begin on the merge
// path, and makes them in its registers. ROWS is odd, so that putting them back meets no bank conflicts.
//
// Under a comparator that is no order, one thread may not stop where the next began. That marks the tile as
// `spoilt`, and its items are then stored as they came.
// Needs: key_t, comes_before(), HAS_VALUES.
typedef struct {
    key_t keys[TILE_ITEMS + ROWS + 1]; // a thread may read past the last run, but uses nothing from there
    ushort origins[HAS_VALUES ? TILE_ITEMS + ROWS + 1 : 1]; // each key's offset when the tile was loaded
    ushort splits[THREADS];
    uint spoilt;
} merge_storage;

// The runs [begin, middle) and [middle, end).
typedef struct {
    uint begin;
    uint middle;
    uint end;
} runs_t;

typedef struct {
    key_t keys[ROWS];
    uint origins[ROWS];
} own_items;

DEVICE uint first_own(void) {
    return thread_index() * ROWS;
}

DEVICE uint split_runs(const operands* io, runs_t runs, uint first, IN_SHARED const key_t* keys) {
    uint low = first - min(first - runs.begin, runs.end - runs.middle);
    uint high = min(first, runs.middle);
    while (low < high) {
        const uint left = (low + high) / 2;
        if (comes_before(io, keys[runs.middle + first - left - 1], keys[left]))
            high = left;
        else
            low = left + 1;
    }
    return low;
}

// Gives offsets in the tile as origins. Returns where the left run's remaining keys begin.
DEVICE uint merge_own(const operands* io, runs_t runs, own_items* own, IN_SHARED merge_storage* shared) {
    const uint first = min(first_own(), runs.end);
    uint left = split_runs(io, runs, first, shared->keys);
    uint right = runs.middle + first - left;
    shared->splits[thread_index()] = left;

    key_t left_key = shared->keys[left];
    key_t right_key = shared->keys[right];
    FOR_EACH_ROW (row) {
        const bool takes_right =
            right < runs.end && (left >= runs.middle || comes_before(io, right_key, left_key));
        const uint taken = takes_right ? right : left;
        own->keys[row] = takes_right ? right_key : left_key;
        own->origins[row] = taken;
        const key_t next = shared->keys[taken + 1];
        if (takes_right) {
            right_key = next;
            ++right;
        } else {
            left_key = next;
            ++left;
        }
    }
    return left;
}

// A barrier must have passed since merge_own, which returned `left`.
DEVICE void check_split(runs_t runs, uint left, IN_SHARED merge_storage* shared) {
    if (first_own() + ROWS < runs.end && left != shared->splits[thread_index() + 1])
        atomic_add_shared(&shared->spoilt, 1);
}

DEVICE void put_back(const own_items* own, IN_SHARED merge_storage* shared) {
    FOR_EACH_ROW (row) {
        shared->keys[first_own() + row] = own->keys[row];
        if (HAS_VALUES) shared->origins[first_own() + row] = own->origins[row];
    }
}
