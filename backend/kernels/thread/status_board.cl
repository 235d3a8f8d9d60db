// The board on which the blocks of one launch post folds for each other.
//
// A fold of any size is cut into 32-bit halves, and each half shares a 64-bit word with a tag. A reader
// accepts the fold when all its tags agree, so no fence is needed. Tags hold the launch's epoch, so what
// earlier launches left reads as nothing, and the board is not cleared between them.
//
// Words [0, BOARD_HEADER) hold the ticket counter and the mark of merge_pairs.cl; entries follow.
#include "thread/status_word.cl"

#define ACC_WORDS ((sizeof(acc_t) + 3) / 4)
#define BOARD_HEADER 16

typedef union {
    acc_t fold;
    uint halves[ACC_WORDS];
} acc_halves;

typedef struct {
    GLOBAL ulong* words;
    uint epoch;
} board_t;

// What an entry holds: nothing yet; the total of its own items; or the fold of everything through them.
enum { POSTED_NOTHING, POSTED_TOTAL, POSTED_PREFIX };

DEVICE GLOBAL ulong* entry_words(board_t board, uint entry) {
    return board.words + BOARD_HEADER + (index_t)entry * ACC_WORDS;
}

DEVICE void post(board_t board, uint entry, uint status, acc_t fold) {
    acc_halves cut;
    cut.halves[ACC_WORDS - 1] = 0;
    cut.fold = fold;
    const ulong tag = (ulong)(board.epoch << 2 | status) << 32;
    ulong words[ACC_WORDS];
    UNROLLED_FOR (uint w = 0; w < ACC_WORDS; ++w)
        words[w] = tag | cut.halves[w];
    write_status_words(entry_words(board, entry), ACC_WORDS, words);
}

// Returns the status. `fold` means nothing if that is POSTED_NOTHING.
DEVICE uint peek(board_t board, uint entry, acc_t* fold) {
    ulong words[ACC_WORDS];
    read_status_words(entry_words(board, entry), ACC_WORDS, words);

    const uint tag = words[0] >> 32;
    bool whole = tag >> 2 == board.epoch;
    acc_halves cut;
    UNROLLED_FOR (uint w = 0; w < ACC_WORDS; ++w) {
        cut.halves[w] = (uint)words[w];
        whole &= (uint)(words[w] >> 32) == tag;
    }
    *fold = cut.fold;
    return whole ? tag & 3 : (uint)POSTED_NOTHING;
}

DEVICE acc_t await_post(board_t board, uint entry) {
    acc_t fold;
    while (peek(board, entry, &fold) == POSTED_NOTHING) {
    }
    return fold;
}

// For an entry that has one reader. It leaves nothing there, so such launches can all have the epoch 0.
DEVICE acc_t take_post(board_t board, uint entry) {
    const acc_t fold = await_post(board, entry);
    post(board, entry, POSTED_NOTHING, fold);
    return fold;
}

DEVICE GLOBAL uint* ticket_counter(board_t board) {
    return (GLOBAL uint*)board.words;
}
