// SQL's IN, for a long list of strings' codes or of integers.

// The list is not empty.
int is_listed(__global const long* sorted, int count, long item) {
    int first = 0;
    for (; count > 1; count -= count / 2)
        if (sorted[first + count / 2] <= item) first += count / 2;
    return sorted[first] == item;
}
