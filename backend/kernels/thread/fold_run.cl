// An instance for each fold along axes: how one thread folds the items [i, end) of a row, of which there is
// at least one. If it `keeps`, it leaves each item at its index in `kept`. Needs: OWN(acc_t), OWN(combine),
// OWN(load_item); IN_ORDER unless the operator commutes.
#define STRETCH_ITEMS 1024
#define PREFETCH_ITEMS (64 * PACK)

DEVICE void OWN(fetch_pack)(const operands* io, coord_t i, OWN(acc_t) * items, IN_SHARED OWN(acc_t) * kept,
                            bool keeps) {
    OWN_PACK(load_item)(io, i, items);
    FOR_EACH_IN_PACK (k)
        if (keeps) kept[i + k] = items[k];
}

DEVICE OWN(acc_t)
    OWN(fold_stretch)(const operands* io, coord_t i, coord_t end, IN_SHARED OWN(acc_t) * kept, bool keeps) {
    OWN(acc_t) total;
    const coord_t first = i;
    if (!IN_ORDER && i + PACK <= end) {
        // One fold per place in the pack: a loop that the compiler turns into vector instructions.
        OWN(acc_t) lanes[PACK];
        OWN(fetch_pack)(io, i, lanes, kept, keeps);
        for (i += PACK; i + PACK <= end; i += PACK) {
            if (!keeps) prefetch_inputs(io, i + PREFETCH_ITEMS, PACK);
            OWN(acc_t) items[PACK];
            OWN(fetch_pack)(io, i, items, kept, keeps);
            FOR_EACH_IN_PACK (k)
                lanes[k] = OWN(combine)(io, lanes[k], items[k]);
        }
        UNROLLED_FOR (uint width = PACK / 2; width > 0; width /= 2)
            LANEWISE_FOR (uint k = 0; k < width; ++k)
                lanes[k] = OWN(combine)(io, lanes[k], lanes[k + width]);
        total = lanes[0];
    }
    ROLLED_FOR (; i < end; ++i) {
        const OWN(acc_t) item = OWN(load_item)(io, i);
        if (keeps) kept[i] = item;
        total = i > first ? OWN(combine)(io, total, item) : item;
    }
    return total;
}

// Stretches bound the rounding of reals.
DEVICE OWN(acc_t)
    OWN(fold_run)(const operands* io, coord_t i, coord_t end, IN_SHARED OWN(acc_t) * kept, bool keeps) {
    OWN(acc_t) total;
    ROLLED_FOR (coord_t begin = i; begin < end; begin += STRETCH_ITEMS) {
        const OWN(acc_t) next = OWN(fold_stretch)(io, begin, lesser(end, begin + STRETCH_ITEMS), kept, keeps);
        total = begin > i ? OWN(combine)(io, total, next) : next;
    }
    return total;
}
