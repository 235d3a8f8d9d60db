// A routine: FUNCTION of the window around each item of SOURCE, or else its sum with the weights WEIGHT(m).
// FRAME has the partition's size and the window. FIXED_WIDTH and FIXED_BEFORE have that too, unless it is
// wide.
//
// A pack whose windows all lie within the partition is computed without a check per item. The few at either
// end go item by item, and take what lies outside from HALO, or else from the nearest item.
#define WIDTH (FIXED_WIDTH > 0 ? FIXED_WIDTH : FRAME.width)
#define BEFORE (FIXED_WIDTH > 0 ? FIXED_BEFORE : FRAME.before)
#if FIXED_WIDTH > 0 && FIXED_WIDTH <= 64
#define WINDOW_FOR UNROLLED_FOR
#else
#define WINDOW_FOR for
#endif

DEVICE RESULT_T NAMED(neighbour)(const operands* io, long j) {
    const long size = FRAME.size;
    if (j >= 0 && j < size) return SOURCE(j);
    if (!FRAME.has_halo) return SOURCE(j < 0 ? 0 : size - 1);
    return HALO[BEFORE + (j < 0 ? j : j - size)];
}

DEVICE RESULT_T NAMED(item)(const operands* io, index_t i) {
    const long first = (long)i - BEFORE;
#ifdef WEIGHT
    RESULT_T sum = WEIGHT(0) * NAMED(neighbour)(io, first);
    ROLLED_FOR (long m = 1; m < WIDTH; ++m)
        sum += WEIGHT(m) * NAMED(neighbour)(io, first + m);
    return sum;
#else
    RESULT_T window[FIXED_WIDTH];
    WINDOW_FOR (int m = 0; m < FIXED_WIDTH; ++m)
        window[m] = NAMED(neighbour)(io, first + m);
    return FUNCTION(window + FIXED_BEFORE);
#endif
}

#if defined(WEIGHT) && ON_HOST && PACK % 8 == 0 && IS_NUMBER
// A CPU's compiler does not find the vectors in overlapping windows, so they are spelled out for it.
DEVICE void NAMED(inside)(const operands* io, index_t i, RESULT_T* results) {
    typedef RESULT_T __attribute__((vector_size(8 * sizeof(RESULT_T)))) lanes_t;
    typedef lanes_t __attribute__((aligned(1))) loose_lanes_t;
    GLOBAL const RESULT_T* window = SOURCE_ADDRESS + i - BEFORE;
    lanes_t sums[PACK / 8];
    UNROLLED_FOR (uint w = 0; w < PACK / 8; ++w)
        sums[w] = (RESULT_T)WEIGHT(0) * ((GLOBAL const loose_lanes_t*)window)[w];
    WINDOW_FOR (long m = 1; m < WIDTH; ++m)
        UNROLLED_FOR (uint w = 0; w < PACK / 8; ++w)
            sums[w] += (RESULT_T)WEIGHT(m) * ((GLOBAL const loose_lanes_t*)(window + m))[w];
    UNROLLED_FOR (uint w = 0; w < PACK / 8; ++w)
        ((loose_lanes_t*)results)[w] = sums[w];
}
#else
DEVICE void NAMED(inside)(const operands* io, index_t i, RESULT_T* results) {
#if FIXED_WIDTH > 0
    // A GPU takes the pack's own items in one wide load, and its cache serves the neighbours.
    RESULT_T window[PACK + FIXED_WIDTH - 1];
    WINDOW_FOR (int m = 0; m < PACK + FIXED_WIDTH - 1; ++m)
        window[m] = (SOURCE_ADDRESS + i - FIXED_BEFORE)[m];
    const SOURCE_PACK_T own = READ_SOURCE_PACK(i);
    FOR_EACH_IN_PACK (k)
        window[FIXED_BEFORE + k] = own.item[k];
#else
    GLOBAL const RESULT_T* window = SOURCE_ADDRESS + i - BEFORE;
#endif

#ifdef WEIGHT
    FOR_EACH_IN_PACK (k)
        results[k] = WEIGHT(0) * window[k];
    WINDOW_FOR (long m = 1; m < WIDTH; ++m)
        FOR_EACH_IN_PACK (k)
            results[k] += WEIGHT(m) * window[m + k];
#else
    FOR_EACH_IN_PACK (k)
        results[k] = FUNCTION(window + FIXED_BEFORE + k);
#endif
}
#endif

// On a CPU, the variable index keeps the results in memory, where they move as vectors. The distance of the
// prefetch was measured on AMD EPYC cores under PoCL.
DEVICE void NAMED(pack)(const operands* io, index_t i, RESULT_T* results) {
    const long first = (long)i - BEFORE;
    if (first >= 0 && first + WIDTH + PACK - 1 <= FRAME.size) {
#if ON_HOST
        prefetch_bytes(SOURCE_ADDRESS + i + 3072 / sizeof(RESULT_T), PACK * sizeof(RESULT_T));
#endif
        NAMED(inside)(io, i, results);
    } else {
#if ON_HOST
        ROLLED_FOR (uint k = 0; k < PACK; ++k)
#else
        FOR_EACH_IN_PACK (k)
#endif
            results[k] = NAMED(item)(io, i + k);
    }
}

#undef WIDTH
#undef BEFORE
#undef WINDOW_FOR
