// Stores the items [i, end) of a row. Packs begin where `i + lead` is a multiple of PACK, unless `lead` is
// negative. If STAGES, `line` has what the value reads as `staged`, from item i on.
// Needs: value_t, staged_t, load_value(), store_target().
#include "thread/places.cl"

DEVICE void store_run(operands* io, coord_t i, coord_t end, coord_t lead, IN_SHARED const staged_t* line) {
    const coord_t first = i;
    while (i < end) {
        if (lead < 0 || ((i + lead) & (PACK - 1)) == 0) {
            for (; i + PACK <= end; i += PACK) {
#if STAGES
                FOR_EACH_IN_PACK (k)
                    io->staged[k] = line[i - first + k];
#endif
                prefetch_inputs(io, i + 32 * PACK, PACK);
                value_t values[PACK];
                load_value_pack(io, i, values);
                store_target_pack(io, i, values);
            }
        }
        const coord_t stop = lead < 0 ? end : lesser(end, i + PACK - ((i + lead) & (PACK - 1)));
        ROLLED_FOR (; i < stop; ++i) {
#if STAGES
            io->staged[0] = line[i - first];
#endif
            store_target(io, i, load_value(io, i));
        }
    }
}
