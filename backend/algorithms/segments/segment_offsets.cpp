#include "algorithms/segments/segment_offsets.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "base/text.hpp"
#include "terms/formula.hpp"

#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Evaluates `source` at the first `counts[part]` indices of each partition of `shape`.
std::vector<std::int64_t> evaluate(const term& source, const layout& shape,
                                   const std::vector<std::size_t>& counts) {
    const vector_storage results(sizeof(std::int64_t), layout::from_sizes(shape.queues, counts));
    for (std::size_t part = 0; part < shape.parts(); ++part)
        for_each(work_range{shape.queues[part], part, shape.offsets[part], counts[part]},
                 vector_term(type_of<std::int64_t>(), results), source);

    std::vector<std::int64_t> host(results.size());
    results.read(0, host.size(), host.data(), completion::blocking, shape.queues);
    return host;
}

std::string describe(const segment_offsets& offsets, std::size_t index, std::int64_t value) {
    const bool is_signed = offsets.values.type()->kind == type_kind::signed_integer;
    return formatted("offset {} is {}", index,
                     is_signed ? formatted("{}", value) : formatted("{}", static_cast<std::uint64_t>(value)));
}

} // namespace

std::size_t segment_offsets::last() const {
    if (known) return known->items;
    const auto part =
        static_cast<std::size_t>(std::ranges::find(shape.offsets, shape.size()) - shape.offsets.begin() - 1);
    std::vector<std::size_t> counts(shape.parts());
    counts[part] = 1;
    const std::uint64_t index = shape.part_size(part) - 1;
    const std::int64_t value =
        evaluate(gather_term(scalar_term(type_of<std::uint64_t>(), &index), values), shape, counts).front();
    if (value < 0)
        throw error(formatted("{}: {}; the last offset must be the number of items", operation,
                              describe(*this, segments(), value)));
    return static_cast<std::size_t>(value);
}

std::size_t segment_offsets::longest(std::size_t items) const {
    require_items(items);
    if (known) return known->longest;
    const type_ref& index = type_of<std::uint64_t>();
    const std::uint64_t count = segments();
    const std::uint64_t total = items;
    const term lengths =
        formula(index,
                "return begin > end || (number == 1 && begin != 0) || (number == count && end != total)"
                " ? ~(ulong)0 : end - begin;",
                {{"begin", converted(index, values)},
                 {"end", converted(index, gather_term(position_term(1), values))},
                 {"number", position_term(1)},
                 {"count", scalar_of(count)},
                 {"total", scalar_of(total)}});
    const fold greatest =
        fold_of_values(plain_operator(index, make_operator(standard_operator::maximum, index)), lengths);

    const work_range where = work_range::of(shape, 0).resized(count);
    std::uint64_t length = 0;
    reduce_range(greatest, where).read_bytes(where.queue, 0, sizeof length, &length, completion::blocking);
    return length;
}

void segment_offsets::require_items(std::size_t items) const {
    if (known && known->items != items)
        throw error(formatted("{}: {} items in the segments but {} in the input; the sizes must match",
                              operation, known->items, items));
}

std::vector<std::int64_t> segment_offsets::download(std::size_t items) const {
    std::vector<std::size_t> counts(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        counts[part] = shape.part_size(part);
    std::vector<std::int64_t> host = evaluate(values, shape, counts);

    const auto at = [&](std::size_t index) { return describe(*this, index, host[index]); };
    if (host.front() != 0) throw error(formatted("{}: {}; the first offset must be 0", operation, at(0)));
    for (std::size_t index = 1; index < host.size(); ++index) {
        if (static_cast<std::uint64_t>(host[index]) > items)
            throw error(formatted("{}: {}; offsets must lie between 0 and the number of items, {}", operation,
                                  at(index), items));
        if (host[index] < host[index - 1])
            throw error(
                formatted("{}: {} but {}; offsets must not decrease", operation, at(index - 1), at(index)));
    }
    if (static_cast<std::uint64_t>(host.back()) != items)
        throw error(formatted("{}: {}; the last offset must be the number of items, {}", operation,
                              at(segments()), items));
    return host;
}

} // namespace vex::detail
