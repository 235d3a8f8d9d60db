#include "algorithms/groups/bins.hpp"
#include "algorithms/groups/bins_tuning.hpp"
#include "base/sizes.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/types.hpp>

namespace vex::detail {

bool any_item(const work_range& where, const term& items) {
    constexpr unsigned threads_on_gpu = 256;
    constexpr std::size_t blocks_per_unit = 16;
    if (where.size == 0) return false;

    bound_recipe kernel;
    kernel.reader("item", type_of<int>(), items).include("device/any_item.cl");
    workload work;
    kernel.measure(work);
    const std::size_t blocks = where.queue.device().traits().compute_units * blocks_per_unit;

    std::uint32_t found = 0;
    const buffer flag(where.queue, sizeof found);
    fill_zero(where.queue, flag);
    within_block_limits([&] {
        const launch_plan plan = plan_stream(where.queue, work, threads_on_gpu, 0);
        const std::size_t stretch = round_up(divide_up(where.size, blocks), plan.shape.items());
        kernel.launch(where, plan, "any_item", divide_up(where.size, stretch),
                      argument_list().add(where.size).add(stretch).add(flag));
    });
    flag.read_bytes(where.queue, 0, sizeof found, &found, completion::blocking);
    return found != 0;
}

} // namespace vex::detail
