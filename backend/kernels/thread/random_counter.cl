// The start of a distribution's body: the counter and the key of VexCL's streams.
// Needs: word_t, word_count, key_count, lane_t, lane_bits_t; the parameters index and seed.
word_t counter[word_count];
word_t key[key_count];
#pragma unroll
for (uint k = 0; k < word_count; ++k) {
    counter[k] = (word_t)(k % 2 == 0 ? index : seed);
    key[k % key_count] = 0x12345678;
}

// What does not fit the counter changes the key. If that is one word, it takes both high halves. Each index
// of a stream still has an input of its own, and so has each seed at an index.
if (sizeof(word_t) == 4) {
    const uint high_index = (uint)((ulong)index >> 32);
    key[0] ^= (uint)((ulong)seed >> 32);
    key[1 % key_count] ^= high_index * 0x9E3779B9;
    if (key_count == 1) counter[1] ^= high_index * 0x85EBCA6B;
}

// Brings random bits into [0, 1]. As a real, the largest of them rounds to a power of two.
const lane_t unit = 1 / (lane_t)(lane_bits_t)-1;
