// The source whose items compare each key with the one before: the bits in which they differ, or else, if
// load_seeks_descents() says so, whether they are out of order.
// Needs: load_key(), load_seeks_descents().
#include "thread/radix_key.cl"

DEVICE key_t compare_neighbours(const operands* io, key_t earlier, key_t later) {
    const key_t left = ordered_bits(earlier), right = ordered_bits(later);
    return load_seeks_descents(io, 0) ? right < left : left ^ right;
}

DEVICE key_t load_value(const operands* io, index_t i) {
    return compare_neighbours(io, load_key(io, i - (i > 0)), load_key(io, i));
}

DEVICE void load_value_pack(const operands* io, index_t i, key_t* values) {
    if (i == 0)
        FOR_EACH_IN_PACK (k)
            values[k] = load_value(io, k);
    else
        FOR_EACH_IN_PACK (k)
            values[k] = compare_neighbours(io, load_key(io, i + k - 1), load_key(io, i + k));
}

#include "parts/value_source.cl"
