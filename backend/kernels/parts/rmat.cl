// The edges of an R-MAT graph (Chakrabarti, Zhan and Faloutsos, 2004).
// Needs: philox_words().

// A bijection on numbers of `scale` bits.
uint shuffled_vertex(uint id, uint scale) {
    for (uint turn = 0; turn < 3; ++turn) {
        id = (id * 0x9e3779b1u + 0x7f4a7c15u) & ((1u << scale) - 1);
        id ^= id >> (scale / 2 + 1);
    }
    return id;
}

// Each bit of the two ends comes from a choice among four quadrants, of 57, 19, 19 and 5 parts in 100.
ulong rmat_ends(ulong edge, uint scale, ulong seed) {
    const uint key[2] = {(uint)seed, (uint)(seed >> 32)};
    uint source = 0, target = 0;
    for (uint first = 0; first < scale; first += 4) {
        uint words[4] = {(uint)edge, (uint)(edge >> 32), first, 0};
        philox_words(words, key);
        for (uint k = 0; k < 4 && first + k < scale; ++k) {
            const uint part = mul_hi(words[k], 100u);
            source = 2 * source + (part >= 76);
            target = 2 * target + (part >= 57 && (part < 76 || part >= 95));
        }
    }
    return (ulong)shuffled_vertex(target, scale) << 32 | shuffled_vertex(source, scale);
}
