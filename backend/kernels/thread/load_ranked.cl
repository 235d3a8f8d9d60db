// Defines `name(items, rank)`, which loads one of a list whose first items are read most often.
#define DEFINE_LOAD_RANKED(name, type)                      \
    DEVICE type name(GLOBAL const type* items, uint rank) { \
        return items[rank];                                 \
    }
