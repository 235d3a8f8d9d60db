// The body of Random: the generator's bytes are read as the result, and reals are then scaled.
// Needs: drawn_t, lane_count, is_real, scramble_counter().
#include "thread/random_counter.cl"

union {
    word_t words[word_count];
    lane_bits_t bits[lane_count];
    lane_t lanes[lane_count];
    drawn_t whole;
} drawn;

scramble_counter(counter, key);
#pragma unroll
for (uint k = 0; k < word_count; ++k)
    drawn.words[k] = counter[k];

const lane_t below_one = 1 - (lane_t)(sizeof(lane_t) == 4 ? 0x1p-24f : 0x1p-53f);
#pragma unroll
for (uint k = 0; k < lane_count; ++k) {
    const lane_t scaled = (lane_t)drawn.bits[k] * unit;
    if (is_real) drawn.lanes[k] = scaled < 1 ? scaled : below_one;
}
return drawn.whole;
