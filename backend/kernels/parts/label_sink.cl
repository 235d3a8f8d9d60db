// Tells items which segment they are in and, if HAS_ORDINAL, where in it. `segment` counts within the
// partition. Needs: load_earlier_segments(), store_segment(); store_ordinal() if HAS_ORDINAL.
#include "thread/segment_tile.cl"

DEVICE void label_item(const operands* io, index_t i, index_t segment) {
    store_segment(io, i, load_earlier_segments(io, 0) + segment);
#if HAS_ORDINAL
    store_ordinal(io, i, i - load_offset(io, segment));
#endif
}

DEVICE void label_pack(const operands* io, index_t first, const index_t* segments) {
    index_t labels[PACK];
#if HAS_ORDINAL
    FOR_EACH_IN_PACK (k)
        labels[k] = first + k - load_offset(io, segments[k]);
    store_ordinal_pack(io, first, labels);
#endif
    FOR_EACH_IN_PACK (k)
        labels[k] = load_earlier_segments(io, 0) + segments[k];
    store_segment_pack(io, first, labels);
}
