// Matrix products on a GPU. A block computes TILE_ROWS x TILE_COLUMNS results, and each thread OWN_ROWS x
// OWN_COLUMNS of them in registers. The factors pass through shared memory in slabs of DEPTH steps. There are
// two of each, so that the next is fetched while this one is multiplied, with one barrier between them.
// Needs: what parts/factors.cl does; store_result().
#include "parts/factors.cl"

#define THREADS_DOWN (TILE_ROWS / OWN_ROWS)
#define THREADS_ACROSS (TILE_COLUMNS / OWN_COLUMNS)
#define SIDE_ITEMS(side) ((side) == LEFT ? TILE_ROWS : TILE_COLUMNS)
#define SIDE_PACKS(side) (SIDE_ITEMS(side) / PACK)
#define FETCHES(side) ((SIDE_PACKS(side) * DEPTH + THREADS - 1) / THREADS) // all are powers of two

// A line is one step of a slab, along the outer axis. Its spare pack puts the lines in different banks.
#define LINE_PACKS(side) (SIDE_PACKS(side) + 1)

typedef struct __attribute__((aligned(PACK * sizeof(acc_t)))) {
    acc_t item[PACK];
} pack_t;

// Where a thread's pack lies in a slab. Its items follow the axis that runs in memory. Threads that are left
// over fetch a pack again, and do not share it.
typedef struct {
    uint outer, inner;
} slab_place_t;

DEVICE slab_place_t place_in_slab(uint side, uint fetch) {
    const uint number = thread_index() % (SIDE_PACKS(side) * DEPTH) + fetch * THREADS;
    const slab_place_t inward = {number / (DEPTH / PACK), number % (DEPTH / PACK) * PACK};
    const slab_place_t outward = {number % SIDE_PACKS(side) * PACK, number / SIDE_PACKS(side)};
    return RUNS_INWARD(side) ? inward : outward;
}

// The factor starts at the slab, of which `width` x `depth` items are real. In place of the others it loads
// the nearest, so that no branch makes one load wait for another. Steps beyond the depth then become zeros.
DEVICE void fetch_items(const operands* io, uint side, const factor_t* factor, uint width, uint depth,
                        pack_t* packs) {
    UNROLLED_FOR (uint fetch = 0; fetch < FETCHES(side); ++fetch) {
        const slab_place_t at = place_in_slab(side, fetch);
        FOR_EACH_IN_PACK (k) {
            const uint outer = at.outer + (RUNS_INWARD(side) ? 0 : k),
                       inner = at.inner + (RUNS_INWARD(side) ? k : 0);
            const acc_t item =
                load_factor(io, side, index_in(side, factor, min(outer, width - 1), min(inner, depth - 1)));
            packs[fetch].item[k] = inner < depth ? item : zero_sum();
        }
    }
}

DEVICE void fetch_whole_slab(const operands* io, uint side, const factor_t* factor, pack_t* packs) {
    const index_t item_step = RUNS_INWARD(side) || RUNS_OUTWARD(side) ? 1 : factor->outer_step;
    index_t firsts[FETCHES(LEFT) + FETCHES(RIGHT)];
    UNROLLED_FOR (uint fetch = 0; fetch < FETCHES(side); ++fetch) {
        const slab_place_t at = place_in_slab(side, fetch);
        firsts[fetch] = index_in(side, factor, at.outer, at.inner);
    }
    if (factor->has_packs) {
        UNROLLED_FOR (uint fetch = 0; fetch < FETCHES(side); ++fetch)
            load_factor_pack(io, side, firsts[fetch], packs[fetch].item);
    } else {
        UNROLLED_FOR (uint fetch = 0; fetch < FETCHES(side); ++fetch)
            FOR_EACH_IN_PACK (k)
                packs[fetch].item[k] = load_factor(io, side, firsts[fetch] + k * item_step);
    }
}

DEVICE void fetch_slab(const operands* io, uint side, const factor_t* factor, uint width, uint depth,
                       pack_t* packs) {
    if (width < SIDE_ITEMS(side) || depth < DEPTH)
        fetch_items(io, side, factor, width, depth, packs);
    else
        fetch_whole_slab(io, side, factor, packs);
}

DEVICE void share_slab(uint side, const pack_t* packs, IN_SHARED pack_t* slab) {
    if (SIDE_PACKS(side) * DEPTH < THREADS && thread_index() >= SIDE_PACKS(side) * DEPTH) return;
    UNROLLED_FOR (uint fetch = 0; fetch < FETCHES(side); ++fetch) {
        const slab_place_t at = place_in_slab(side, fetch);
        IN_SHARED pack_t* const first = slab + at.inner * LINE_PACKS(side) + at.outer / PACK;
        if (!RUNS_INWARD(side)) *first = packs[fetch];
        FOR_EACH_IN_PACK (k)
            if (RUNS_INWARD(side)) first[k * LINE_PACKS(side)].item[at.outer % PACK] = packs[fetch].item[k];
    }
}

// Moves the factors on to the next slab.
DEVICE void fetch_slabs(const operands* io, product_t* product, uint rows, uint columns, uint depth,
                        pack_t* left, pack_t* right) {
    fetch_slab(io, LEFT, &product->left, rows, depth, left);
    fetch_slab(io, RIGHT, &product->right, columns, depth, right);
    product->left.start = index_in(LEFT, &product->left, 0, DEPTH);
    product->right.start = index_in(RIGHT, &product->right, 0, DEPTH);
}

