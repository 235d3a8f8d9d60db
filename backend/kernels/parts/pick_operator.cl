// Picks the lesser of two keys, or the greater if PICKS_GREATEST; the earlier one wins a tie. If SKIPS_NANS,
// a key that does not equal itself loses to any that does.
// Needs: acc_t {index, key}, key_t, comes_before(); equal_keys() if SKIPS_NANS.
DEVICE bool displaces(const operands* io, key_t later, key_t earlier) {
    const bool is_better =
        PICKS_GREATEST ? comes_before(io, earlier, later) : comes_before(io, later, earlier);
#if SKIPS_NANS
    return (is_better | !equal_keys(io, earlier, earlier)) & equal_keys(io, later, later);
#else
    return is_better;
#endif
}

DEVICE acc_t combine(const operands* io, acc_t left, acc_t right) {
    return displaces(io, right.key, left.key) ? right : left;
}
