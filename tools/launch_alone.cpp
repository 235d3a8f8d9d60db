#include "launch.hpp"

#include "base/environment.hpp"

#include <vexil/context.hpp>

#include <unistd.h>

#include <filesystem>

namespace command {
namespace {

#ifdef VEXIL_HAS_MPI
// A lone rank starts no MPI, which a launcher allows only once.
void make_way_for_mpi(const char* const* arguments) {
    if (vex::detail::environment_text("VEXIL_NO_MPI") || launched_ranks() == 1U) return;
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
