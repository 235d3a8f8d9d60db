// SQL's LIKE, which ignores the case of ASCII letters only.

// The character that starts there, in lower case if it is ASCII. It reads malformed UTF-8 as SQLite does, and
// like SQLite takes a zero byte for the end.
character character_at(bytes text, uint at) {
    character next = {at < text.size ? text.data[at] : 0u, at + 1};
    if (next.code >= 0xc0) {
        next.code &= 0x7fu >> clz(~(next.code << 24));
        for (; next.end < text.size && (text.data[next.end] & 0xc0) == 0x80; ++next.end)
            next.code = next.code << 6 | (text.data[next.end] & 0x3f);
        if (next.code < 0x80 || next.code >> 11 == 0xd800 >> 11 || next.code >> 1 == 0xfffe >> 1)
            next.code = 0xfffd;
    }
    if (next.code - 'A' < 26) next.code += 'a' - 'A';
    return next;
}

// After a mismatch, the last % takes one more character.
char is_like(bytes text, bytes pattern, int escape) {
    uint in_text = 0, in_pattern = 0, after_percent = 0, taken = 0;
    for (;;) {
        character wanted = character_at(pattern, in_pattern);
        if (wanted.code == '%') {
            in_pattern = after_percent = wanted.end;
            taken = in_text;
            continue;
        }
        const character found = character_at(text, in_text);
        if (found.code == 0) return wanted.code == 0;

        const bool takes_any = wanted.code == '_';
        if (wanted.code != 0 && pattern.data[in_pattern] == escape)
            wanted = character_at(pattern, wanted.end);
        if (takes_any || wanted.code == found.code) {
            in_text = found.end;
            in_pattern = wanted.end;
        } else if (after_percent > 0) {
            in_text = taken = character_at(text, taken).end;
            in_pattern = after_percent;
        } else {
            return 0;
        }
    }
}
