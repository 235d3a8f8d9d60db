// The condition, for parts/condition_source.cl, that a key is a candidate.
// Needs: condition_t, load_number().
#include "thread/sampled_bound.cl"

DEVICE condition_t load_condition(const operands* io, index_t i) {
    return is_inside(entry_of(load_number(io, i), i), sampled_bound(io));
}

// A pack keeps all its ties with the bound or none, which leaves one comparison for each key. That only moves
// the bound to the end of its pack.
DEVICE void load_condition_pack(const operands* io, index_t first, condition_t* conditions) {
    const entry_t bound = sampled_bound(io);
    number_t numbers[PACK];
    load_number_pack(io, first, numbers);
    if (first <= bound.index) {
        FOR_EACH_IN_PACK (k)
            conditions[k] = bits_of(numbers[k]) <= bound.bits;
    } else {
        FOR_EACH_IN_PACK (k)
            conditions[k] = bits_of(numbers[k]) < bound.bits;
    }
}
