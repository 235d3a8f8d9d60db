#include "graph_command.hpp"

#include "core/parcel.hpp"
#include "files/formats.hpp"
#include "files/place.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "runtime/ranks.hpp"

#include <vexil/context.hpp>
#include <vexil/copy.hpp>
#include <vexil/graph.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace command {
namespace {

using vex::detail::concat;

constexpr std::size_t default_pagerank_iterations = 20;
constexpr std::size_t default_cdlp_iterations = 10;
constexpr double damping = 0.85;

/// As Graphalytics spells it.
constexpr std::uint64_t unreached_hops = std::numeric_limits<std::int64_t>::max();

template <class T>
std::vector<T> download(const vex::vector<T>& items) {
    std::vector<T> host(items.size());
    vex::copy(items, host);
    return host;
}

std::vector<std::uint32_t> distinct(std::vector<std::uint32_t> vertices) {
    std::ranges::sort(vertices);
    vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
    return vertices;
}

std::size_t count_vertices_with_loops(const vex::graph_file& share, vex::detail::rank_group& ranks) {
    std::vector<std::uint32_t> looped;
    for (std::size_t edge = 0; edge < share.sources.size(); ++edge)
        if (share.sources[edge] == share.targets[edge]) looped.push_back(share.sources[edge]);
    std::string own;
    vex::detail::pack(own, distinct(std::exchange(looped, {})));
    for (std::string_view parcel : ranks.gather(std::move(own)))
        std::ranges::copy(vex::detail::unpacked<std::vector<std::uint32_t>>(parcel),
                          std::back_inserter(looped));
    return distinct(std::move(looped)).size();
}

/// One task, from reading the file to printing the result.
class graph_job {
public:
    graph_job(const graph_request& request, const vex::Context& context)
        : request_(request), context_(context), ranks_(vex::detail::ranks_of(context.queue())),
          file_(read_file()) {}

    void run() {
        switch (request_.task) {
        case graph_task::info: return info();
        case graph_task::bfs: return bfs();
        case graph_task::sssp: return sssp();
        case graph_task::pagerank: return pagerank();
        case graph_task::wcc: return print_labels(vex::wcc(simple_graph("Components")));
        case graph_task::cdlp: return cdlp();
        case graph_task::lcc: return print_reals(vex::lcc(simple_graph("Clustering")));
        case graph_task::triangles:
            return print_text(concat(vex::triangles(simple_graph("Triangles")), "\n"));
        }
    }

private:
    void info() {
        const std::size_t stored = ranks_.sum(file_.sources.size());
        const std::size_t loops = count_vertices_with_loops(file_, ranks_);
        const vex::graph<> g = simple_graph("Counting");
        const std::size_t two_way_arcs =
            file_.is_undirected
                ? g.edges()
                : vex::graph<>(g.vertices(), g.sources(), g.targets(), {.undirected = true, .simple = true})
                      .edges();

        std::vector<std::uint32_t> sizes(g.vertices());
        std::size_t components = 0;
        std::uint32_t largest = 0;
        for (const std::uint32_t label : download(vex::wcc(g))) {
            if (++sizes[label] == 1) ++components;
            largest = std::max(largest, sizes[label]);
        }
        print_text(concat("vertices ", g.vertices(), "\nstored ", stored, "\narcs ", g.edges(), "\nloops ",
                          loops, "\nundirected_edges ", two_way_arcs / 2, "\ncomponents ", components,
                          "\nlargest ", largest, "\n"));
    }

    void bfs() {
        const std::optional<std::uint32_t> source = find_source();
        if (!source) return;
        print_vertices(vex::bfs(simple_graph("Searching"), *source), [](std::uint32_t hops) {
            return hops == vex::unreached ? unreached_hops : std::uint64_t{hops};
        });
    }

    /// Repeated edges stay, so that the lightest counts.
    void sssp() {
        const std::optional<std::uint32_t> source = find_source();
        if (!source) return;
        refuse_negative_weights();
        file_.weights.resize(file_.sources.size(), 1);

        bar_.begin("Building the graph");
        const vex::graph<double> g(file_.vertices, upload(file_.sources), upload(file_.targets),
                                   upload(file_.weights), {.undirected = file_.is_undirected});
        bar_.begin("Searching");
        print_reals(vex::sssp(g, *source));
    }

