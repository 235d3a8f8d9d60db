// The grammar of the command. Only this file sees CLI11, which is slow to compile.
#include "command_line.hpp"

#include "cache.hpp"
#include "devices.hpp"
#include "files/words.hpp"
#include "graph_command.hpp"
#include "launch.hpp"
#include "output.hpp"
#include "sql_command.hpp"
#include "wordcount.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace command {
namespace {

using launcher = std::function<void(const std::function<void(const vex::Context&)>&)>;

template <class Value>
using choices = std::vector<std::pair<std::string, Value>>;

/// An option that takes one of some words, in any letter case, and with _ for -.
template <class Value, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target, const choices<Value>& known,
                        const std::string& help) {
    std::vector<std::string> words;
    words.reserve(known.size());
    for (const auto& [word, value] : known)
        words.push_back(word);

    const auto choose = [&target, known](const std::string& given) {
        for (const auto& [word, value] : known)
            if (word == given) target = value;
    };
    return app.add_option_function<std::string>(name, choose, help)
        ->transform(CLI::IsMember(words, [](std::string word) {
                        std::ranges::replace(word, '_', '-');
                        return vex::detail::lower_case(word);
                    }).description(""));
}

/// An option that takes a decimal number. CLI11 would read 010 as octal.
void add_count(CLI::App& app, const std::string& name, std::optional<std::size_t>& target,
               const std::string& help) {
    const auto parse = [&target, name](const std::string& given) {
        target = vex::detail::number_in<std::size_t>(given);
        if (!target) throw CLI::ValidationError(name, "'" + given + "' is not a whole number of 0 or more");
    };
    app.add_option_function<std::string>(name, parse, help)->type_name("N");
}

/// An option that takes a real from 0 to `most`.
void add_real(CLI::App& app, const std::string& name, std::optional<double>& target, double most,
              const std::string& help) {
    const auto parse = [&target, name, most](const std::string& given) {
        target = vex::detail::number_in<double>(given);
        const bool is_within = target && *target >= 0 && *target <= most;
        if (!is_within)
            throw CLI::ValidationError(
                name, vex::detail::formatted("'{}' is not a number from 0 to {}", given, most));
    };
    app.add_option_function<std::string>(name, parse, help)->type_name("X");
}

/// CLI11's own complaints about a size name C++ types.
std::string bytes_in(const std::string& size) try {
    std::string bytes = size;
    CLI::AsSizeValue(false)(bytes);
    return bytes;
} catch (const CLI::ValidationError&) {
    throw CLI::ValidationError("'" + size + "' is not a size; give a whole number, as in 1536M or 2G");
}

void add_memory_option(CLI::App& app, std::optional<std::size_t>& target, const std::string& help) {
    app.add_option("--memory", target, help)
        ->transform(bytes_in)
        ->check(CLI::Range(std::size_t{0}, std::size_t{1} << 60).description("")) // -1 would wrap around
        ->type_name("SIZE");
}

void add_device_options(CLI::App& app, device_request& devices) {
    add_choice<std::string>(app, "--backend", devices.backend,
                            {{"opencl", "opencl"}, {"cuda", "cuda"}, {"cpu", "cpu"}},
                            "opencl, cuda or cpu; by default, that of the device")
        ->type_name("NAME");
    app.add_option("--device", devices.devices,
                   "An index from `vexil devices`, part of a name, a list such as 0,1,\n"
                   "or all; by default, the best single device")
        ->type_name("WHICH");
}

void add_cache_command(CLI::App& app) {
    CLI::App& cache = *app.add_subcommand("cache", "Show or empty the cache of compiled kernels");
    cache.require_subcommand(1);
    cache.add_subcommand("info", "Show where the cache is and how much it holds")->callback(print_cache_info);
    cache.add_subcommand("clear", "Remove the cached kernels")->callback(clear_cache);
}

