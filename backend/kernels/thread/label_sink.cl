// Tells items which segment they are in and, if HAS_RANK, where in it. `segment` counts within the partition.
// Needs: load_earlier_segments(), store_segment(); store_rank() if HAS_RANK.
#include "thread/segment_tile.cl"

DEVICE void label_item(const operands* io, index_t i, index_t segment) {
    store_segment(io, i, load_earlier_segments(io, 0) + segment);
#if HAS_RANK
    store_rank(io, i, i - load_offset(io, segment));
#endif
}

DEVICE void label_pack(const operands* io, index_t first, const index_t* segments) {
    index_t labels[PACK];
#if HAS_RANK
    FOR_EACH_IN_PACK (k)
        labels[k] = first + k - load_offset(io, segments[k]);
    store_rank_pack(io, first, labels);
#endif
    FOR_EACH_IN_PACK (k)
        labels[k] = load_earlier_segments(io, 0) + segments[k];
    store_segment_pack(io, first, labels);
}
