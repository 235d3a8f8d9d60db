// The visit of a long row: an in-edge claims its target, if its source was reached before this step.
// Needs: load_levels(); load_reached(), by ordinal.
#include "parts/claim_level.cl"

DEVICE uint visit(const operands* io, uint step_number, uint target, index_t edge) {
    const bool reaches = looks_unreached(io, target) && load_reached(io, load_end(io, edge));
    return reaches ? claim_level(io, target, step_number + 1) : NO_VERTEX;
}