// All threads must call it.
DEVICE void share_slabs(const pack_t* left, const pack_t* right, IN_SHARED pack_t* left_slab,
                        IN_SHARED pack_t* right_slab) {
    share_slab(LEFT, left, left_slab);
    share_slab(RIGHT, right, right_slab);
    block_barrier();
}

// A thread's packs of a line lie a row of threads apart, so that a warp reads adjacent ones.
DEVICE void multiply_slabs(IN_SHARED const pack_t* left, IN_SHARED const pack_t* right,
                           acc_t sums[OWN_ROWS][OWN_COLUMNS]) {
    UNROLLED_FOR (uint step = 0; step < DEPTH; ++step) {
        pack_t a[OWN_ROWS / PACK], b[OWN_COLUMNS / PACK];
        UNROLLED_FOR (uint p = 0; p < OWN_ROWS / PACK; ++p)
            a[p] = left[step * LINE_PACKS(LEFT) + p * THREADS_DOWN];
        UNROLLED_FOR (uint p = 0; p < OWN_COLUMNS / PACK; ++p)
            b[p] = right[step * LINE_PACKS(RIGHT) + p * THREADS_ACROSS];
        UNROLLED_FOR (uint r = 0; r < OWN_ROWS; ++r)
            UNROLLED_FOR (uint c = 0; c < OWN_COLUMNS; ++c)
                sums[r][c] = multiply_add(a[r / PACK].item[r % PACK], b[c / PACK].item[c % PACK], sums[r][c]);
    }
}

DEVICE void store_sums(const operands* io, const product_t* product, corner_t first,
                       acc_t sums[OWN_ROWS][OWN_COLUMNS]) {
    const index_t columns = product->right.extent;
    UNROLLED_FOR (uint r = 0; r < OWN_ROWS; ++r) {
        const index_t row = first.row + r / PACK * THREADS_DOWN * PACK + r % PACK;
        if (row >= product->left.extent) continue;
        UNROLLED_FOR (uint c = 0; c < OWN_COLUMNS; c += PACK) {
            const index_t column = first.column + c * THREADS_ACROSS;
            const index_t i = index_of_result(product, first.layer, row, column);
            if (columns % PACK == 0 && column < columns) store_result_pack(io, i, &sums[r][c]);
            FOR_EACH_IN_PACK (k)
                if (columns % PACK != 0 && column + k < columns) store_result(io, i + k, sums[r][c + k]);
        }
    }
}

KERNEL void multiply_tiles(product_t whole, OPERANDS) {
    const operands io = BIND_OPERANDS;
    SHARED pack_t left_slabs[2][DEPTH * LINE_PACKS(LEFT)];
    SHARED pack_t right_slabs[2][DEPTH * LINE_PACKS(RIGHT)];

    corner_t corner = corner_of_patch(&whole);
    product_t product = layer_of(whole, corner.layer);
    product.left.start = index_in(LEFT, &product.left, corner.row, 0);
    product.right.start = index_in(RIGHT, &product.right, corner.column, 0);
    const uint rows = min(product.left.extent - corner.row, (index_t)TILE_ROWS);
    const uint columns = min(product.right.extent - corner.column, (index_t)TILE_COLUMNS);

    // A warp stands 8 threads across and 4 down, which reads the fewest packs of shared memory.
    const uint warp_across = THREADS_ACROSS < 8 ? THREADS_ACROSS : 8;
    const uint down = thread_index() / warp_across % THREADS_DOWN;
    const uint across =
        thread_index() / warp_across / THREADS_DOWN * warp_across + thread_index() % warp_across;

    acc_t sums[OWN_ROWS][OWN_COLUMNS];
    UNROLLED_FOR (uint r = 0; r < OWN_ROWS; ++r)
        UNROLLED_FOR (uint c = 0; c < OWN_COLUMNS; ++c)
            sums[r][c] = zero_sum();

    // Each round fetches a slab, and multiplies the one before it. Those that need no check have a loop of
    // their own, which is one straight run of code.
    const uint inner = product.inner, slabs = (inner + DEPTH - 1) / DEPTH;
    const bool is_plain =
        rows == TILE_ROWS && columns == TILE_COLUMNS && product.left.has_packs && product.right.has_packs;
    ROLLED_FOR (uint slab = 0;; ++slab) {
        pack_t left[FETCHES(LEFT)], right[FETCHES(RIGHT)];
        ROLLED_FOR (; is_plain && slab > 0 && slab < inner / DEPTH; ++slab) {
            product.left.has_packs = product.right.has_packs = true;
            fetch_slabs(&io, &product, TILE_ROWS, TILE_COLUMNS, DEPTH, left, right);
            multiply_slabs(left_slabs[~slab & 1] + down, right_slabs[~slab & 1] + across, sums);
            share_slabs(left, right, left_slabs[slab & 1], right_slabs[slab & 1]);
        }
        if (slab < slabs)
            fetch_slabs(&io, &product, rows, columns, live_among(slab * DEPTH, DEPTH, inner), left, right);
        if (slab > 0) multiply_slabs(left_slabs[~slab & 1] + down, right_slabs[~slab & 1] + across, sums);
        if (slab == slabs) break;
        share_slabs(left, right, left_slabs[slab & 1], right_slabs[slab & 1]);
    }

    corner.row += down * PACK;
    corner.column += across * PACK;
    store_sums(&io, &product, corner, sums);
}
