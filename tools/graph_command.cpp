#include "graph_command.hpp"

#include "base/message.hpp"
#include "base/place.hpp"
#include "command_line.hpp"
#include "files/formats.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "runtime/exchange/ranks.hpp"

#include <vexil/context.hpp>
#include <vexil/copy.hpp>
#include <vexil/graph.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace command {
namespace {

using vex::detail::formatted;

constexpr std::size_t default_cdlp_iterations = 10;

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
    for (std::string_view message : ranks.gather(std::move(own)))
        std::ranges::copy(vex::detail::unpacked<std::vector<std::uint32_t>>(message),
                          std::back_inserter(looped));
    return distinct(std::move(looped)).size();
}

/// Each line has an id and perhaps its weight, which is otherwise 1. Vertices that are left out get 0.
std::vector<double> read_vertex_weights(const std::string& path, const vex::vertex_ids& ids) {
    using namespace vex::detail;
    std::vector<double> weights(ids.size());
    row_splitter splitter(any_blanks);
    for (line_reader lines(path, {}); lines.next_filled();) {
        const place where = lines.where();
        if (lines.is_comment() && !ids.find(lines.words().word("id"))) continue;
        const row_fields row = splitter.split(lines.line(), where);
        const std::optional<double> weight = row.size() == 2 ? number_in<double>(row[1]) : 1;
        if (row.empty() || row.size() > 2 || !weight || !std::isfinite(*weight) || *weight < 0)
            where.fail(
                "{} is not an id, or an id and a weight of 0 or more. Put a name with blanks in quotes",
                excerpt(lines.line()));
        const std::optional<std::uint32_t> vertex = ids.find(row[0]);
        if (!vertex) where.fail("{} is not a vertex", excerpt(row[0]));
        weights[*vertex] += *weight;
    }
    return weights;
}

