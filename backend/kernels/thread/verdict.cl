// What the check of the offsets has found. engines/verdict.hpp is the host's side.
typedef struct {
    uint refused;
    uint has_long_segment;
} verdict_t;
