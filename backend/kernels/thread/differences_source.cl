// The source whose items are the bits in which each key differs from the first.
// Needs: load_key().
#include "thread/radix_key.cl"

DEVICE key_t difference(const operands* io, key_t key) {
    return ordered_bits(key) ^ ordered_bits(load_key(io, 0));
}

DEVICE key_t load_value(const operands* io, index_t i) {
    return difference(io, load_key(io, i));
}

DEVICE void load_value_pack(const operands* io, index_t i, key_t* values) {
    load_key_pack(io, i, values);
    FOR_EACH_IN_PACK (k)
        values[k] = difference(io, values[k]);
}

#include "thread/value_source.cl"
