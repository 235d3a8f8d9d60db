// Moves a thread about a space of AXES axes. Its place is in `io->place`, from which the hooks find the item
// of each operand; they take the last coordinate as their index. Needs: AXES, coord_t, and IS_NARROW if that
// is `int`.
#define LAST (AXES - 1)

typedef struct {
    coord_t length;
    coord_t reciprocal;
    coord_t shift;
} divisor_t;

typedef struct {
    divisor_t axes[AXES];
} space_t;

DEVICE coord_t lesser(coord_t a, coord_t b) {
    return b < a ? b : a;
}

// Divides the number, and returns the remainder.
DEVICE coord_t take_digit(coord_t* number, divisor_t base) {
#if IS_NARROW
    return int_remainder(number, base.length, base.reciprocal, base.shift);
#else
    return long_remainder(number, base.length, base.reciprocal, base.shift);
#endif
}

// The place on the axes [first, end) that has this row-major number. The first of them takes what is left.
DEVICE void go_to(operands* io, const space_t* space, int first, int end, coord_t number) {
    UNROLLED_FOR (int axis = LAST; axis >= 0; --axis) {
        if (axis > first && axis < end) io->place[axis] = take_digit(&number, space->axes[axis]);
        if (axis == first && axis < end) io->place[axis] = number;
    }
}

// To the start of the next row. Only the axes from `first` on move.
DEVICE void next_row(operands* io, const space_t* space, int first) {
    io->place[LAST] = 0;
    bool carries = true;
    UNROLLED_FOR (int axis = LAST - 1; axis >= 0; --axis) {
        if (!carries || axis < first) continue;
        carries = ++io->place[axis] == space->axes[axis].length;
        if (carries) io->place[axis] = 0;
    }
}
