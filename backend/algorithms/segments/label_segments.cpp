#include "algorithms/segments/segments.hpp"

#include <vexil/types.hpp>

namespace vex::detail {

void label_segments(segments& parts, const term& segment_of_item, const std::optional<term>& ordinal) {
    const type_ref& index = type_of<std::uint64_t>();
    bound_recipe labels;
    labels.constant("HAS_ORDINAL", ordinal.has_value())
        .reader("earlier_segments", index, per_partition_term(index, parts.ends().offsets))
        .writer("segment", index, segment_of_item);
    if (ordinal) labels.writer("ordinal", index, *ordinal);
    workload work{.accumulator = sizeof(std::uint16_t)};
    labels.measure(work);

    for (std::size_t part = 0; part < parts.items().parts(); ++part) {
        within_block_limits([&] {
            const segments::tiling tiled = parts.cut(part, work);
            const bool in_chunks = tiled.plan.order == schedule::chunks;
            bound_recipe kernel = labels;
            kernel.include(in_chunks ? "device/label_segment_chunks.cl" : "device/label_segment_tiles.cl");
            parts.launch(tiled, std::move(kernel),
                         in_chunks ? "label_segment_chunks" : "label_segment_tiles");
        });
    }
    parts.require_valid();
}

} // namespace vex::detail
