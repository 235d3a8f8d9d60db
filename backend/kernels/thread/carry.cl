// Folds that may be empty. No identity is assumed, and the earlier operand is always on the left.
// Needs: acc_t, combine().
typedef struct {
    WORD_BEFORE(acc_t, exists);
    FILLED(acc_t, value);
} carry_t;

DEVICE carry_t no_carry(void) {
    const carry_t none = {0};
    return none;
}

DEVICE carry_t carry_of(acc_t value) {
    const carry_t carry = {1, value};
    return carry;
}

DEVICE acc_t after(const operands* io, carry_t carry, acc_t next) {
    if (carry.exists) next = combine(io, carry.value, next);
    return next;
}

DEVICE carry_t extend(const operands* io, carry_t carry, acc_t next) {
    return carry_of(after(io, carry, next));
}

// The flags are not simply or-ed: CUDA 13.0's assembler miscompiles that beside an operator that selects.
DEVICE carry_t join(const operands* io, carry_t left, carry_t right) {
    if (right.exists) left.value = after(io, left, right.value);
    if (right.exists) left.exists = 1;
    return left;
}
