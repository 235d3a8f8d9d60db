// Spares SQL's LIKE the texts that lack a part of its pattern, which it looks for a word at a time.
#include "strings/sql_like.cl"

// Where the first of these letters from `from` on end, or 0. There are at least two. It ignores the bit that
// tells cases apart, in every byte. The text is that of a cell, so it lies in whole words.
uint end_of_letters(bytes text, uint from, __global const uchar* letters, uint count) {
    __global const ulong* words = (__global const ulong*)text.data;
    const ulong ones = 0x0101010101010101ul, cases = 32 * ones;
    const ulong first = letters[0] * ones | cases, second = letters[1] * ones | cases;
    for (ulong k = from / 8; 8 * k + count <= text.size; ++k) {
        const ulong later = words[k] >> 8 | words[min(k + 1, (text.size - 1) / 8)] << 56;
        const ulong unlike = ((words[k] | cases) ^ first) | ((later | cases) ^ second);
        for (ulong places = (unlike - ones) & ~unlike & 128 * ones; places != 0; places &= places - 1) {
            const ulong at = 8 * k + (63 - clz(places & (0 - places))) / 8;
            if (at < from || at + count > text.size) continue;
            uint same = 0;
            while (same < count && (text.data[at + same] | 32) == (letters[same] | 32))
                ++same;
            if (same == count) return at + count;
        }
    }
    return 0;
}

// `parts` holds runs of letters that a match has in that order, each after a byte with its length.
char has_parts_and_is_like(bytes text, bytes parts, bytes pattern, int escape) {
    for (uint part = 0, from = 0; part < parts.size; part += 1 + parts.data[part]) {
        from = end_of_letters(text, from, parts.data + part + 1, parts.data[part]);
        if (from == 0) return 0;
    }
    return is_like(text, pattern, escape);
}
