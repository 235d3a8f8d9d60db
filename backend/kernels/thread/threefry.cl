// The body of Threefry, a generator of Random123. A round adds, rotates and xors pairs of words, and every
// fourth round adds the key.
//
// Needs: word_t, word_count, round_count; the parameters counter and key.
const uchar rotations[2][2][2][8] = {
    {{{13, 15, 26, 6, 17, 29, 16, 24}, {0}},                                // 2x32
     {{10, 11, 13, 23, 6, 17, 25, 18}, {26, 21, 27, 5, 20, 11, 10, 20}}},   // 4x32
    {{{16, 42, 12, 31, 16, 32, 24, 21}, {0}},                               // 2x64
     {{14, 52, 23, 5, 25, 46, 58, 32}, {16, 57, 40, 37, 33, 12, 22, 32}}}}; // 4x64

// The key's words, and then their parity.
word_t keys[word_count + 1];
keys[word_count] = (word_t)(0x1BD11BDAA9FC1A22ul >> (64 - 8 * sizeof(word_t)));
#pragma unroll
for (uint k = 0; k < word_count; ++k) {
    keys[k] = key[k];
    keys[word_count] ^= keys[k];
    counter[k] += keys[k];
}

#pragma unroll
for (uint turn = 0; turn < round_count; ++turn) {
#pragma unroll
    for (uint pair = 0; pair < word_count / 2; ++pair) {
        const uint partner = (2 * (pair + turn) + 1) % word_count;
        const word_t bits = rotations[sizeof(word_t) / 8][word_count / 4][pair][turn % 8];
        counter[2 * pair] += counter[partner];
        counter[partner] = rotate(counter[partner], bits) ^ counter[2 * pair];
    }
    if (turn % 4 == 3) {
        const uint additions = turn / 4 + 1;
#pragma unroll
        for (uint k = 0; k < word_count; ++k)
            counter[k] += keys[(additions + k) % (word_count + 1)];
        counter[word_count - 1] += additions;
    }
}
