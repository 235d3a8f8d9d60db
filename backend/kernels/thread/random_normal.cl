// The body of RandomNormal: Box and Muller's method makes two lanes of each two uniform numbers. For the next
// two lanes, the generator's output is its counter.
// Needs: drawn_t, lane_count, scramble_counter().
#include "thread/random_counter.cl"

union {
    lane_t lanes[lane_count + 1];
    drawn_t whole;
} drawn;

#pragma unroll
for (uint k = 0; k < lane_count; k += 2) {
    scramble_counter(counter, key);
    const ulong low = counter[0] | (ulong)counter[1] << 32;
    const ulong high = counter[word_count - 2] | (ulong)counter[word_count - 1] << 32;
    const lane_bits_t radius_bits = (lane_bits_t)low;
    const lane_bits_t angle_bits = (lane_bits_t)(high >> (64 - 8 * sizeof(lane_t)));

    // Zero has no logarithm, so half of the next value stands for it.
    const lane_t radius = sqrt(-2 * log(radius_bits == 0 ? unit / 2 : (lane_t)radius_bits * unit));
    const lane_t half_turns = 2 * ((lane_t)angle_bits * unit);
    drawn.lanes[k] = radius * cospi(half_turns);
    if (lane_count > 1) drawn.lanes[k + 1] = radius * sinpi(half_turns);
}
return drawn.whole;
