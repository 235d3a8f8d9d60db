// Cuts the rows of a sparse matrix into pieces, and lines those up for the lanes of bands; see
// sparse/matrix.hpp. Pieces are numbered in the order of the rows, and row r has those from first_pieces[r]
// on. Needs: number_t.
#include "thread/tasks.cl"

// Unless `largest_team` is 0, a row's pieces are a team, whose members take its entries in turn.
#define CUT_PARAMETERS                                                                                 \
    index_t rows, GLOBAL const number_t *firsts, GLOBAL const number_t *counts, index_t longest_piece, \
        uint largest_team, GLOBAL number_t *first_pieces
#define BIND_CUT {rows, firsts, counts, longest_piece, largest_team, first_pieces}

typedef struct {
    index_t rows;
    GLOBAL const number_t* firsts;
    GLOBAL const number_t* counts;
    index_t longest_piece;
    uint largest_team;
    GLOBAL const number_t* first_pieces;
} cut_t;

typedef struct {
    number_t first;
    number_t count;
    number_t stride;
} piece_t;

// A piece beyond those of the last row is empty.
DEVICE piece_t piece_of(const cut_t* cut, index_t row, index_t number) {
    piece_t piece = {0, 0, 1};
    if (row == cut->rows) return piece;
    const number_t member = number - cut->first_pieces[row];
    const number_t length = cut->counts[row];
    if (cut->largest_team == 0) {
        piece.first = cut->firsts[row] + member * cut->longest_piece;
        piece.count = min(length - member * cut->longest_piece, cut->longest_piece);
    } else {
        piece.stride = cut->first_pieces[row + 1] - cut->first_pieces[row];
        piece.first = cut->firsts[row] + member;
        piece.count = (length + piece.stride - 1 - member) / piece.stride;
    }
    return piece;
}

// Leaves each row's number of pieces in `first_pieces`, for a scan. A team's is a power of two.
KERNEL void count_pieces(CUT_PARAMETERS) {
    FOR_EACH_TASK (row, rows) {
        const index_t pieces = counts[row] == 0 ? 0 : (counts[row] - 1) / longest_piece + 1;
        uint team = 1;
        while (team < pieces && team < largest_team)
            team *= 2;
        first_pieces[row] = largest_team == 0 ? pieces : team;
    }
}

// Of ascending columns: roughly how far they spread, and then where they centre.
DEVICE ulong likeness_of(GLOBAL const number_t* columns, number_t count) {
    const uint spread = columns[count - 1] - columns[0];
    return (ulong)(32 - clz(spread)) << 32 | (uint)columns[count / 2];
}

// Gives each piece its owner, and a key by which longer ones come first within each window. Teams go by their
// rows' lengths, so that larger ones come first, and none straddles two blocks. If `ascending` is not null,
// it has the columns, and pieces from the length `shortest_matched` on go beside those that read the same
// items.
KERNEL void rank_pieces(CUT_PARAMETERS, index_t pieces, index_t window, GLOBAL const number_t* ascending,
                        index_t shortest_matched, GLOBAL number_t* owners, GLOBAL ulong* keys) {
    const cut_t cut = BIND_CUT;
    const index_t most = largest_team == 0 ? min(longest_piece, (index_t)0xffffff) : 0xffffff;
    FOR_EACH_TASK (number, pieces) {
        const index_t row = last_not_above(first_pieces, rows + 1, number);
        const piece_t piece = piece_of(&cut, row, number);
        const ulong shortness = most - min((index_t)(largest_team == 0 ? piece.count : counts[row]), most);
        owners[number] = row;
        if (!ascending)
            keys[number] = number / window << 24 | shortness;
        else if (piece.count < shortest_matched)
            keys[number] = shortness << 40;
        else
            keys[number] = shortness << 40 | likeness_of(ascending + piece.first, piece.count);
    }
}

// Lane i takes the piece order[i], and its sum will be number `earlier_sums + i`. `team_sizes` may be null.
KERNEL void seat_pieces(CUT_PARAMETERS, index_t pieces, index_t earlier_sums, GLOBAL const number_t* order,
                        GLOBAL const number_t* owners, GLOBAL number_t* sum_of_piece,
                        GLOBAL number_t* lane_firsts, GLOBAL number_t* lane_counts,
                        GLOBAL number_t* lane_owners, GLOBAL ushort* team_sizes) {
    const cut_t cut = BIND_CUT;
    FOR_EACH_TASK (lane, pieces) {
        const number_t number = order[lane];
        const piece_t piece = piece_of(&cut, owners[number], number);
        sum_of_piece[number] = earlier_sums + lane;
        lane_firsts[lane] = piece.first;
        lane_counts[lane] = piece.count;
        lane_owners[lane] = owners[number];
        if (team_sizes) team_sizes[lane] = piece.stride;
    }
}

// Notes where each row's latest sum is, and how many it still has to add up. On the first level, the empty
// piece at the end serves all the empty rows.
KERNEL void place_sums(index_t rows, uint is_first_level, GLOBAL const number_t* first_pieces,
                       GLOBAL const number_t* sum_of_piece, GLOBAL number_t* places,
                       GLOBAL number_t* open_counts) {
    FOR_EACH_TASK (row, rows) {
        const number_t pieces = first_pieces[row + 1] - first_pieces[row];
        if (pieces > 0 || is_first_level) places[row] = sum_of_piece[first_pieces[pieces > 0 ? row : rows]];
        open_counts[row] = pieces > 1 ? pieces : 0;
    }
}
