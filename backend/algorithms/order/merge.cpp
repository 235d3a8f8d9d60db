#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/order/merge_across.hpp"
#include "algorithms/order/merge_engine.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/order.hpp>

#include <array>

namespace vex::detail {
namespace {

void evaluate(const records& input, const layout& shape, const records& vectors) {
    for (std::size_t part = 0; part < shape.parts(); ++part)
        copy_records(work_range::of(shape, part), input, vectors);
}

void merge_into(const char* operation, records left, records right, const records& output,
                const callable& order) {
    const term targets = side_by_side(output);
    const queue_list queues = first_queues({&left.keys, &right.keys, &targets});
    shared_call(operation, queues).function(order.function);
    const layout left_shape = layout_finder(operation).input(left).find_on(queues);
    const layout right_shape = layout_finder(operation).input(right).find_on(queues);

    layout_finder outputs(operation);
    const layout shape = outputs.size("two inputs", left_shape.size() + right_shape.size())
                             .target("output", targets)
                             .find_on(queues);
    outputs.size_targets(shape);

    if (shape.parts() == 1) {
        alias_guard aliases;
        aliases.add_output(targets, reach::elsewhere);
        for (records* input : {&left, &right}) {
            aliases.protect(input->keys, reach::elsewhere);
            if (input->values) aliases.protect(*input->values, reach::elsewhere);
        }
        merge(work_range::of(shape, 0), {left, 0, left_shape.size()}, {right, 0, right_shape.size()}, output,
              0, order);
        return hand_over(shape, columns_of(output));
    }

    const scratch_records left_vectors(output, left_shape);
    const scratch_records right_vectors(output, right_shape);
    const scratch_records inbox(output, shape);
    evaluate(left, left_shape, left_vectors.items());
    evaluate(right, right_shape, right_vectors.items());
    merge_across(std::array{left_vectors.items(), right_vectors.items()}, inbox.items(), output, order);
    hand_over(shape, columns_of(output));
}

} // namespace

void merge(const char* operation, records left, records right, const records& output, const callable& order) {
    call_signature signature("merge", order);
    for (const records* each : std::array<const records*, 3>{&left, &right, &output})
        signature.add(*each);
    repeat_or_do(signature, [&] {
        require_distinct(operation, columns_of(output));
        with_one_partition(output, [&](const records& vectors) {
            merge_into(operation, std::move(left), std::move(right), vectors, order);
        });
    });
}

} // namespace vex::detail
