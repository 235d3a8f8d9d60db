// Queues a compiled kernel.
#pragma once

#include "base/sizes.hpp"
#include "drivers/driver.hpp"
#include "runtime/memory/allocation.hpp"

#include <vexil/backend/kernel.hpp>

namespace vex::detail {

class work_recorder;

/// Gathers the arguments in the driver's form. It copies none of them, so they must outlive it.
class pending_launch {
public:
    pending_launch(const backend::command_queue& queue, const argument_list& first);

    void add_value(const void* value, std::size_t bytes);

    /// A pointer to `offset` bytes into the memory, which may be null.
    void add_pointer(allocation* memory, std::size_t offset, std::size_t bytes,
                     memory_use kind = memory_use::write);

    /// Where a kernel that checks indices reports a bad one.
    void add_index_report();

    /// The grid must not be empty.
    void run(const std::shared_ptr<const compiled_kernel>& code, const driver::grid& shape) const;

private:
    void record(work_recorder& log, const std::shared_ptr<const compiled_kernel>& code,
                const driver::grid& shape) const;

    const backend::command_queue& handle_;
    queue_state& queue_;
    short_list<driver::argument> arguments_;
    short_list<allocation*> maybe_written_;
    std::size_t parameter_bytes_ = 0;
    bool checks_indices_ = false;
};

} // namespace vex::detail
