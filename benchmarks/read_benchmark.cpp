// Usage: read_benchmark [EDGES...]
// Writes random edge lists to the temporary folder, reads each with vex::read_graph, and prints Markdown.
// Times are processor time, user and system, with the file in the page cache. Each is the best of the reads
// that fit in about five seconds.
#include <vexil/error.hpp>
#include <vexil/graph/file.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace {

/// A way to spell edges. Their ends are drawn evenly, which is the worst case for the cache.
struct list_kind {
    const char* name;
    std::string (*id_of)(std::uint64_t vertex);
    const char* separator = "\t";
    bool has_weights = false;
};

constexpr std::uint64_t edges_per_vertex = 16;
constexpr std::uint64_t odd_scrambler = 0x9e3779b97f4a7c15;

const list_kind kinds[] = {
    {"Dense ids", [](std::uint64_t v) { return std::to_string(v); }},
    {"Dense ids and real weights, CSV", [](std::uint64_t v) { return std::to_string(v); }, ",", true},
    {"Sparse 32-bit ids", [](std::uint64_t v) { return std::to_string(v * odd_scrambler & UINT32_MAX); }},
    {"Sparse 64-bit ids", [](std::uint64_t v) { return std::to_string(v * odd_scrambler); }},
    {"Names", [](std::uint64_t v) { return std::to_string(v).insert(0, "user"); }}};

void write_list(const std::string& path, const list_kind& kind, std::uint64_t edges) {
    std::mt19937_64 random(1);
    const std::uint64_t vertices = edges / edges_per_vertex + 1;
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    for (std::uint64_t edge = 0; edge < edges; ++edge) {
        file << kind.id_of(random() % vertices) << kind.separator << kind.id_of(random() % vertices);
        if (kind.has_weights) file << kind.separator << random() % 100 << '.' << random() % 10'000;
        file << '\n';
    }
    file.close();
}

double seconds_to_read(const std::string& path, std::uint64_t edges) {
    double best = std::numeric_limits<double>::infinity();
    for (const std::clock_t end = std::clock() + 5 * CLOCKS_PER_SEC; std::clock() < end;) {
        const std::clock_t start = std::clock();
        vex::precondition(vex::read_graph(path).sources.size() == edges, "edges went missing");
        best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return best;
}

void measure(const std::string& path, const list_kind& kind, std::uint64_t edges) {
    write_list(path, kind, edges);
    const double megabytes = static_cast<double>(std::filesystem::file_size(path)) / 1e6;
    const double seconds = seconds_to_read(path, edges);
    std::printf("| %s | %s | %.0f | %.0f | %.0f |\n", kind.name, std::to_string(edges).c_str(), megabytes,
                megabytes / seconds, 1e9 * seconds / static_cast<double>(edges));
    std::fflush(stdout);
}

} // namespace

int main(int argc, char** argv) {
    std::vector<std::string> sizes(argv + 1, argv + argc);
    if (sizes.empty()) sizes = {"1e6", "1e7"};
    const std::string path =
        std::filesystem::temp_directory_path() / (std::to_string(getpid()) + "-vexil.el");

    int status = 0;
    try {
        std::puts("| Edge list | Edges | MB | MB/s | ns per edge |\n|---|---|---|---|---|");
        for (const list_kind& kind : kinds)
            for (const std::string& size : sizes)
                measure(path, kind, static_cast<std::uint64_t>(std::max(1.0, std::stod(size))));
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "read_benchmark: %s\n", failure.what());
        status = 1;
    }
    std::filesystem::remove(path);
    return status;
}
