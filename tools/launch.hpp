// Whether a task runs in one process or across MPI ranks. Two programs differ only in their definition of
// this: `vexil` links no MPI, which would slow every start, and under mpirun it makes way for `vexil-mpi`.
#pragma once

#include "base/environment.hpp"
#include "devices.hpp"

#include <functional>
#include <optional>

namespace command {

/// How many ranks a launcher says that it has started. Open MPI's and PMI always tell. PMIx does not, but
/// Slurm does beside it.
inline std::optional<std::size_t> launched_ranks() {
    using vex::detail::environment_number;
    for (const char* count : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
        if (const auto ranks = environment_number(count)) return ranks;
    if (!environment_number("PMIX_RANK")) return 1;
    for (const char* count : {"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"})
        if (const auto ranks = environment_number(count)) return ranks;
    return std::nullopt;
}

/// Calls `task` with the chosen devices. `arguments` are those of main().
void launch(const char* const* arguments, const device_request& devices,
            const std::function<void(const vex::Context&)>& task);

/// A failure that needs no further message.
struct reported_failure : std::exception {};

} // namespace command
