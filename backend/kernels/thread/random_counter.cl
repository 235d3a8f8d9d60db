// The start of a distribution's body: the counter and the key of VexCL's streams.
// Needs: word_t, word_count, key_count, lane_t, lane_bits_t; the parameters index and seed.
word_t counter[word_count];
word_t key[key_count];
#pragma unroll
for (uint k = 0; k < word_count; ++k) {
    counter[k] = (word_t)(k % 2 == 0 ? index : seed);
    key[k % key_count] = 0x12345678;
}

// Brings random bits into [0, 1]. As a real, the largest of them rounds to a power of two.
const lane_t unit = 1 / (lane_t)(lane_bits_t)-1;
