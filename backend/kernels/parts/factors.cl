// The two factors of a batch of matrix products. Both are read alike: the *outer* axis is the left one's rows
// and the right one's columns. The inner axis may be cut into stretches, each of which gives a *layer* of
// results. Needs: acc_t, IS_COMPLEX; load_left(), load_right(); LEFT_RUNS_INWARD and LEFT_RUNS_OUTWARD, which
// say that its step along that axis is 1, and the same of the right.
#define LEFT 0
#define RIGHT 1
#define RUNS_INWARD(side) ((side) == LEFT ? LEFT_RUNS_INWARD : RIGHT_RUNS_INWARD)
#define RUNS_OUTWARD(side) ((side) == LEFT ? LEFT_RUNS_OUTWARD : RIGHT_RUNS_OUTWARD)

// algorithms/matmul/multiply.cpp has the same two structs.
typedef struct {
    index_t start, batch_step, outer_step, inner_step;
    index_t extent;    // of the outer axis
    index_t has_packs; // the axis that runs consists of whole packs, which are aligned
} factor_t;

typedef struct {
    factor_t left, right;
    index_t batches, inner, stretch;
    index_t patch_rows, patch_columns; // of the results that one block computes
} product_t;

// The product's factors, cut down to one matrix and one stretch.
DEVICE product_t layer_of(product_t product, index_t layer) {
    const index_t batch = layer % product.batches, first = layer / product.batches * product.stretch;
    product.left.start += batch * product.left.batch_step + first * product.left.inner_step;
    product.right.start += batch * product.right.batch_step + first * product.right.inner_step;
    product.inner = min(product.stretch, product.inner - first);
    return product;
}

// Where the block's patch begins.
typedef struct {
    index_t layer, row, column;
} corner_t;

DEVICE corner_t corner_of_patch(const product_t* product) {
    const uint down = (product->left.extent + product->patch_rows - 1) / product->patch_rows;
    const uint across = (product->right.extent + product->patch_columns - 1) / product->patch_columns;
    const corner_t corner = {block_index() / across / down,
                             block_index() / across % down * product->patch_rows,
                             block_index() % across * product->patch_columns};
    return corner;
}

DEVICE index_t index_in(uint side, const factor_t* factor, index_t outer, index_t inner) {
    return factor->start + (RUNS_OUTWARD(side) ? outer : outer * factor->outer_step) +
           (RUNS_INWARD(side) ? inner : inner * factor->inner_step);
}

DEVICE acc_t load_factor(const operands* io, uint side, index_t i) {
    return side == LEFT ? load_left(io, i) : load_right(io, i);
}

DEVICE void load_factor_pack(const operands* io, uint side, index_t i, acc_t* items) {
    if (side == LEFT) load_left_pack(io, i, items);
    if (side == RIGHT) load_right_pack(io, i, items);
}

DEVICE index_t index_of_result(const product_t* product, index_t layer, index_t row, index_t column) {
    return (layer * product->left.extent + row) * product->right.extent + column;
}

#if IS_COMPLEX
DEVICE acc_t zero_sum(void) {
    const acc_t zero = {0, 0};
    return zero;
}

DEVICE acc_t add_sums(acc_t a, acc_t b) {
    const acc_t sum = {a.x + b.x, a.y + b.y};
    return sum;
}

DEVICE acc_t multiply_add(acc_t a, acc_t b, acc_t sum) {
    const acc_t next = {sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x};
    return next;
}
#else
#define zero_sum() ((acc_t)0)
#define add_sums(a, b) ((a) + (b))
#define multiply_add(a, b, sum) ((a) * (b) + (sum))
#endif
