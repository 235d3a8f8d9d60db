// A scan of segments is a scan by key. An item's key is a byte, which says whether it is its segment's last.
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/runs.hpp"
#include "algorithms/segments/segment_operands.hpp"
#include "algorithms/segments/segments.hpp"
#include "runtime/exchange/ranks.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/segments.hpp>

namespace vex::detail {
namespace {

/// The offsets are valid, so each segment that has items marks another.
term mark_last_items(const segments& parts) {
    const layout& shape = parts.items();
    vector_storage bytes(1, shape);
    bytes.fill_zero();
    term marks = vector_term(type_of<std::uint8_t>(), bytes);

    const term offsets = converted(type_of<std::int64_t>(), parts.local_offsets());
    for_each_own_part(shape.queues, [&](std::size_t part) {
        const work_range where = work_range::of(shape, part);
        if (where.size == 0) return;
        for_each(where.prefix(parts.ends().part_size(part)),
                 formula(type_of<int>(), "if (begin < end) marks[end - 1] = 1;\nreturn 0;",
                         {{"marks", address_term(marks)},
                          {"begin", offsets},
                          {"end", gather_term(position_term(1 - where.offset), offsets)}}));
    });
    return marks;
}

const function_ref& in_one_segment() {
    static const immortal<function_ref> equality{make_function(
        {.name = "in_one_segment",
         .result = type_of<bool>(),
         .parameters = {{type_of<std::uint8_t>(), "earlier"}, {type_of<std::uint8_t>(), "later"}},
         .body = "return earlier == 0;"})};
    return *equality;
}

} // namespace

void segmented_scan(scan_kind kind, term values, const given_segments& given, const term& output,
                    const callable& op, const void* init) {
    const char* operation =
        kind == scan_kind::inclusive ? "segmented_inclusive_scan" : "segmented_exclusive_scan";
    if (op->facts.is_exact_sum) refuse_exact_plus(); // before the output is sized
    const queue_list queues = first_queues({&values, &given.offsets, &output});
    layout_finder operands(operation);
    const layout shape = operands.target("output", output).input("values", values).find_on(queues);
    shared_call(operation, queues).value("the initial value", *output.type(), init);

    segments parts(find_offsets(operation, given, queues), shape);
    parts.check();
    const term marks = mark_last_items(parts);
    operands.size_targets(shape);
    scan_within_runs(kind, {marks, std::move(values), in_one_segment(), op}, output, init, shape);
}

} // namespace vex::detail
