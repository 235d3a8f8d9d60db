// Matrix products that reuse too little to be worth tiles: tiny matrices, and a matrix times a vector. Each
// result is a dot product by a TEAM of threads, each of which keeps PACK sums. A team computes `run` adjacent
// results.
// Needs: what parts/factors.cl does; store_result().
#include "parts/factors.cl"

DEVICE acc_t add_step(const operands* io, const product_t* product, corner_t at, index_t step, acc_t sum) {
    return multiply_add(load_left(io, index_in(LEFT, &product->left, at.row, step)),
                        load_right(io, index_in(RIGHT, &product->right, at.column, step)), sum);
}

// Returns how many steps the team has taken.
DEVICE index_t add_packs(const operands* io, const product_t* product, corner_t at, acc_t* sums) {
    const index_t steps = product->inner / (TEAM * PACK) * (TEAM * PACK);
    for (index_t step = thread_index() % TEAM * PACK; step < steps; step += TEAM * PACK) {
        acc_t left[PACK], right[PACK];
        load_left_pack(io, index_in(LEFT, &product->left, at.row, step), left);
        load_right_pack(io, index_in(RIGHT, &product->right, at.column, step), right);
        FOR_EACH_IN_PACK (k)
            sums[k] = multiply_add(left[k], right[k], sums[k]);
    }
    return steps;
}

DEVICE acc_t share_of_dot(const operands* io, const product_t* product, corner_t at) {
    acc_t sums[PACK];
    FOR_EACH_IN_PACK (k)
        sums[k] = zero_sum();
    index_t step = 0;
    if (TEAM > 1 && LEFT_RUNS_INWARD && RIGHT_RUNS_INWARD && product->left.has_packs &&
        product->right.has_packs)
        step = add_packs(io, product, at, sums);
    step += thread_index() % TEAM;
    ROLLED_FOR (; step + (PACK - 1) * TEAM < product->inner; step += PACK * TEAM)
        LANEWISE_FOR (index_t k = 0; k < PACK; ++k)
            sums[k] = add_step(io, product, at, step + k * TEAM, sums[k]);

    acc_t sum = zero_sum();
    ROLLED_FOR (; step < product->inner; step += TEAM)
        sum = add_step(io, product, at, step, sum);
    FOR_EACH_IN_PACK (k)
        if (product->inner >= PACK) sum = add_sums(sum, sums[k]);
    return sum;
}

KERNEL void multiply_dots(product_t whole, index_t results, index_t run, OPERANDS) {
    const operands io = BIND_OPERANDS;
    const index_t first = ((index_t)block_index() * (THREADS / TEAM) + thread_index() / TEAM) * run;
    const index_t rows = whole.left.extent, columns = whole.right.extent;
    corner_t at = {first / columns / rows, first / columns % rows, first % columns};
    product_t product = layer_of(whole, at.layer);

#if TEAM > 1
    SHARED acc_t shares[THREADS]; // a run is then one result
    shares[thread_index()] = zero_sum();
    if (first < results) shares[thread_index()] = share_of_dot(&io, &product, at);
    block_barrier();
    if (first >= results || thread_index() % TEAM != 0) return;
    acc_t sum = shares[thread_index()];
    UNROLLED_FOR (uint member = 1; member < TEAM; ++member)
        sum = add_sums(sum, shares[thread_index() + member]);
    store_result(&io, first, sum);
#else
    ROLLED_FOR (index_t i = first; i < min(first + run, results); ++i) {
        if (at.column == columns) at.column = 0, ++at.row;
        if (at.row == rows) at.row = 0, product = layer_of(whole, ++at.layer);
        store_result(&io, i, share_of_dot(&io, &product, at));
        ++at.column;
    }
#endif
}
