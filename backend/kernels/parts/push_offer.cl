// The visit of a relaxation without piles: every target that falls joins the frontier.
#include "parts/make_offer.cl"

DEVICE uint visit(const operands* io, uint step_number, uint source, index_t edge) {
    return make_offer(io, step_number, source, edge);
}
