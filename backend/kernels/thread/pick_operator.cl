// Picks the lesser of two keys, or the greater if PICKS_GREATEST; the earlier one wins a tie. If SKIPS_NANS,
// a key that does not equal itself loses to any that does. Needs: acc_t {index, key}, comes_before();
// equal_keys() if SKIPS_NANS.
DEVICE acc_t combine(acc_t left, acc_t right) {
    bool picks_right = PICKS_GREATEST ? comes_before(left.key, right.key) : comes_before(right.key, left.key);
#if SKIPS_NANS
    picks_right = (picks_right | !equal_keys(left.key, left.key)) & equal_keys(right.key, right.key);
#endif
    return picks_right ? right : left;
}
