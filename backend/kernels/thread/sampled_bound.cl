// The entry that device/find_bound.cl has left for the later kernels. The keys within it are the candidates.
// Needs: load_bound_bits(), load_bound_index().
#include "thread/entry.cl"

DEVICE entry_t sampled_bound(const operands* io) {
    const entry_t bound = {load_bound_bits(io, 0), load_bound_index(io, 0)};
    return bound;
}
