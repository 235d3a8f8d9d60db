#include "launch.hpp"

#include "base/message.hpp"
#include "mpi/devices.hpp"
#include "output.hpp"

namespace command {
namespace {

using vex::detail::communicator;

/// Under the launcher of another MPI, each process starts a world of its own.
void require_whole_world(const communicator& ranks) {
    const std::size_t launched =
        launched_ranks().value_or(vex::detail::environment_number("PMIX_RANK").value_or(0) + 1);
    if (ranks.size() == 1 && launched > 1)
        throw vex::error(
            "several processes were launched, but MPI sees only this one. Use the launcher of the "
            "MPI that vexil was built with; or, to run each on its own, set VEXIL_NO_MPI=1");
}

/// The drivers and the readers have threads of their own.
void require_threads(int provided) {
    if (provided < MPI_THREAD_FUNNELED)
        throw vex::error(
            "this MPI allows no threads, and vexil needs MPI_THREAD_FUNNELED. To run each process "
            "on its own, set VEXIL_NO_MPI=1");
}

void require_same_arguments(communicator& ranks, const char* const* arguments) {
    std::string own;
    while (*++arguments != nullptr)
        vex::detail::pack(own, std::string_view(*arguments));
    if (ranks.any(ranks.broadcast(0, own) != own))
        throw vex::error("the ranks have different arguments. To run each on its own, set VEXIL_NO_MPI=1");
}

void run_on_ranks(const std::shared_ptr<communicator>& ranks, const char* const* arguments,
                  const device_request& devices, const std::function<void(const vex::Context&)>& task) try {
    if (ranks->rank() > 0) silence_output();
    require_same_arguments(*ranks, arguments);
    task(vex::detail::join_devices(
        ranks, [&] { return devices_for_ranks(devices); }, vex::mpi::device_choice::by_rank_in_node));
    ranks->barrier();
} catch (...) {
    ranks->fail(std::current_exception());
}

} // namespace

// The message goes out before MPI_Finalize, since mpirun ends all ranks once one has exited with a failure.
void launch(const char* const* arguments, const device_request& devices,
            const std::function<void(const vex::Context&)>& task) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    const auto ranks = std::make_shared<communicator>(MPI_COMM_WORLD, vex::mpi::options().round_bytes);
    bool has_failed = false;
    try {
        require_whole_world(*ranks);
        require_threads(provided);
        run_on_ranks(ranks, arguments, devices, task);
    } catch (const vex::error& failure) {
        if (ranks->rank() == 0) print_error(failure.what());
        has_failed = true;
    }
    MPI_Finalize();
    if (has_failed) throw reported_failure();
}

} // namespace command
