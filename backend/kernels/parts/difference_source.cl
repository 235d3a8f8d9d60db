// The values that for_each stores in an adjacent_difference.
// Needs: value_t, key_t, load_key(), difference(); load_follows_keys() and load_key_before(), as run_keys.cl
//        does; CHEAP_KEYS, whether a key may as well be evaluated twice.
DEVICE value_t difference_at(const operands* io, index_t i, key_t key) {
    if (i == 0 && !load_follows_keys(io, 0)) return key;
    return difference(io, key, i == 0 ? *load_key_before(io, 0) : load_key(io, i - 1));
}

DEVICE value_t load_value(const operands* io, index_t i) {
    return difference_at(io, i, load_key(io, i));
}

DEVICE void load_value_pack(const operands* io, index_t first, value_t* values) {
#if CHEAP_KEYS && ON_HOST
    // A CPU would stall on shifting a pack that it has just stored.
    if (first > 0) {
        FOR_EACH_IN_PACK (k)
            values[k] = difference(io, load_key(io, first + k), load_key(io, first + k - 1));
        return;
    }
#endif
    key_t keys[PACK];
    load_key_pack(io, first, keys);
    values[0] = difference_at(io, first, keys[0]);
    LANEWISE_FOR (uint k = 1; k < PACK; ++k)
        values[k] = difference(io, keys[k], keys[k - 1]);
}
