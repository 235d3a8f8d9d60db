// Usage: sql_benchmark DATABASE ROWS FOLDER [PEER_COMMAND]
// Times the queries in FOLDER on the best device of each backend, beside SQLite, checks them, and prints
// Markdown. It makes the database, with so many lines of orders, unless that exists. The peer's command gets
// the database and the queries' files, and prints a line for each: its seconds, and the numbers of its
// result.
#include "order_data.hpp"

#include <vexil/sql.hpp>
#include <vexil/vexil.hpp>

#include <sqlite3.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <sstream>

namespace {

using vex::detail::formatted;
using numbers = std::vector<double>;

/// Tables, and the columns of each that a query reads.
using column_lists = std::map<std::string, std::vector<std::string>>;

struct workload {
    const char* number;
    column_lists columns;
};

const std::vector<workload> workloads{
    {"6", {{"lineitem", {"l_quantity", "l_extendedprice", "l_discount", "l_shipdate"}}}},
    {"1",
     {{"lineitem",
       {"l_quantity", "l_extendedprice", "l_discount", "l_tax", "l_returnflag", "l_linestatus",
        "l_shipdate"}}}},
    {"3",
     {{"lineitem", {"l_orderkey", "l_extendedprice", "l_discount", "l_shipdate"}},
      {"orders", {"o_orderkey", "o_custkey", "o_orderdate", "o_shippriority"}},
      {"customer", {"c_custkey", "c_mktsegment"}}}}};

// SQLite reads a mapped file fastest, and all three readers get one.
constexpr const char* map_the_file = "PRAGMA mmap_size = 100000000000";

struct timed_answer {
    double seconds = 0;
    numbers answer{};
};

template <class Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double median_seconds_of(const Work& work) {
    std::vector<double> times(15);
    std::ranges::generate(times, [&] { return seconds_of(work); });
    std::ranges::sort(times);
    return times[times.size() / 2];
}

numbers numbers_in(const std::vector<vex::sql::row>& rows) {
    numbers all;
    for (const vex::sql::row& items : rows) {
        for (const vex::sql::value& item : items) {
            if (const auto* integer = std::get_if<std::int64_t>(&item))
                all.push_back(static_cast<double>(*integer));
            if (const auto* real = std::get_if<double>(&item)) all.push_back(*real);
        }
    }
    return all;
}

void require_alike(const numbers& actual, const numbers& expected, const std::string& whose) {
    const auto is_close = [](double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); };
    if (!std::ranges::equal(actual, expected, is_close))
        throw std::runtime_error(whose + " has another answer than SQLite");
}

timed_answer run_in_sqlite(const std::string& path, const std::string& query) {
    const orders::connection sqlite(path);
    for (const char* setting : {map_the_file, "PRAGMA temp_store = MEMORY", "PRAGMA cache_size = -4000000"})
        sqlite.rows(setting);
    timed_answer timed;
    timed.seconds = seconds_of([&] { timed.answer = numbers_in(sqlite.rows(query)); });
    return timed;
}

