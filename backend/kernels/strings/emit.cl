// What a map or a reduce calls to build strings. One pass counts their words, and the next writes them.

void count_byte(string_sink* sink, uchar next) {
    ++sink->size;
}

// A string that is too long counts as more than any heap can hold.
void count_string(string_sink* sink, bytes tail) {
    const ulong size = sink->size + tail.size;
    sink->at += size <= 12 ? 0 : size >> 32 ? 1ul << 32 : (size + 7) / 8;
    sink->size = 0;
}

void write_word(string_sink* sink, ulong index, ulong word) {
    if (sink->at + index < sink->end) sink->heap[sink->at + index] = word;
}

void write_byte(string_sink* sink, uchar next) {
    sink->word |= (ulong)next << (sink->size % 8 * 8);
    if (++sink->size % 8 != 0) return;
    if (sink->size == 8)
        sink->head = sink->word;
    else
        write_word(sink, sink->size / 8 - 1, sink->word);
    sink->word = 0;
}

// For 1 to 12 bytes. It reads the last one again rather than branch on their number, which no CPU can
// predict.
string_cell short_cell(bytes string) {
    const uint size = string.size;
    ulong head = 0, rest = 0;
    for (uint k = 0; k < 8; ++k)
        head |= (ulong)string.data[min(k, size - 1)] << 8 * k;
    for (uint k = 0; k < 4; ++k)
        rest |= (ulong)string.data[min(8 + k, size - 1)] << 8 * k;
    const uint in_head = min(size, 8u);
    string_cell cell = {head & ~0ul >> (64 - 8 * in_head), (uint)(rest & ~(~0ul << 8 * (size - in_head))),
                        size};
    return cell;
}

string_cell write_string(string_sink* sink, bytes tail) {
    if (sink->size == 0 && tail.size != 0 && tail.size <= 12) return short_cell(tail);
    for (ulong i = 0; i < tail.size; ++i)
        write_byte(sink, tail.data[i]);
    const bool has_head = sink->size >= 8;
    string_cell cell = {has_head ? sink->head : sink->word, has_head ? (uint)sink->word : 0u,
                        (uint)sink->size};
    if (sink->size > 12) {
        write_word(sink, 0, sink->head);
        if (sink->size % 8 != 0) write_word(sink, sink->size / 8, sink->word);
        cell.rest = sink->at;
        sink->at += (sink->size + 7) / 8;
    }
    sink->size = sink->word = 0;
    return cell;
}

bytes substr(bytes string, ulong begin, ulong size) {
    begin = min(begin, string.size);
    bytes part = {string.data + begin, min(size, string.size - begin)};
    return part;
}

bytes no_bytes(void) {
    bytes none = {0, 0};
    return none;
}

void keep_first_place(record_place* kept, record_place place) {
    ++place.file;
    if (kept->file == 0) *kept = place;
}
