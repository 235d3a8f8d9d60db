// Reads and moves the cells of a column of strings, which columns/string_cell.hpp describes.

bytes string_at(__global const string_cell* cells, __global const ulong* heap, ulong i) {
    bytes string = {(__global const uchar*)(cells + i), cells[i].size};
    if (string.size > 12) string.data = (__global const uchar*)(heap + cells[i].rest);
    return string;
}

string_ref ref_at(__global const string_cell* cells, __global const ulong* heap, ulong i) {
    const string_ref string = {cells[i], heap};
    return string;
}

ulong words_in_heap(__global const string_cell* cells, ulong size, ulong i) {
    return i < size && cells[i].size > 12 ? (cells[i].size + 7ul) / 8 : 0;
}

string_cell move_string(string_cell cell, __global const ulong* from, __global ulong* to, ulong at) {
    if (cell.size <= 12) return cell;
    for (ulong k = 0; k * 8 < cell.size; ++k)
        to[at + k] = from[cell.rest + k];
    cell.rest = at;
    return cell;
}

string_cell shift_string(string_cell cell, ulong words) {
    if (cell.size > 12) cell.rest += words;
    return cell;
}