/// In quotes if it holds a blank or a quote, as the readers take it, so that a line splits into its fields.
std::string as_field(std::string id) {
    if (id.find_first_of(" \t\"") == std::string::npos) return id;
    std::string quoted = "\"";
    for (const char c : id)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

bool asks_for_weights(const graph_request& request) {
    return request.is_weighted || (!request.reading.weight.empty() && request.reading.weight != "none");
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
        case graph_task::scc: return print_labels(vex::scc(simple_graph("Components")));
        case graph_task::kcore: return kcore();
        case graph_task::betweenness: return betweenness();
        case graph_task::cdlp: return cdlp();
        case graph_task::louvain: return louvain();
        case graph_task::lcc: return print_reals(vex::lcc(simple_graph("Clustering")));
        case graph_task::triangles:
            return print_text(formatted("{}\n", vex::triangles(simple_graph("Triangles"))));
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
        print_text(formatted(
            "vertices {}\nstored {}\narcs {}\nloops {}\nundirected_edges {}\ncomponents {}\nlargest {}\n",
            g.vertices(), stored, g.edges(), loops, two_way_arcs / 2, components, largest));
    }

    void bfs() {
        const std::optional<std::uint32_t> source = find_source();
        if (!source) return;
        const vex::graph<> g = simple_graph("Searching");
        const auto shown = [](std::uint32_t hops) {
            return hops == vex::unreached ? unreached_hops : std::uint64_t{hops};
        };
        vex::vector<vex::vertex_id> before;
        print_vertices(request_.wants_predecessors ? vex::bfs(g, *source, before) : vex::bfs(g, *source),
                       shown, before);
    }

    /// Repeated edges stay, so that the lightest counts.
    void sssp() {
        const std::optional<std::uint32_t> source = find_source();
        if (!source) return;
        const vex::graph<double> g = weighted_graph("Searching");
        vex::vector<vex::vertex_id> before;
        print_vertices(request_.wants_predecessors ? vex::sssp(g, *source, before) : vex::sssp(g, *source),
                       std::identity(), before);
    }

    /// The weights of repeated edges add up.
    void pagerank() {
        vex::pagerank_options<double> options{.tolerance = request_.tolerance,
                                              .iterations = request_.iterations};
        options.damping = request_.damping.value_or(options.damping);
        options.progress = tracker(options.tolerance ? 0 : options.most_iterations());
        if (request_.personalisation)
            options.personalisation.emplace(context_.queue(),
                                            read_vertex_weights(*request_.personalisation, file_.ids));
        if (!asks_for_weights(request_))
            return print_reals(vex::pagerank(graph_with_loops("PageRank"), options));
        vex::graph<double> g = weighted_graph("PageRank");
        options.weights = std::move(g.values());
        print_reals(vex::pagerank(g, options));
    }

    void cdlp() {
        const std::size_t iterations = request_.iterations.value_or(default_cdlp_iterations);
        print_labels(vex::cdlp(graph_with_loops("Communities"), iterations, tracker(iterations)));
    }

    void kcore() {
        file_.is_undirected = true;
        print_vertices(vex::core_numbers(simple_graph("Cores")), [](std::uint64_t number) { return number; });
    }

    /// The pairs of an undirected graph count once.
    void betweenness() {
        file_.is_undirected = file_.is_undirected || file_.lists_both_ways;
        const std::size_t sources = std::min(request_.samples.value_or(file_.vertices), file_.vertices);
        print_reals(vex::betweenness(
            simple_graph("Betweenness"),
            {.samples = request_.samples, .seed = request_.seed.value_or(0), .progress = tracker(sources)}));
    }

    /// The weights of repeated edges add up.
    void louvain() {
        file_.is_undirected = true;
        vex::louvain_options options{.resolution = request_.resolution.value_or(1), .progress = tracker(0)};
        if (!asks_for_weights(request_))
            return print_labels(vex::louvain(graph_with_loops("Communities"), options));
        vex::graph<double> g = weighted_graph("Communities");
        options.weights = std::move(g.values());
        print_labels(vex::louvain(g, options));
    }

    vex::graph_file read_file() {
        bar_.begin("Reading");
        vex::read_options options = request_.reading;
        options.needs_weights = request_.task == graph_task::sssp || asks_for_weights(request_);
        options.progress = [&](std::uint64_t done, std::uint64_t total) { bar_.update(done, total); };
        vex::graph_file file = vex::detail::read_graph_share(request_.path, options, ranks_);
        file.is_undirected = file.is_undirected || request_.is_undirected;
        return file;
    }

    template <class... Values>
    [[noreturn]] void fail(vex::detail::format_of<Values...> cause, const Values&... values) const {
        vex::detail::place{vex::detail::file_label(request_.path)}.fail<Values...>(cause, values...);
    }

    /// An empty graph has no default source.
    std::optional<std::uint32_t> find_source() const {
        if (!request_.source) return file_.vertices > 0 ? std::optional(0U) : std::nullopt;
        const std::optional<std::uint32_t> source = file_.ids.find(*request_.source);
        if (!source)
            fail("the source '{}' is not a vertex; {}", *request_.source,
                 file_.vertices == 0 ? "there are none"
                                     : formatted("the ids run from '{}' to '{}'", file_.ids[0],
                                                 file_.ids[file_.vertices - 1]));
        return source;
    }

    void check_weights() const {
        if (request_.is_weighted && file_.weights.size() < file_.sources.size())
            fail("--weighted needs weights, but none were found. --weight picks an edge list's column");
        const bool must_be_finite = request_.task != graph_task::sssp;
        for (std::size_t edge = 0; edge < file_.weights.size(); ++edge) {
            const double weight = file_.weights[edge];
            if (weight < 0 || std::isnan(weight) || (must_be_finite && std::isinf(weight)))
                fail("the edge from {} to {} has the weight {}, but weights must be {}0 or more",
                     file_.ids[file_.sources[edge]], file_.ids[file_.targets[edge]], weight,
                     must_be_finite ? "finite, and " : "");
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

    /// Then the bar moves on to `next_step`.
    template <class Edge, class... Weights>
    vex::graph<Edge> build(const char* next_step, vex::graph_options options, Weights&... weights) {
        bar_.begin("Building the graph");
        options.undirected = file_.is_undirected;
        vex::graph<Edge> g(file_.vertices, upload(file_.sources), upload(file_.targets), upload(weights)...,
                           options);
        bar_.begin(next_step);
        return g;
    }

    vex::graph<> simple_graph(const char* next_step) { return build<void>(next_step, {.simple = true}); }
    vex::graph<> graph_with_loops(const char* next_step) {
        return build<void>(next_step, {.distinct = true});
    }

    /// With its loops and repeats. If the file has no weights, each edge weighs 1.
    vex::graph<double> weighted_graph(const char* next_step) {
        check_weights();
        file_.weights.resize(file_.sources.size(), 1);
        return build<double>(next_step, {}, file_.weights);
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

    /// Predecessors, if there are any, make a third field.
    template <class T, class Shown>
    void print_vertices(const vex::vector<T>& results, const Shown& shown,
                        const vex::vector<vex::vertex_id>& predecessors = {}) {
        const std::vector<T> values = download(results);
        const std::vector<vex::vertex_id> before = download(predecessors);
        bar_.erase();
        if (ranks_.rank() > 0) return;
        print_lines(values.size(), [&](std::string& text, std::size_t vertex) {
            text.append(as_field(file_.ids[vertex])) += ' ';
            append_value(text, shown(values[vertex]));
            if (!before.empty()) (text += ' ').append(as_field(file_.ids[before[vertex]]));
        });
    }

    void print_reals(const vex::vector<double>& reals) { print_vertices(reals, std::identity()); }

    void print_labels(const vex::vector<std::uint32_t>& labels) {
        print_vertices(labels, [&](std::uint32_t label) { return as_field(file_.ids[label]); });
    }

    const graph_request& request_;
    const vex::Context& context_;
    vex::detail::rank_group& ranks_;
    progress_bar bar_;
    vex::graph_file file_; ///< this rank's share
};

} // namespace

void refuse_unused_options(const graph_request& request) {
    using enum graph_task;
    const auto only_for = [&](std::initializer_list<graph_task> tasks, bool is_given, const char* rule) {
        if (is_given && std::ranges::count(tasks, request.task) == 0) throw usage_error(rule);
    };
    only_for({bfs, sssp}, request.source.has_value(), "--source is only for bfs and sssp");
    only_for({bfs, sssp}, request.wants_predecessors, "--predecessors is only for bfs and sssp");
    only_for({pagerank, cdlp}, request.iterations.has_value(), "--iterations is only for pagerank and cdlp");
    only_for({sssp, pagerank, louvain}, asks_for_weights(request),
             "--weighted and --weight are only for sssp, pagerank and louvain; other tasks take only "
             "--weight none");
    only_for({pagerank}, request.damping || request.tolerance || request.personalisation,
             "--damping, --tolerance and --personalise are only for pagerank");
    only_for({betweenness}, request.samples || request.seed, "--samples and --seed are only for betweenness");
    only_for({louvain}, request.resolution.has_value(), "--resolution is only for louvain");
    if (request.samples == 0U) throw usage_error("--samples must be above 0");
    if (request.seed && !request.samples) throw usage_error("--seed is only for use with --samples");
    if (request.is_weighted && request.reading.weight == "none")
        throw usage_error("--weighted and --weight none contradict each other");
}

void run_graph_task(const graph_request& request, const vex::Context& context) {
    graph_job(request, context).run();
}

} // namespace command
