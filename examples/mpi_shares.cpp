// Usage: mpirun -n 4 mpi_shares GRAPH_FILE
// Data that no one rank holds whole.
#include "expect.hpp"

#include <vexil/graph.hpp>
#include <vexil/mpi.hpp>
#include <vexil/vexil.hpp>

#include <iostream>

namespace {

void sort_shares(const vex::mpi::Context& ctx) {
    const std::vector<int> mine(1000, -ctx.rank());
    vex::vector<int> keys = vex::mpi::concatenate(ctx, mine);
    vex::sort(keys);

    const auto [first, last] = ctx.own_range(keys.size());
    std::vector<int> sorted(last - first);
    const auto own = vex::subrange(keys, first, last);
    ctx.locally([&] { vex::copy(own, sorted); });
    expect(std::ranges::is_sorted(sorted) && keys[0] == 1 - ctx.ranks());
}

void count_reached(const vex::mpi::Context& ctx, const std::string& path) {
    const vex::graph_file share = vex::mpi::read_graph(ctx, path);
    const vex::graph<> g(share.vertices, vex::mpi::concatenate(ctx, share.sources),
                         vex::mpi::concatenate(ctx, share.targets));
    const int reached = vex::Reductor<int>(ctx)(vex::bfs(g, 0) != vex::unreached);
    if (ctx.rank() == 0) std::cout << reached << " vertices are reached from " << share.ids[0] << '\n';
    expect(reached > 0);
}

} // namespace

int main(int argc, char** argv) {
    int threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    vex::precondition(argc == 2, "name a graph file");
    const vex::mpi::Context ctx(MPI_COMM_WORLD);
    sort_shares(ctx);
    count_reached(ctx, argv[1]);
    MPI_Finalize();
}
