#include "launch.hpp"

#include "core/environment.hpp"

#include <vexil/context.hpp>

#include <unistd.h>

#include <filesystem>

namespace command {
namespace {

#ifdef VEXIL_HAS_MPI
/// Open MPI, and the two interfaces through which Slurm and others start ranks, leave these behind.
bool is_one_of_several_ranks() {
    using vex::detail::environment_text;
    if (environment_text("VEXIL_NO_MPI")) return false;
    for (const char* count : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
        if (const auto ranks = environment_text(count)) return *ranks != "1";
    return environment_text("PMIX_RANK").has_value();
}

void make_way_for_mpi(const char* const* arguments) {
    if (!is_one_of_several_ranks()) return;
    const std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("vexil-mpi");
    execv(program.c_str(), const_cast<char* const*>(arguments));
    throw std::system_error(errno, std::generic_category(), "cannot start " + program);
}
#else
void make_way_for_mpi(const char* const*) {}
#endif

} // namespace

void launch(const char* const* arguments, const device_request& devices,
            const std::function<void(const vex::Context&)>& task) {
    make_way_for_mpi(arguments);
    task(open_devices(devices));
}

} // namespace command
