#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/segments/exact_segments.hpp"
#include "algorithms/segments/segment_operands.hpp"
#include "algorithms/segments/segments.hpp"
#include "base/text.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/narrow_reals.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/error.hpp>

namespace vex::detail {
namespace {

void fold_segments(const char* operation, term& values, const given_segments& given, const term& totals,
                   const callable& op, const void* init) {
    vector_storage output = resizable_of(totals);
    const bool is_sized = output.shape().parts() > 0;

    const queue_list queues = first_queues({&values, &given.offsets, &totals});
    shared_call(operation, queues)
        .function(op.function)
        .value("the initial value", *totals.type(), init)
        .vector(output);
    const layout items = layout_finder(operation).input("values", values).find_on(queues);
    segment_offsets bounds = find_offsets(operation, given, queues);
    if (is_sized) require_same_contexts(operation, items.queues, output.shape().queues);
    if (is_sized && output.size() != bounds.segments())
        throw error(formatted("{}: {} offsets make {} segments but there are {} totals; the sizes must match",
                              operation, bounds.shape.size(), bounds.segments(), output.size()));

    alias_guard aliases;
    aliases.add_output(totals, reach::elsewhere);
    aliases.protect(values, reach::elsewhere);
    aliases.protect(bounds.values, reach::elsewhere);

    pending_output result(operation, output,
                          is_sized ? output.shape() : layout::share(items.queues, bounds.segments()));
    if (op->facts.is_exact_sum) {
        sum_segments_exactly(
            {operation, op, totals.type()}, [&] { return segments(bounds, items); }, values, init,
            result.storage());
    } else if (segments parts(std::move(bounds), items); totals.type()->kind == type_kind::narrow_real) {
        const vector_storage floats(sizeof(float), result.storage().shape());
        reduce_segments(parts, values, type_of<float>(), op, computed_value(*totals.type(), init).get(),
                        floats);
        assign(vector_term(totals.type(), result.storage()), vector_term(type_of<float>(), floats));
    } else {
        reduce_segments(parts, values, totals.type(), op, init, result.storage());
    }
    result.commit();
    hand_over(items, {totals});
}

} // namespace

void segmented_reduce(term values, const given_segments& given, const term& totals, const callable& op,
                      const void* init) {
    const char* operation = "segmented_reduce";
    call_signature signature(operation, op);
    if (!given.known || !given.known->are_equal || op->facts.is_exact_sum) signature.refuse();
    add_segments(signature, given);
    signature.add(values);
    signature.add(totals);
    signature.add_bytes(init, totals.type()->size);
    repeat_or_do(signature, [&] { fold_segments(operation, values, given, totals, op, init); });
}

} // namespace vex::detail
