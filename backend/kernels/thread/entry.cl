// What a selection knows of a key: its ordered bits and its index. No two entries are equal, however many
// keys are, and their order is that of a stable sort.
// Needs: number_t, the type of the keys; what thread/radix_key.cl does; wide_t, an unsigned integer of 32 or
//        64 bits that holds a key or an index.
#include "thread/radix_key.cl"

typedef struct {
    wide_t bits;
    wide_t index;
} __attribute__((aligned(2 * sizeof(wide_t)))) entry_t;

typedef union {
    number_t number;
    key_t key;
} number_bits;

DEVICE wide_t bits_of(number_t number) {
    number_bits same;
    same.number = number;
    return ordered_bits(same.key);
}

DEVICE entry_t entry_of(number_t number, wide_t index) {
    const entry_t entry = {bits_of(number), index};
    return entry;
}

DEVICE number_t as_number(key_t key) {
    number_bits same;
    same.key = key;
    return same.number;
}

DEVICE bool is_inside(entry_t entry, entry_t bound) {
    if (sizeof(wide_t) == 4)
        return ((ulong)entry.bits << 32 | entry.index) <= ((ulong)bound.bits << 32 | bound.index);
    return (entry.bits < bound.bits) | ((entry.bits == bound.bits) & (entry.index <= bound.index));
}
