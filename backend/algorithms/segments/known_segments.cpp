#include "algorithms/segments/known_segments.hpp"

#include "algorithms/each/operands.hpp"
#include "algorithms/segments/segment_operands.hpp"
#include "base/text.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

const known_segments& unless_moved_from(const known_segments* known) {
    if (known == nullptr)
        throw error("these checked_segments have been moved from; assign to them before you use them again");
    return *known;
}

/// How many segments end in each partition. If there are no `offsets`, they are `count` of one `length`.
layout ends_in(const layout& shape, const std::vector<std::int64_t>& offsets, std::size_t count = 0,
               std::size_t length = 0) {
    const auto segments_through = [&](std::size_t place) {
        if (offsets.empty()) return length == 0 ? count : place / length;
        const auto beyond = std::ranges::upper_bound(offsets, static_cast<std::int64_t>(place));
        return static_cast<std::size_t>(beyond - offsets.begin()) - 1;
    };
    layout ends{shape.queues, {0}};
    for (std::size_t part = 0; part < shape.parts(); ++part)
        ends.offsets.push_back(segments_through(shape.offsets[part + 1]));
    return ends;
}

} // namespace

dealt_offsets deal_from_host(const std::vector<std::int64_t>& offsets, const layout& shape) {
    layout ends = ends_in(shape, offsets);
    std::vector<std::int64_t> shares;
    std::vector<std::size_t> sizes;
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        for (std::size_t s = ends.offsets[part]; s <= ends.offsets[part + 1]; ++s)
            shares.push_back(offsets[s] - static_cast<std::int64_t>(shape.offsets[part]));
        sizes.push_back(ends.part_size(part) + 1);
    }
    vector_storage sent(sizeof(std::int64_t));
    sent.allocate(layout::from_sizes(shape.queues, sizes), shares.data());
    return {std::move(ends), vector_term(type_of<std::int64_t>(), sent)};
}

dealt_offsets known_segments::dealt_to(const layout& shape) const {
    if (usual && shape.offsets == usual_shape.offsets)
        return {{shape.queues, usual->ends.offsets}, usual->offsets};

    layout ends = ends_in(shape, on_host, count, longest);
    std::vector<item_range> wanted(shape.parts());
    std::vector<std::uint64_t> shifts(shape.parts()); // from the position of an item to that of an offset
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        wanted[part] = {ends.offsets[part], ends.offsets[part + 1] + 1};
        shifts[part] = ends.offsets[part] - shape.offsets[part];
    }

    const type_ref& index = type_of<std::uint64_t>();
    term own;
    if (on_host.empty())
        own = formula(index, "return (position + shift) * length;",
                      {{"position", position_term()},
                       {"shift", per_partition_term(index, shifts)},
                       {"length", scalar_of(std::uint64_t{longest})}});
    else
        own = vector_term(offsets.type(), share_ranges(vector_of(offsets), shape.queues, wanted));
    return {std::move(ends), formula(type_of<std::int64_t>(), "return (long)((ulong)offset - first);",
                                     {{"offset", own}, {"first", per_partition_term(index, shape.offsets)}})};
}

given_segments::given_segments(std::shared_ptr<const known_segments> valid)
    : offsets(unless_moved_from(valid.get()).offsets), known(std::move(valid)) {}

std::shared_ptr<const known_segments> check_segments(const term& offsets) {
    const char* operation = "checked_segments";
    require_unrecorded(operation);
    const queue_list queues = first_queues({&offsets});
    segment_offsets bounds = find_offsets(operation, storable(offsets), queues);
    const type_ref type = bounds.values.type();
    const term copy = vector_term(type, {type->size, bounds.shape});
    assign(copy, std::exchange(bounds.values, copy));

    known_segments known{.offsets = copy, .count = bounds.segments(), .items = bounds.last()};
    std::vector<std::int64_t> host = bounds.download(known.items);
    for (std::size_t segment = 0; segment < known.count; ++segment) {
        const auto length = static_cast<std::size_t>(host[segment + 1] - host[segment]);
        known.longest = std::max(known.longest, length);
        known.pairs += static_cast<double>(length) * static_cast<double>(length);
    }
    if (queues.size() > 1) {
        known.on_host = std::move(host);
        known.usual_shape = layout::share(queues, known.items);
        known.usual = known.dealt_to(known.usual_shape);
    }
    return std::make_shared<const known_segments>(std::move(known));
}

std::shared_ptr<const known_segments> make_equal_segments(std::size_t count, std::size_t length) {
    constexpr std::size_t most = std::numeric_limits<std::int64_t>::max();
    if (length > most || count > most / std::max<std::size_t>(length, 1))
        throw error(formatted("equal_segments: {} segments of {} items are too many", count, length));
    return std::make_shared<const known_segments>(known_segments{
        .offsets = formula(type_of<std::uint64_t>(), "return number * length;",
                           {{"number", indices(count + 1)}, {"length", scalar_of(std::uint64_t{length})}}),
        .count = count,
        .items = count * length,
        .longest = count == 0 ? 0 : length,
        .pairs = static_cast<double>(count * length) * static_cast<double>(length),
        .are_equal = true});
}

std::size_t count_segments(const known_segments* known) {
    return unless_moved_from(known).count;
}

std::size_t count_segment_items(const known_segments* known) {
    return unless_moved_from(known).items;
}

} // namespace vex::detail
