// Finds the tokens, or runs of bytes between separators, that begin in one stride of a text.

token_cursor open_stride(__global const uchar* text, __global const uchar* is_separator, ulong size,
                         __global const text_origin* origins, ulong origin_count, ulong stride, ulong task) {
    const ulong at = task * stride;
    token_cursor cursor = {text, is_separator, size,    at,          at, min(at + stride, size), 0,
                           0,    {text, 0},    origins, origin_count};
    return cursor;
}

void next_window(token_cursor* in) {
    in->at = in->next;
    const uint count = min(in->end - in->at, (ulong)64);
    in->next += count;
    ulong gaps = 0;
    for (uint k = count; k-- > 0;)
        gaps = 2 * gaps + in->is_separator[in->text[in->at + k]];
    const ulong follows_gap = 2 * gaps + (in->at == 0 || in->is_separator[in->text[in->at - 1]]);
    in->starts = follows_gap & ~gaps & ~0ul >> (64 - count);
    in->gaps = gaps;
}

uint lowest_bit(ulong bits) {
    return 63 - clz(bits & (0 - bits));
}

bool next_token(token_cursor* in) {
    while (in->starts == 0) {
        if (in->next == in->end) return false;
        next_window(in);
    }
    const uint first = lowest_bit(in->starts);
    in->starts &= in->starts - 1;
    ulong end = in->next;
    if (in->gaps >> first != 0)
        end = in->at + first + lowest_bit(in->gaps >> first);
    else
        while (end < in->size && !in->is_separator[in->text[end]])
            ++end;
    in->token.data = in->text + in->at + first;
    in->token.size = end - in->at - first;
    return true;
}

record_place place_of_token(token_cursor in) {
    const ulong at = in.token.data - in.text;
    ulong low = 0;
    for (ulong high = in.origin_count; high - low > 1;) {
        const ulong middle = (low + high) / 2;
        if (in.origins[middle].at <= at)
            low = middle;
        else
            high = middle;
    }
    record_place place = in.origins[low].place;
    place.position += at - in.origins[low].at;
    return place;
}
