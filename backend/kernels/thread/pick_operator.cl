// Picks the lesser of two keys, or the greater if PICKS_GREATEST; the earlier one wins a tie. If SKIPS_NANS,
// a key that does not equal itself loses to any that does.
// Needs: acc_t {index, key}, key_t, comes_before(); equal_keys() if SKIPS_NANS.
DEVICE bool displaces(key_t later, key_t earlier) {
    const bool is_better = PICKS_GREATEST ? comes_before(earlier, later) : comes_before(later, earlier);
#if SKIPS_NANS
    return (is_better | !equal_keys(earlier, earlier)) & equal_keys(later, later);
#else
    return is_better;
#endif
}

DEVICE acc_t combine(acc_t left, acc_t right) {
    return displaces(right.key, left.key) ? right : left;
}
