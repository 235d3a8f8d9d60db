// The body of Philox, a generator of Random123. A round multiplies one word of each pair, and mixes the high
// half of the product into the other word of a pair.
//
// Needs: word_t, word_count, key_count, round_count; the parameters counter and key.
const ulong multipliers[2][2][2] = {
    {{0xD256D193, 0}, {0xD2511F53, 0xCD9E8D57}},                                // 2x32, 4x32
    {{0xD2B74407B1CE6E93ul, 0}, {0xD2E7470EE14C6C93ul, 0xCA5A826395121157ul}}}; // 2x64, 4x64

// The fractions of the golden ratio and of the root of 3. Narrow words take their leading bits.
const ulong key_steps[2] = {0x9E3779B97F4A7C15ul, 0xBB67AE8584CAA73Bul};

// The key is copied because a store to the counter might change it, for all that the compiler knows.
word_t keys[key_count];
#pragma unroll
for (uint k = 0; k < key_count; ++k)
    keys[k] = key[k];

#pragma unroll
for (uint turn = 0; turn < round_count; ++turn) {
    word_t next[word_count];
#pragma unroll
    for (uint pair = 0; pair < key_count; ++pair) {
        const uint other = key_count - 1 - pair;
        const ulong multiplier = multipliers[sizeof(word_t) / 8][word_count / 4][other];
        const ulong word = counter[2 * other];

        // PoCL's mul_hi takes four multiplications even for narrow words.
        const ulong high = sizeof(word_t) == 8 ? mul_hi(multiplier, word) : multiplier * word >> 32;
        next[2 * pair] = (word_t)high ^ counter[2 * pair + 1] ^ keys[pair];
        next[2 * pair + 1] = (word_t)(multiplier * word);
        keys[pair] += (word_t)(key_steps[pair] >> (64 - 8 * sizeof(word_t)));
    }
#pragma unroll
    for (uint k = 0; k < word_count; ++k)
        counter[k] = next[k];
}
