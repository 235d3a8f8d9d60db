// Transforms LINES lines that a block holds in its registers, by Stockham's method: each stage sends its
// results through shared memory to the threads that need them next, so that the last leaves them in order.
// Every thread of the block must make each call. The cells need no barrier before or after.
// Needs: LATER_STAGES(), LATER_STAGES_BACKWARDS(), HELD, SPLITS_CELLS.
#include "thread/fft_pass.cl"

// A thread's butterfly in one round of a stage. Its input t is point `first + t * butterflies_of(stage)`. If
// the butterflies run out, a thread repeats the last one, and stores nothing.
typedef struct {
    uint line, first;
    bool exists;
} seat_t;

#define FOR_EACH_ROUND(stage, lap) UNROLLED_FOR (uint lap = 0; lap < (stage).rounds; ++lap)

DEVICE uint butterflies_of(stage_t stage) {
    return PADDED / stage.radix;
}

DEVICE seat_t seat_of(stage_t stage, uint lap) {
    const uint all = LINES * butterflies_of(stage);
    const uint wanted = thread_index() % THREADS + lap * THREADS;
    const bool exists = (lap + 1) * THREADS <= all || wanted < all;
    const uint number = exists ? wanted : all - 1;
    const seat_t seat = {stage.across ? number % LINES : number / butterflies_of(stage),
                         stage.across ? number / LINES : number % butterflies_of(stage), exists};
    return seat;
}

// The point that a thread holds as its n-th number, before a stage, and also after the last.
#define FOR_EACH_HELD(stage, n) UNROLLED_FOR (uint n = 0; n < (stage).rounds * (stage).radix; ++n)

DEVICE index_t point_of(stage_t stage, uint n) {
    return (index_t)seat_of(stage, n / stage.radix).first + n % stage.radix * butterflies_of(stage);
}

// Long lines cross in two parts, the real and the imaginary one, which halves the memory.
#if SPLITS_CELLS
typedef real_t cell_t;
#define CELL_FROM(z, part) ((part) == 0 ? (z).x : (z).y)
#define TAKE_CELL(z, part, cell) z = (part) == 0 ? complex_of(cell, (z).y) : complex_of((z).x, cell)
#else
typedef root_t cell_t;
#define CELL_FROM(z, part) {(z).x, (z).y}
#define TAKE_CELL(z, part, cell) z = spread(cell)
#endif

// The cells that a thread uses: those of a stage's inputs, of its outputs, or of its inputs' mirror images.
#define INPUTS 0
#define OUTPUTS 1
#define PARTNERS 2

// `before` is the stage whose outputs the cells are laid out for. A gap follows each of its transforms.
DEVICE uint cell_of(stage_t before, stage_t stage, uint which, uint n) {
    const seat_t seat = seat_of(stage, n / stage.radix);
    const uint t = n % stage.radix, joined = before.span * before.radix, start = seat.line * before.pitch;
    if (which == OUTPUTS)
        return start + seat.first / stage.span * (joined + before.gap) + seat.first % stage.span +
               t * stage.span;
    if (which == PARTNERS) {
        const uint k = (uint)point_of(stage, n);
        return start + (k == 0 || k > LENGTH ? 0 : LENGTH - k);
    }
    const uint apart = butterflies_of(stage) + butterflies_of(stage) / joined * before.gap;
    return start + seat.first + seat.first / joined * before.gap + t * apart;
}

DEVICE void exchange(IN_SHARED cell_t* cells, stage_t before, stage_t sender, uint sent,
                     const complex_t* from, stage_t receiver, uint received, complex_t* to) {
    UNROLLED_FOR (uint part = 0; part <= SPLITS_CELLS; ++part) {
        block_barrier();
        FOR_EACH_HELD (sender, n) {
            const cell_t cell = CELL_FROM(from[n], part);
            if (seat_of(sender, n / sender.radix).exists) cells[cell_of(before, sender, sent, n)] = cell;
        }
        block_barrier();
        FOR_EACH_HELD (receiver, n)
            TAKE_CELL(to[n], part, cells[cell_of(before, receiver, received, n)]);
    }
}

DEVICE void advance_all(stage_t stage, table_t table, complex_t* v) {
    FOR_EACH_ROUND (stage, lap)
        advance(stage, table, seat_of(stage, lap).first % stage.span, v + lap * stage.radix);
}

DEVICE void retreat_all(stage_t stage, table_t table, complex_t* v) {
    FOR_EACH_ROUND (stage, lap)
        retreat(stage, table, seat_of(stage, lap).first % stage.span, v + lap * stage.radix);
}

// From the first stage's inputs to the last one's outputs.
DEVICE void run_stages(IN_SHARED cell_t* cells, table_t table, complex_t* v) {
    advance_all(FIRST_STAGE, table, v);
#define ADVANCE_TO(s)                                                                               \
    exchange(cells, stage_table[s - 1], stage_table[s - 1], OUTPUTS, v, stage_table[s], INPUTS, v); \
    advance_all(stage_table[s], table, v);
    LATER_STAGES(ADVANCE_TO)
}

DEVICE void run_stages_backwards(IN_SHARED cell_t* cells, table_t table, complex_t* v) {
#define RETREAT_FROM(s)                    \
    retreat_all(stage_table[s], table, v); \
    exchange(cells, stage_table[s - 1], stage_table[s], INPUTS, v, stage_table[s - 1], OUTPUTS, v);
    LATER_STAGES_BACKWARDS(RETREAT_FROM)
    retreat_all(FIRST_STAGE, table, v);
}

// The stage whose seats hold the spectrum.
#define SPECTRUM_STAGE stage_table[IS_CHIRPED ? 0 : STAGES - 1]

DEVICE void transform_lines(IN_SHARED cell_t* cells, table_t table, complex_t* v) {
#if IS_CHIRPED
    FOR_EACH_HELD (FIRST_STAGE, n)
        v[n] = n % FIRST_STAGE.radix * butterflies_of(FIRST_STAGE) < LENGTH
                   ? chirped(table, point_of(FIRST_STAGE, n), v[n])
                   : complex_zero();
    run_stages(cells, table, v);
    FOR_EACH_HELD (LAST_STAGE, n)
        v[n] = convolved(table, point_of(LAST_STAGE, n), v[n]);
    run_stages_backwards(cells, table, v);
    FOR_EACH_HELD (FIRST_STAGE, n)
        v[n] = unchirped(table, point_of(FIRST_STAGE, n), v[n]);
#else
    run_stages(cells, table, v);
#endif
}

DEVICE void transform_lines_back(IN_SHARED cell_t* cells, table_t table, complex_t* v) {
#if IS_CHIRPED
    transform_lines(cells, table, v);
#else
    run_stages_backwards(cells, table, v);
#endif
}