void add_reading_options(CLI::App& app, vex::read_options& reading) {
    using enum vex::graph_format;
    add_choice<vex::graph_format>(app, "--format", reading.format,
                                  {{"edge-list", edge_list},
                                   {"adjacency-list", adjacency_list},
                                   {"graphalytics", graphalytics},
                                   {"matrix-market", matrix_market},
                                   {"mtx", matrix_market},
                                   {"metis", metis},
                                   {"dimacs", dimacs}},
                                  "edge-list, adjacency-list, graphalytics, matrix-market (mtx), metis\n"
                                  "or dimacs; by default, the file's name tells")
        ->type_name("NAME");
    add_choice<bool>(app, "--header", reading.header, {{"yes", true}, {"no", false}},
                     "Whether an edge list's first row names its columns")
        ->type_name("yes|no");
    add_choice<bool>(app, "--comments", reading.comments, {{"yes", true}, {"no", false}},
                     "Whether an edge list's lines that begin with # or % are comments")
        ->type_name("yes|no");
    app.add_option("--from", reading.from, "An edge list's sources: a column's name or number")
        ->type_name("COLUMN");
    app.add_option("--to", reading.to, "Its targets")->type_name("COLUMN");
    app.add_option("--weight", reading.weight, "Its weights, for sssp, pagerank and louvain; or none")
        ->type_name("COLUMN");
    app.add_flag("--names", reading.names, "Take ids as text, even those that look like integers");
}

void add_task_options(CLI::App& graph, graph_request& request) {
    graph.add_option("--source", request.source, "Where bfs and sssp start; by default, at the lowest id")
        ->type_name("ID");
    graph.add_flag("--predecessors", request.wants_predecessors,
                   "Let bfs and sssp add the id before each on its path");
    graph.add_flag("--undirected", request.is_undirected, "Let each edge stand for both directions");
    graph.add_flag("--weighted", request.is_weighted,
                   "Let pagerank or louvain use the file's weights, as --weight does");
    add_count(graph, "--iterations", request.iterations, "For pagerank (by default 20) and cdlp (10)");
    add_real(graph, "--damping", request.damping, 1, "For pagerank; by default 0.85");
    add_real(graph, "--tolerance", request.tolerance, 1,
             "Stop pagerank once the ranks change by no more in all");
    graph
        .add_option("--personalise", request.personalisation,
                    "Lines 'ID [WEIGHT]': the vertices to which pagerank jumps")
        ->type_name("FILE");
    add_count(graph, "--samples", request.samples, "Estimate betweenness from so many random sources");
    add_count(graph, "--seed", request.seed, "For those samples; by default 0");
    add_real(graph, "--resolution", request.resolution, 1e9,
             "For louvain; by default 1. More gives smaller communities");
}

void add_graph_command(CLI::App& app, graph_request& request, const launcher& start) {
    using enum graph_task;
    CLI::App& graph = *app.add_subcommand("graph", "Describe a graph file, or run an algorithm on it");
    add_choice<graph_task>(graph, "TASK", request.task,
                           {{"info", info},
                            {"bfs", bfs},
                            {"sssp", sssp},
                            {"pagerank", pagerank},
                            {"wcc", wcc},
                            {"scc", scc},
                            {"kcore", kcore},
                            {"betweenness", betweenness},
                            {"cdlp", cdlp},
                            {"louvain", louvain},
                            {"lcc", lcc},
                            {"triangles", triangles}},
                           "info         counts of vertices, edges and components\n"
                           "bfs          hops from the source\n"
                           "sssp         lengths of the shortest paths from the source\n"
                           "pagerank     PageRank\n"
                           "wcc          weakly connected components\n"
                           "scc          strongly connected components\n"
                           "kcore        core numbers\n"
                           "betweenness  betweenness centrality\n"
                           "cdlp         communities, by label propagation\n"
                           "louvain      communities, by Louvain's method\n"
                           "lcc          local clustering coefficients\n"
                           "triangles    the number of triangles")
        ->type_name("")
        ->required();
    graph
        .add_option("FILE", request.path, "The graph, which may be compressed with gzip; - is standard input")
        ->type_name("")
        ->required();

    add_task_options(graph, request);
    add_reading_options(graph, request.reading);

    graph.footer(
        "All but info and triangles print a line 'ID VALUE' for each vertex, in ascending order of id.\n"
        "--backend and --device choose where the work runs; see vexil --help.");
    graph.callback([&] {
        refuse_unused_options(request);
        start(std::bind_front(run_graph_task, request));
    });
}

