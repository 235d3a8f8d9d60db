#include "engines/reduce_segments.hpp"

#include "engines/scan.hpp"
#include "runtime/exchange.hpp"

#include <vexil/types.hpp>

#include <cstring>

namespace vex::detail {
namespace {

/// A record that is laid out as a C compiler would.
type_ref plain_record(std::string_view name, std::initializer_list<const char*> names,
                      const std::vector<type_ref>& members) {
    const type_ref tuple = make_tuple_type(members);
    std::vector<field_info> fields = tuple->fields;
    for (std::size_t n = 0; n < fields.size(); ++n)
        fields[n].name = names.begin()[n];
    return make_record_type(name, tuple->size, tuple->alignment, std::move(fields));
}

/// What each tile sets aside; kernels/thread/piece_sink.cl fills it in.
struct loose_ends {
    loose_ends(const type_ref& value, const layout& tiles)
        : head_type(plain_record("vex_segment_head", {"segment", "ends_segment", "has_items", "value"},
                                 {type_of<std::uint64_t>(), type_of<std::uint16_t>(),
                                  type_of<std::uint16_t>(), value})),
          tail_type(plain_record("vex_segment_tail", {"runs", "value"}, {type_of<std::uint32_t>(), value})),
          heads(head_type->size, tiles), tails(tail_type->size, tiles) {}

    type_ref head_type;
    type_ref tail_type;
    vector_storage heads;
    vector_storage tails;
};

void patch(const loose_ends& loose, const function_ref& op, const void* init, const term& totals) {
    const type_ref& type = totals.type();
    fold_operator within_segments{.accumulator = loose.tail_type, .code = {}, .facts = {}};
    within_segments.code.alias("acc_t", loose.tail_type)
        .function("combine_values", type, op)
        .include("thread/run_operator.cl");

    sink out;
    out.code.alias("head_t", loose.head_type)
        .reader("head", loose.head_type, vector_term(loose.head_type, loose.heads))
        .writer("total", type, totals)
        .include("thread/patch_sink.cl");

    std::vector<std::byte> first_tail(loose.tail_type->size);
    std::memcpy(&first_tail[loose.tail_type->fields.back().offset], init, type->size);
    scan(fold_of_values(within_segments, vector_term(loose.tail_type, loose.tails)), out, first_tail.data(),
         loose.tails.shape());
}

/// Each partition of `totals` gets the segments that end in that partition of the items.
void reduce_locally(segments& parts, const term& values, const function_ref& op, const void* init,
                     const term& totals) {
    const type_ref& type = totals.type();
    const fold items = fold_of_values(plain_operator(type, op), values);
    std::vector<segments::tiling> tilings;
    std::vector<std::size_t> tiles;
    for (std::size_t part = 0; part < parts.items().parts(); ++part)
        tiles.push_back(tilings.emplace_back(parts.cut(part, items.measure())).tiles);

    const loose_ends loose(type, layout::from_sizes(parts.items().queues, tiles));
    for (const segments::tiling& tiled : tilings) {
        const bool in_chunks = tiled.plan.order == schedule::chunks;
        fragment kernel = items.code();
        kernel.constant("HAS_INIT", 0)
            .alias("head_t", loose.head_type)
            .alias("tail_t", loose.tail_type)
            .reader("segment_init", type, scalar_term(type, init))
            .writer("head", loose.head_type, vector_term(loose.head_type, loose.heads))
            .writer("tail", loose.tail_type, vector_term(loose.tail_type, loose.tails))
            .writer("total", type, totals)
            .include(in_chunks ? "device/reduce_segment_chunks.cl" : "device/reduce_segment_tiles.cl");
        parts.launch(tiled, std::move(kernel), in_chunks ? "reduce_segment_chunks" : "reduce_segment_tiles");
    }
    patch(loose, op, init, totals);
}

} // namespace

void reduce_segments(segments& parts, const term& values, const type_ref& type, const function_ref& op,
                     const void* init, const vector_storage& totals) {
    const layout& ends = parts.ends();
    if (ends.offsets == totals.shape().offsets)
        return reduce_locally(parts, values, op, init, vector_term(type, totals));

    const vector_storage local(type->size, ends);
    reduce_locally(parts, values, op, init, vector_term(type, local));
    std::vector<transfer> transfers;
    transfers.reserve(ends.parts());
    for (std::size_t part = 0; part < ends.parts(); ++part)
        transfers.push_back({part, 0, ends.part_size(part), ends.offsets[part]});
    all_to_all(local, transfers, totals);
}

} // namespace vex::detail
