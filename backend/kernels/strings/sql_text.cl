// SQL's functions of texts. As in SQLite, characters end at a zero byte, and one that begins with 0xc0 or
// more takes all the bytes that could continue it.

ulong after_characters(bytes text, ulong at, long count) {
    for (; count > 0 && at < text.size && text.data[at] != 0; --count)
        if (text.data[at++] >= 0xc0)
            while (at < text.size && (text.data[at] & 0xc0) == 0x80)
                ++at;
    return at;
}

long character_count(bytes text) {
    long count = 0;
    for (ulong at = 0; at < text.size && text.data[at] != 0; at = after_characters(text, at, 1))
        ++count;
    return count;
}

long byte_count(bytes blob) {
    return blob.size;
}

// The characters count from 1, or back from -1. A negative count takes those before the start.
bytes part_of_text(bytes text, long start, long count) {
    const long place = start < 0 ? character_count(text) + start : start - 1;
    const long first = max(min(place, place + count), 0L);
    const ulong begin = after_characters(text, 0, first);
    const bytes part = {text.data + begin,
                        after_characters(text, begin, max(place, place + count) - first) - begin};
    return part;
}

ulong words_for_text(bytes text) {
    return text.size > 12 ? (text.size + 7) / 8 : 0;
}

// The 26 letters from `flipped` on change their case.
ulong word_of_text(bytes text, ulong k, uint flipped) {
    ulong word = 0;
    for (ulong at = 8 * k; at < min(8 * k + 8, text.size); ++at) {
        const uint letter = text.data[at];
        word |= (ulong)(letter - flipped < 26 ? letter ^ 32 : letter) << at % 8 * 8;
    }
    return word;
}

string_cell copy_text(bytes text, uint flipped, __global ulong* heap, ulong at) {
    for (ulong k = 0; k < words_for_text(text); ++k)
        heap[at + k] = word_of_text(text, k, flipped);
    const string_cell cell = {word_of_text(text, 0, flipped),
                              (uint)(text.size > 12 ? at : word_of_text(text, 1, flipped)), (uint)text.size};
    return cell;
}