    void pagerank() {
        const std::size_t iterations = request_.iterations.value_or(default_pagerank_iterations);
        print_reals(
            vex::pagerank<double>(simple_graph("PageRank"), iterations, damping, tracker(iterations)));
    }

    void cdlp() {
        const std::size_t iterations = request_.iterations.value_or(default_cdlp_iterations);
        print_labels(vex::cdlp(simple_graph("Communities"), iterations, tracker(iterations)));
    }

    vex::graph_file read_file() {
        bar_.begin("Reading");
        vex::read_options options = request_.reading;
        options.progress = [&](std::uint64_t done, std::uint64_t total) { bar_.update(done, total); };
        vex::graph_file file = vex::detail::read_graph_share(request_.path, options, ranks_);
        file.is_undirected = file.is_undirected || request_.is_undirected;
        return file;
    }

    template <class... Pieces>
    [[noreturn]] void fail(const Pieces&... cause) const {
        vex::detail::place{vex::detail::file_label(request_.path)}.fail(cause...);
    }

    /// An empty graph has no default source.
    std::optional<std::uint32_t> find_source() const {
        if (!request_.source) return file_.vertices > 0 ? std::optional(0U) : std::nullopt;
        const std::optional<std::uint32_t> source = file_.ids.find(*request_.source);
        if (!source)
            fail("the source '", *request_.source, "' is not a vertex; ",
                 file_.vertices == 0 ? "there are none"
                                     : concat("the ids run from '", file_.ids[0], "' to '",
                                              file_.ids[file_.vertices - 1], "'"));
        return source;
    }

    void refuse_negative_weights() const {
        for (std::size_t edge = 0; edge < file_.weights.size(); ++edge) {
            if (file_.weights[edge] >= 0) continue;
            std::string weight;
            append_value(weight, file_.weights[edge]);
            fail("the edge from ", file_.ids[file_.sources[edge]], " to ", file_.ids[file_.targets[edge]],
                 " has the weight ", weight, ", but sssp takes no weight that is negative or not a number");
        }
    }

    /// Frees the host's copy.
    template <class T>
    vex::vector<T> upload(std::vector<T>& items) const {
        const std::vector<T> own = std::exchange(items, {});
        vex::vector<T> whole;
        vex::detail::concatenate(context_.queue(), own.data(), own.size(), whole.storage());
        return whole;
    }

    /// Without weights, loops and repeats. Then the bar moves on to `next_step`.
    vex::graph<> simple_graph(const char* next_step) {
        bar_.begin("Building the graph");
        file_.weights = std::vector<double>();
        vex::graph<> g(file_.vertices, upload(file_.sources), upload(file_.targets),
                       {.undirected = file_.is_undirected, .simple = true});
        bar_.begin(next_step);
        return g;
    }

    /// Waits for each iteration, or the bar would count those that are merely queued.
    vex::iteration_callback tracker(std::size_t iterations) {
        if (!bar_.is_enabled()) return {};
        return [this, iterations](std::size_t done) {
            context_.finish();
            bar_.update(done, iterations);
        };
    }

    void print_text(const std::string& text) {
        bar_.erase();
        print(text);
    }

    template <class T, class Shown>
    void print_vertices(const vex::vector<T>& results, const Shown& shown) {
        const std::vector<T> values = download(results);
        bar_.erase();
        if (ranks_.rank() > 0) return;
        print_lines(values.size(), [&](std::string& text, std::size_t vertex) {
            text.append(file_.ids[vertex]) += ' ';
            append_value(text, shown(values[vertex]));
        });
    }

    void print_reals(const vex::vector<double>& reals) { print_vertices(reals, std::identity()); }

    void print_labels(const vex::vector<std::uint32_t>& labels) {
        print_vertices(labels, [&](std::uint32_t label) { return file_.ids[label]; });
    }

    const graph_request& request_;
    const vex::Context& context_;
    vex::detail::rank_group& ranks_;
    progress_bar bar_;
    vex::graph_file file_; ///< this rank's share
};

} // namespace

void run_graph_task(const graph_request& request, const vex::Context& context) {
    graph_job(request, context).run();
}

} // namespace command
