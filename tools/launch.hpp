// Whether a task runs in one process or across MPI ranks. Two programs differ only in their definition of
// this: `vexil` links no MPI, which would slow every start, and under mpirun it makes way for `vexil-mpi`.
#pragma once

#include "devices.hpp"

#include <functional>

namespace command {

/// Calls `task` with the chosen devices. `arguments` are those of main().
void launch(const char* const* arguments, const device_request& devices,
            const std::function<void(const vex::Context&)>& task);

/// A failure that needs no further message.
struct reported_failure : std::exception {};

} // namespace command