/// The seconds of a loop that fetches each value as its declared type, and keeps none.
double bare_scan(const std::string& path, const column_lists& columns) {
    sqlite3* handle = nullptr;
    sqlite3_open_v2(path.c_str(), &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    sqlite3_exec(handle, map_the_file, nullptr, nullptr, nullptr);
    const double seconds = seconds_of([&] {
        for (const auto& [table, names] : columns) {
            const std::string scan = formatted("SELECT {} FROM {}", vex::detail::join(names, ", "), table);
            sqlite3_stmt* rows = nullptr;
            sqlite3_prepare_v2(handle, scan.c_str(), -1, &rows, nullptr);
            std::string types(sqlite3_column_count(rows), ' ');
            for (int column = 0; column < std::ssize(types); ++column)
                types[column] = *sqlite3_column_decltype(rows, column);
            while (sqlite3_step(rows) == SQLITE_ROW) {
                for (int column = 0; column < std::ssize(types); ++column) {
                    if (types[column] == 'I') sqlite3_column_int64(rows, column);
                    if (types[column] == 'R') sqlite3_column_double(rows, column);
                    if (types[column] == 'T') sqlite3_column_text(rows, column);
                }
            }
            if (sqlite3_finalize(rows) != SQLITE_OK) throw std::runtime_error(sqlite3_errmsg(handle));
        }
    });
    sqlite3_close(handle);
    return seconds;
}

std::vector<timed_answer> run_peer(const std::string& command) {
    // NOLINTNEXTLINE(bugprone-command-processor): the user gives a shell's command
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(popen(command.c_str(), "r"), pclose);
    std::vector<timed_answer> all;
    for (char line[4096]; pipe && std::fgets(line, sizeof line, pipe.get()) != nullptr;) {
        std::istringstream fields(line);
        fields >> all.emplace_back().seconds;
        all.back().answer = numbers(std::istream_iterator<double>(fields), {});
    }
    if (all.size() != workloads.size()) throw std::runtime_error("the peer failed: " + command);
    return all;
}

/// In bytes a second, read and written.
double copy_bandwidth(const vex::Context& device) {
    vex::vector<double> from(device, std::size_t{1} << 26);
    vex::vector<double> to(device, from.size());
    from = 1;
    return 16.0 * static_cast<double>(from.size()) / median_seconds_of([&] {
               to = from;
               device.finish();
           });
}

/// A GPU of each backend; or, if there is none, one other device.
std::vector<std::pair<std::string, vex::Context>> devices_to_measure() {
    const std::vector<std::pair<const char*, const vex::backend::driver*>> drivers{
#ifdef VEXCL_BACKEND_CUDA
        {"CUDA", &vex::backend::cuda()},
#endif
#ifdef VEXCL_BACKEND_OPENCL
        {"OpenCL", &vex::backend::opencl()},
#endif
    };
    std::vector<std::pair<std::string, vex::Context>> found;
    std::string complaint;
    for (const vex::Filter::Flag kind : {vex::Filter::GPU, vex::Filter::Any}) {
        for (const auto& [name, driver] : drivers) {
            try {
                const vex::Context device(*driver, vex::Filter::Env && kind && vex::Filter::Count(1));
                if (!device.empty())
                    found.emplace_back(formatted("{}, {}", device.device(0).name(), name), device);
            } catch (const vex::backend::error& missing) {
                complaint = missing.what();
            }
        }
        if (!found.empty()) return found;
    }
    throw std::runtime_error("there is no device. " + complaint);
}

/// A database with one query's columns on one device.
struct loaded_database {
    loaded_database(const vex::Context& device, const std::string& path, const column_lists& columns)
        : database({vex::command_queue(device.context(0))}, path) {
        database.query(map_the_file);
        for (const auto& table : columns)
            seconds += seconds_of([&] { database.load_table(table.first, table.second); });
    }

    vex::sql::database database;
    double seconds = 0;
};

std::string read_query(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// It takes its name only when it is whole, since later runs reuse it.
void make_database(const std::string& path, std::int64_t lines) {
    const std::string partial = path + ".partial";
    std::filesystem::remove(partial);
    sqlite3* handle = nullptr;
    sqlite3_open_v2(partial.c_str(), &handle,
                    SQLITE_OPEN_CREATE | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    orders::fill(orders::connection(handle), lines);
    sqlite3_close(handle);
    std::filesystem::rename(partial, path);
}

/// With cores to spare, the runs that take one each go side by side.
template <class Work>
auto on_one_core(Work work) {
    constexpr unsigned enough_cores = 14;
    return std::async(std::thread::hardware_concurrency() >= enough_cores ? std::launch::async
                                                                          : std::launch::deferred,
                      std::move(work))
        .share();
}

void measure(const std::string& path, const std::string& folder, const std::string& peer_command) {
    const auto devices = devices_to_measure();
    std::vector<std::string> queries;
    std::string peer_arguments = formatted(" '{}'", path);
    for (const workload& each : workloads) {
        const std::string file = formatted("{}/query_{}.sql", folder, each.number);
        queries.push_back(read_query(file));
        peer_arguments += formatted(" '{}'", file);
    }

    std::vector<std::shared_future<timed_answer>> in_sqlite;
    std::vector<std::shared_future<double>> bare;
    std::vector<std::shared_future<std::shared_ptr<loaded_database>>> ours;
    for (std::size_t n = 0; n < workloads.size(); ++n) {
        in_sqlite.push_back(on_one_core([&, n] { return run_in_sqlite(path, queries[n]); }));
        bare.push_back(on_one_core([&, n] { return bare_scan(path, workloads[n].columns); }));
        for (const auto& device : devices)
            ours.push_back(on_one_core([&, n] {
                return std::make_shared<loaded_database>(device.second, path, workloads[n].columns);
            }));
    }
    for (std::size_t n = 0; n < ours.size(); ++n) {
        in_sqlite[n / devices.size()].wait();
        bare[n / devices.size()].wait();
        ours[n].wait();
    }
    const auto peer =
        peer_command.empty() ? std::vector<timed_answer>() : run_peer(peer_command + peer_arguments);

    std::puts("| Query | Device | Time, ms | Of copy bandwidth | SQLite, x | Peer, x | Load, s | Of a "
              "bare scan | Queries to repay it |\n"
              "|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for (std::size_t at = 0; at < ours.size(); ++at) {
        const std::size_t n = at / devices.size();
        const auto& [name, device] = devices[at % devices.size()];
        loaded_database& run = *ours[at].get();
        const timed_answer& reference = in_sqlite[n].get();
        const vex::sql::result rows = run.database.query(queries[n]);
        if (!rows.ran_on_device()) throw std::runtime_error(rows.explain());
        require_alike(numbers_in(rows.rows()), reference.answer, "Vexil");
        if (!peer.empty()) require_alike(peer[n].answer, reference.answer, "the peer");

        const double seconds = median_seconds_of([&] { run.database.query(queries[n]); });
        const double bandwidth = static_cast<double>(run.database.resident_bytes()) / seconds;
        std::printf("| %s | %s | %.3f | %.0f%% | %.0f | %.2f | %.2f | %.2f | %.0f |\n", workloads[n].number,
                    name.c_str(), 1e3 * seconds, 100 * bandwidth / copy_bandwidth(device),
                    reference.seconds / seconds, peer.empty() ? NAN : peer[n].seconds / seconds, run.seconds,
                    run.seconds / bare[n].get(), std::ceil(run.seconds / (reference.seconds - seconds)));
    }
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4 && argc != 5)
        throw std::runtime_error("usage: sql_benchmark DATABASE ROWS FOLDER [PEER_COMMAND]");
    if (!std::filesystem::exists(argv[1])) make_database(argv[1], std::stoll(argv[2]));
    measure(argv[1], argv[3], argc == 5 ? argv[4] : "");
} catch (const std::exception& failure) {
    std::cerr << "sql_benchmark: " << failure.what() << '\n';
    return 1;
}
