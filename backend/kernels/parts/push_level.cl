// The visit of a traversal: an out-edge claims its target.
#include "parts/claim_level.cl"

DEVICE uint visit(const operands* io, uint step_number, uint source, index_t edge) {
    const uint target = load_end(io, edge);
    return looks_unreached(io, target) ? claim_level(io, target, step_number + 1) : NO_VERTEX;
}
