// Without shuffles, lanes exchange their values through shared memory.
#define HAS_SHUFFLES 0
