// Usage: mpirun -n RANKS mpi_benchmark sum|scan|sort|pagerank LOG2_SIZE [plain]
// Prints the median seconds of the work, the most MiB that a rank took beyond an idle one's, and a checksum
// of the result. With `plain`, one rank uses an ordinary context. For PageRank the size is that of the edges.
#include <vexil/graph.hpp>
#include <vexil/mpi.hpp>
#include <vexil/vexil.hpp>

#include <sys/resource.h>

#include <chrono>
#include <cstdio>

namespace {

struct outcome {
    double seconds;
    double checksum;
};

template <class Prepare, class Work>
double median_seconds(const vex::Context& devices, int rounds, const Prepare& prepare, const Work& work) {
    const auto now = [&] {
        devices.finish();
        MPI_Barrier(MPI_COMM_WORLD);
        return std::chrono::steady_clock::now();
    };
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        prepare();
        const auto start = now();
        work();
        times.push_back(std::chrono::duration<double>(now() - start).count());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

outcome run_pagerank(const vex::Context& devices, unsigned log2_size) {
    constexpr unsigned log2_degree = 4;
    const vex::graph<> g = [&] {
        const vex::edge_list edges = vex::rmat_edges(devices, log2_size - log2_degree);
        return vex::graph<>(edges.vertices, edges.sources, edges.targets, {.simple = true});
    }();
    vex::vector<double> ranks;
    const double seconds = median_seconds(devices, 5, [] {}, [&] { ranks = vex::pagerank<double>(g, 20); });
    return {seconds, vex::Reductor<double>(devices)(ranks * (vex::element_index() % 1000))};
}

outcome run(const vex::Context& devices, std::string_view work, unsigned log2_size) {
    if (work == "pagerank") return run_pagerank(devices, log2_size);
    vex::vector<std::uint32_t> items(devices, std::size_t{1} << log2_size);
    const vex::Reductor<std::uint32_t> sum(devices);
    const auto refill = [&] { items = vex::Random<std::uint32_t>()(vex::element_index(), 1); };
    const double seconds = median_seconds(devices, 11, refill, [&] {
        if (work == "sum") sum(items);
        if (work == "scan") vex::inclusive_scan(items, items);
        if (work == "sort") vex::sort(items);
    });
    return {seconds, static_cast<double>(sum(items * (vex::element_index() + 1)))};
}

long peak_kibibytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

} // namespace

int main(int argc, char** argv) {
    constexpr unsigned log2_idle_size = 12;
    int threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    vex::precondition(argc == 3 || argc == 4, "usage: mpi_benchmark WORK LOG2_SIZE [plain]");
    const vex::Filter::General wanted = vex::Filter::Env && vex::Filter::Count(1);
    const vex::mpi::Context ranks(MPI_COMM_WORLD, wanted);
    const vex::Context devices =
        argc == 4 ? vex::Context(wanted) : vex::Context(ranks.context(), ranks.queue());

    run(devices, argv[1], log2_idle_size);
    const long idle = peak_kibibytes();
    const auto [seconds, checksum] = run(devices, argv[1], std::stoul(argv[2]));
    long peak = peak_kibibytes() - idle;
    MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (ranks.rank() == 0) std::printf("%.6f %ld %.10g\n", seconds, peak >> 10, checksum);
    MPI_Finalize();
}
