// Under mpirun the test program starts MPI. With three ranks, the partitions of all the other suites are then
// on one rank each.
#include "mpi/ranks.hpp"

#include <optional>

namespace test {
namespace {

std::optional<vex::mpi::Context> shared_world;

struct mpi_run {
    void setup() {
        if (variable("OMPI_COMM_WORLD_SIZE").empty()) return;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_level);
        shared_world.emplace(make_world({.round_bytes = 64 << 10}));
        if (shared_world->ranks() == 3) replace_shared_contexts(shared_world->context());
    }

    // The context outlives MPI, as one in a user's main() does.
    static void teardown() {
        if (!shared_world) return;
        MPI_Finalize();
        shared_world.reset();
    }

    int thread_level = 0;
};

BOOST_TEST_GLOBAL_FIXTURE(mpi_run);

} // namespace

const vex::mpi::Context& world() {
    if (!shared_world) throw std::runtime_error("this test needs mpirun");
    return *shared_world;
}

vex::mpi::Context make_world(const vex::mpi::options& chosen) {
    return vex::mpi::Context(MPI_COMM_WORLD, wanted_devices() && vex::Filter::Count(1), chosen, driver());
}

vex::mpi::traffic traffic_of(const vex::mpi::Context& context, const std::function<void()>& work) {
    const vex::mpi::traffic before = context.traffic();
    work();
    const vex::mpi::traffic after = context.traffic();
    return {after.collectives - before.collectives, after.messages_received - before.messages_received,
            after.bytes_received - before.bytes_received};
}

std::string on_every_rank(std::string text) {
    int size = static_cast<int>(text.size());
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    text.resize(size);
    MPI_Bcast(text.data(), size, MPI_CHAR, 0, MPI_COMM_WORLD);
    return text;
}

} // namespace test
