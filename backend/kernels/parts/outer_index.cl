// A routine: FOLD, with the index of its result in the operand OUTER_INDEX.
DEVICE RESULT_T NAMED(item)(const operands* given, index_t i) {
    operands own = *given;
    operands* io = &own;
    OUTER_INDEX = i;
    return FOLD(i);
}
