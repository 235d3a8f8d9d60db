// What is left to select from. That is the list of candidates, unless there is none, or the sample has
// misled: the candidates are then too few, or more than the list could take.
// Needs: load_found().
#include "thread/entry_source.cl"
#include "thread/sampled_bound.cl"

DEVICE source_t candidates_or_input(const operands* io, index_t n, uint wanted, index_t capacity) {
    const index_t found = load_found(io, 0);
    const source_t list = {true, found, {sampled_bound(io).bits, (wide_t)(n - 1)}};
    return wanted <= found && found <= capacity ? list : whole_input(n);
}
