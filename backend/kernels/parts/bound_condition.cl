// The condition, for parts/condition_source.cl, that a key is a candidate.
// Needs: condition_t, load_number().
#include "thread/sampled_bound.cl"

DEVICE condition_t load_condition(const operands* io, index_t i) {
    return is_within(entry_of(load_number(io, i), i), sampled_bound(io));
}

DEVICE void load_condition_pack(const operands* io, index_t first, condition_t* conditions) {
    number_t numbers[PACK];
    load_number_pack(io, first, numbers);
    FOR_EACH_IN_PACK (k)
        conditions[k] = is_within(entry_of(numbers[k], (wide_t)first + k), sampled_bound(io));
}