void add_wordcount_command(CLI::App& app, wordcount_request& request, const launcher& start) {
    using enum word_rule;
    CLI::App& count = *app.add_subcommand("wordcount", "Count the words of text files");
    count
        .add_option("FILE", request.paths,
                    "UTF-8 text, which may be compressed with gzip; - is standard input")
        ->type_name("")
        ->required();
    add_choice<word_rule>(count, "--words", request.rule,
                          {{"letters", letters}, {"ascii", ascii}, {"whitespace", whitespace}},
                          "letters     runs of Unicode letters, lower-cased (the default)\n"
                          "ascii       runs of ASCII letters, lower-cased\n"
                          "whitespace  all that lies between ASCII white space")
        ->type_name("RULE");
    add_count(count, "--top", request.top, "Print only so many words");
    add_memory_option(count, request.memory,
                      "The budget, such as 64M; by default 1G. The rest goes to $TMPDIR");

    count.footer(
        "Prints a line 'COUNT<tab>WORD' for each word: the commonest first, and ties in byte order.\n"
        "--backend and --device choose where the work runs; see vexil --help.");
    count.callback([&] { start(std::bind_front(count_words, request)); });
}

#ifdef VEXIL_HAS_SQL
void add_sql_command(CLI::App& app, const device_request& devices) {
    const auto request = std::make_shared<sql_request>();
    CLI::App& sql = *app.add_subcommand("sql", "Query a SQLite database");
    sql.add_option("DB", request->path, "The database, which is only read")->type_name("")->required();
    sql.add_option("QUERY", request->statements,
                   "Statements; without them, they are read from standard input")
        ->type_name("");
    sql.add_flag("--csv", request->as_csv, "Print CSV");
    sql.add_flag("--header", request->has_header, "Print the columns' names first");
    sql.add_flag("--explain", request->explains, "Say on standard error where each query ran, and why");
    sql.add_flag("--timer", request->times, "Say on standard error how long each query took");
    sql.add_flag("--device-only", request->device_only, "Fail where SQLite would have to run the query");
    add_memory_option(sql, request->memory,
                      "The budget for columns and joins on each device, such as 2G; by default, half");

    sql.footer("Prints rows as the sqlite3 shell does.\n"
               "--backend and --device choose where the work runs; see vexil --help.");
    sql.callback([request, &devices] { run_sql(*request, devices); });
}
#endif

} // namespace

void run(int argc, const char* const* argv) {
    CLI::App app("Runs Vexil's algorithms on files, on a GPU or a CPU.", "vexil");
    app.set_version_flag("--version", "vexil " VEXIL_VERSION);
    app.fallthrough(); // so that the options here may follow a subcommand
    app.require_subcommand(0, 1);

    device_request devices;
    graph_request graph;
    wordcount_request wordcount;
    std::string output;
    const launcher start = [&](const std::function<void(const vex::Context&)>& task) {
        launch(argv, devices, [&](const vex::Context& context) {
            print_to(output == "-" ? "" : output, [&] { task(context); });
        });
    };
    add_device_options(app, devices);
    app.add_subcommand("devices", "List the devices; a star marks those that would be used")->callback([&] {
        print_devices(devices);
    });
    add_cache_command(app);
    add_graph_command(app, graph, start);
    add_wordcount_command(app, wordcount, start);
    for (const char* name : {"graph", "wordcount"})
        app.get_subcommand(name)
            ->add_option(
                "--output", output,
                "Where the results go; the file is replaced whole or not at all.\n- is standard output")
            ->type_name("FILE");
#ifdef VEXIL_HAS_SQL
    add_sql_command(app, devices);
#endif

    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) throw CLI::RequiredError("A subcommand");
    } catch (const CLI::Success& request) {
        std::ostringstream answer;
        app.exit(request, answer);
        print(answer.str());
    } catch (const CLI::ParseError& mistake) {
        const std::vector<CLI::App*> chosen = app.get_subcommands();
        const std::string subcommand = chosen.empty() ? "" : chosen.front()->get_name() + " ";
        throw usage_error(mistake.what() + ("\nSee vexil " + subcommand + "--help."));
    }
}

} // namespace command
