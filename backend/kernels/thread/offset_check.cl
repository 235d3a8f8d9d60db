// What the check of the offsets has found. algorithms/segments/offset_check.hpp is the host's side.
typedef struct {
    uint refused;
    uint has_long_segment;
} findings_t;
