// Hashes, compares and orders strings, a word at a time.

// A word after the first, which the string must reach.
ulong later_word(string_ref string, ulong k) {
    return string.cell.size <= 12 ? string.cell.rest : string.heap[string.cell.rest + k];
}

ulong hash_string(string_ref string) {
    const string_cell cell = string.cell;
    ulong bits = cell.head + (cell.size <= 12 ? cell.rest : 0) * 0xd6e8feb86659fd93ul + cell.size;
    for (ulong k = 1; cell.size > 12 && k * 8 < cell.size; ++k)
        bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ul + string.heap[cell.rest + k];
    return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ul;
}

bool same_string(string_ref a, string_ref b) {
    if (a.cell.head != b.cell.head || a.cell.size != b.cell.size) return false;
    if (a.cell.size <= 12) return a.cell.rest == b.cell.rest;
    for (ulong k = 1; k * 8 < a.cell.size; ++k)
        if (a.heap[a.cell.rest + k] != b.heap[b.cell.rest + k]) return false;
    return true;
}

// The padding is zeros, so it can only tie, and then the shorter string comes first.
bool string_before(string_ref a, string_ref b) {
    ulong x = a.cell.head, y = b.cell.head;
    for (ulong k = 1; x == y; ++k) {
        if (k * 8 >= min(a.cell.size, b.cell.size)) return a.cell.size < b.cell.size;
        x = later_word(a, k);
        y = later_word(b, k);
    }
    const ulong first_byte = 0xfful << ((63 - clz((x ^ y) & (0 - (x ^ y)))) & 56);
    return (x & first_byte) < (y & first_byte);
}

bool string_after(string_ref a, string_ref b) {
    return string_before(b, a);
}

bool cell_before(string_cell a, string_cell b, __global const ulong* heap) {
    const string_ref left = {a, heap}, right = {b, heap};
    return string_before(left, right);
}

bool cell_after(string_cell a, string_cell b, __global const ulong* heap) {
    return cell_before(b, a, heap);
}

// `before` is a user's order.
bool index_before(uint a, uint b, __global const string_cell* cells, __global const ulong* heap) {
    return before(string_at(cells, heap, a), string_at(cells, heap, b));
}

// The first 8 bytes, as a number in their order.
ulong head_number(string_cell cell, ulong flipped) {
    ulong number = 0;
    for (uint k = 0; k < 8; ++k)
        number = number << 8 | (cell.head >> 8 * k & 0xff);
    return number ^ flipped;
}

int has_equal_neighbour(__global const ulong* heads, ulong size, ulong i) {
    return (i > 0 && heads[i - 1] == heads[i]) || (i + 1 < size && heads[i + 1] == heads[i]);
}
