// The reduce engine. Items are folded tile by tile, and the totals likewise until one is left: a fixed tree,
// which keeps the order of the operands. On a CPU, and where blocks may wait for each other, its last two
// levels are one launch.
#pragma once

#include "algorithms/fold/fold.hpp"
#include "launch/known_launches.hpp"
#include "runtime/memory/buffer.hpp"

#include <cstddef>
#include <vector>

namespace vex::detail {

/// The total of each tile that the plan cuts the range into.
buffer reduce_tiles(const fold& items, const work_range& where, const launch_plan& plan,
                    backend::mem_flags flags = backend::MEM_READ_WRITE);

/// The total of the range, which is not empty: one accumulator, in a buffer with those flags.
buffer reduce_range(const fold& items, const work_range& where, backend::mem_flags flags = awaited_result);

/// The `scratch` of a repeatable_call that is a reduce_range: the total and the board.
inline constexpr std::size_t reduction_scratch = 2;

/// As reduce_range, for such a call that is known. An accumulator has that many bytes.
buffer reduce_again(const repeatable_call& call, std::size_t bytes, backend::mem_flags flags);

/// The total of each partition that has items, which stays on its device.
vector_storage totals_by_partition(const fold& items, const layout& shape,
                                   backend::mem_flags flags = backend::MEM_READ_WRITE);

/// Such a vector, from the totals of this rank's partitions.
vector_storage as_totals(std::vector<buffer> totals, std::size_t bytes, const layout& shape);

/// The same totals, in order, as bytes on the host. Blocks.
std::vector<std::byte> summarise(const fold& items, const layout& shape);

/// For `work` that is a reduce_range with those flags, to a total of so many bytes.
template <class Work>
buffer repeat_or_reduce(call_signature& signature, std::size_t bytes, backend::mem_flags flags,
                        const Work& work) {
    repeatable_call call(signature, reduction_scratch);
    if (call.is_known()) return reduce_again(call, bytes, flags);
    buffer total = work();
    call.learn();
    return total;
}

} // namespace vex::detail
