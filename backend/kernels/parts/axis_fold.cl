// A routine: folds the items of SOURCE along the axes of FOLDED, from item FIRST(i) on. INITIAL is an
// identity.
//
// The last axis goes in stretches of 256 items, and their totals pass through three more levels, so that a
// sum of reals keeps its digits however the items are spread over the axes.
DEVICE RESULT_T NAMED(item)(const operands* io, index_t i) {
    const index_t length = FOLDED.axes[AXES - 1].length;
    const long stride = FOLDED.axes[AXES - 1].stride;
    index_t rows = 1;
    index_t place[AXES];
    UNROLLED_FOR (int axis = 0; axis < AXES - 1; ++axis) {
        rows *= FOLDED.axes[axis].length;
        place[axis] = 0;
    }

    RESULT_T low = INITIAL(0);
    RESULT_T middle = low;
    RESULT_T high = low;
    index_t first = FIRST(i);
    uint stretches = 0;
    ROLLED_FOR (index_t row = 0; row < rows; ++row) {
        ROLLED_FOR (index_t begin = 0; begin < length; begin += 256) {
            const index_t end = min(length, begin + 256);
            RESULT_T stretch = INITIAL(0);
            for (index_t k = begin; k < end; ++k)
                stretch = FUNCTION(stretch, SOURCE(first + k * stride));
            low = FUNCTION(low, stretch);
            if (++stretches % 256 != 0) continue;
            middle = FUNCTION(middle, low);
            low = INITIAL(0);
            if (stretches % 65536 != 0) continue;
            high = FUNCTION(high, middle);
            middle = low;
        }

        bool carries = true;
        UNROLLED_FOR (int axis = AXES - 2; axis >= 0; --axis) {
            if (!carries) continue;
            first += FOLDED.axes[axis].stride;
            carries = ++place[axis] == FOLDED.axes[axis].length;
            if (carries) first -= place[axis] * FOLDED.axes[axis].stride;
            if (carries) place[axis] = 0;
        }
    }
    return FUNCTION(high, FUNCTION(middle, low));
}
