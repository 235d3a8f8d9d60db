// A key with its value, side by side, so that moving both touches one cache line.
// Needs: key_t, store_key(); if HAS_VALUES, value_t and store_value().
typedef struct {
    key_t key;
#if HAS_VALUES
    value_t value;
#endif
} record_t;

// Loads item i through the hooks whose names begin with `load`.
#if HAS_VALUES
#define LOAD_RECORD(load, io, i) make_record(load##_key(io, i), load##_value(io, i))

DEVICE record_t make_record(key_t key, value_t value) {
    const record_t record = {key, value};
    return record;
}
#else
#define LOAD_RECORD(load, io, i) make_record(load##_key(io, i))

DEVICE record_t make_record(key_t key) {
    const record_t record = {key};
    return record;
}
#endif

DEVICE void store_record(const operands* io, index_t i, record_t record) {
    store_key(io, i, record.key);
#if HAS_VALUES
    store_value(io, i, record.value);
#endif
}

DEVICE void store_records(const operands* io, index_t first, IN_SHARED const record_t* records,
                          index_t count) {
    for (index_t i = 0; i < count; ++i)
        store_record(io, first + i, records[i]);
}

// `first` is a multiple of PACK.
DEVICE void store_record_pack(const operands* io, index_t first, IN_SHARED const record_t* records) {
    key_t keys[PACK];
    FOR_EACH_IN_PACK (k)
        keys[k] = records[k].key;
    store_key_pack(io, first, keys);
#if HAS_VALUES
    value_t values[PACK];
    FOR_EACH_IN_PACK (k)
        values[k] = records[k].value;
    store_value_pack(io, first, values);
#endif
}
