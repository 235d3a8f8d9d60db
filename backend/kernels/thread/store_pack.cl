// Finishes a pack for a sink that has one result per item.
// Needs: result_t, result_of(), store_result().
#include "thread/scan_items.cl"

// The pack has at least one live item. If all are, these two return the fold through them.
DEVICE acc_t find_results(const operands* io, uint live, const pack_t* pack, carry_t carry,
                          result_t* results) {
    acc_t through[PACK];
    const acc_t last = scan_items(io, pack, live, carry, through);
    UNROLLED_FOR (uint k = 0; k < PACK; ++k)
        if (k < live)
            results[k] = result_of(io, item_of(pack, k), k == 0 ? carry.value : through[k - 1], through[k]);
    return last;
}

DEVICE acc_t store_pack(const operands* io, index_t first, uint live, const pack_t* pack, carry_t carry) {
    result_t results[PACK];
    const acc_t last = find_results(io, live, pack, carry, results);
    if (live == PACK)
        store_result_pack(io, first, results);
    else
        FOR_EACH_IN_PACK (k)
            if (k < live) store_result(io, first + k, results[k]);
    return last;
}
