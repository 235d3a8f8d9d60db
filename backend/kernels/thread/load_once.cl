// Defines `name(address)`, which loads a value that no thread needs again, and so is not worth cache space.
#define DEFINE_LOAD_ONCE(name, type)            \
    DEVICE type name(GLOBAL const type* from) { \
        return *from;                           \
    }
