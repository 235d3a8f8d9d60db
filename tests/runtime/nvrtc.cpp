// Compiles the CUDA dialect, mostly for sm_90, behind the mock driver, so it needs no GPU. Nothing runs:
// these cases show that the kernels build and fit, not that they are right.
#include "drivers/cuda/nvrtc.hpp"
#include "generate/kernel_files.hpp"
#include "support/builtin_samples.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/mock_driver.hpp"
#include "support/process.hpp"
#include "support/use_arrays.hpp"
#include "support/use_compact.hpp"
#include "support/use_exact.hpp"
#include "support/use_fft.hpp"
#include "support/use_graph.hpp"
#include "support/use_group.hpp"
#include "support/use_lambdas.hpp"
#include "support/use_loops.hpp"
#include "support/use_mapreduce.hpp"
#include "support/use_matmul.hpp"
#include "support/use_multi.hpp"
#include "support/use_segments.hpp"
#include "support/use_sort.hpp"
#include "support/use_sparse.hpp"
#include "support/use_types.hpp"
#include "support/use_views.hpp"

#include <vexcl/detail/textures.hpp>
#include <vexil/vexil.hpp>

#ifdef VEXIL_TEST_SQL
#include "sql/step_queries.hpp"
#endif

#include <cuda.h>
#include <sys/resource.h>

#include <iostream>
#include <stdexcept>
#include <tuple>

using namespace test;

namespace {

constexpr std::size_t size = 1 << 26;

/// A mock H100 whose compiler is NVRTC.
class nvrtc_machine {
public:
    nvrtc_machine() {
        machine.compile = [this](const std::string& text, const std::string& options) {
            auto [binary, log, signatures] = vex::detail::cuda::compile(
                text, options + " --ptxas-options=-v " + extra_options, machine.traits);
            texts += text;
            reports += log;
            return binary;
        };
    }

    /// For the cases that ask only whether kernels build. Optimising them takes most of NVRTC's time.
    void skip_optimisation() {
        if (CUDA_VERSION >= 13'000) extra_options = "--Ofast-compile=max";
    }

    /// The largest N among ptxas' remarks "N `what`".
    std::size_t most(const std::string& what) const {
        std::size_t largest = 0;
        for (auto at = reports.find(' ' + what); at != std::string::npos;
             at = reports.find(' ' + what, at + 1))
            largest = std::max(largest, std::stoul(reports.substr(reports.rfind(' ', at - 1), 12)));
        return largest;
    }

    scoped_variable no_disk_cache{"VEXIL_CACHE_SIZE_MB", "0"};
    mock_machine machine;
    std::string extra_options;
    std::string texts;
    std::string reports;
};

/// Calls `after` with the name of each primitive, once it has been used.
template <class T, class Op>
void use_every_primitive(
    const queue_list& queues, Op op, const std::function<void(const char*)>& after = [](const char*) {}) {
    const vex::vector<int> keys(queues, size);
    const vex::vector<T> values(queues, size);
    vex::vector<int> run_keys;
    vex::vector<T> output(queues, size);

    output = op.device(values, values);
    after("assignment");
    vex::Reductor<T, Op>{queues}(values);
    after("Reductor");
    vex::inclusive_scan(values, output, op);
    after("inclusive_scan");
    vex::exclusive_scan(values, output, T{}, op);
    after("exclusive_scan");
    vex::inclusive_scan_by_key(keys, values, output, same_key, op);
    after("inclusive_scan_by_key");
    vex::exclusive_scan_by_key(keys, values, output, same_key, op, T{});
    after("exclusive_scan_by_key");
    vex::reduce_by_key(keys, values, run_keys, output, same_key, op);
    after("reduce_by_key");
}

/// The tiles that give a thread the most items, and so the longest unrolled code.
void compile_largest_shapes(int compute_capability) {
    constexpr rlimit memory{.rlim_cur = rlim_t{2} << 30, .rlim_max = rlim_t{2} << 30};
    if (setrlimit(RLIMIT_DATA, &memory) != 0) throw std::runtime_error("the memory cannot be capped");

    nvrtc_machine compiler;
    compiler.machine.traits.compute_capability = compute_capability;
    compiler.machine.read_byte = [] { return 1; };
    const queue_list queues{make_queue(compiler.machine)};
    vex::vector<float> reals(queues, size);
    VEX_FUNCTION(bool, is_less, (float, a)(float, b), return a < b;);
    vex::sort(reals, is_less);
    vex::sort(reals);
    vex::inclusive_scan(reals, reals);
    std::cout << compiler.reports;
}

const helper compile_for_turing{"compile_for_turing", [] { compile_largest_shapes(75); }};
const helper compile_for_hopper{"compile_for_hopper", [] { compile_largest_shapes(90); }};
const helper compile_for_blackwell{"compile_for_blackwell", [] { compile_largest_shapes(120); }};

} // namespace

BOOST_FIXTURE_TEST_SUITE(nvrtc, nvrtc_machine)

BOOST_AUTO_TEST_CASE(every_kernel_file_and_every_schedule_compiles) {
    skip_optimisation();
    const vex::command_queue queue = make_queue(machine);
    for (const plan& each : small_shapes(queue.device())) {
        // Only tests take the portable files through CUDA, so one schedule of those is enough.
        if (each.choices.portable && each.choices.forced_schedule != vex::detail::schedule::look_back)
            continue;
        BOOST_TEST_INFO_SCOPE(each.name);
        const queue_list queues = each.applied_to({duplicate_queue(queue), duplicate_queue(queue)});
        use_every_primitive<affine>(queues, compose{});

        vex::vector<float> reals(queues, size);
        vex::inclusive_scan(reals, reals);
        vex::Reductor<float>{queues}(reals);

        use_compact(queues);
        if (!each.choices.portable) use_fft(queues.front());
        use_group(queues);
        use_segments(queues);
        use_sparse(queues, machine);
        use_loops({queues.front()});
        use_graph(queues.front(), machine);
        if (each.choices.forced_schedule != vex::detail::schedule::two_pass) {
            use_arrays({{queues.front()}, vex::extents[18][132]});
            if (!each.choices.portable) use_graph_analyses(queues.front(), machine);
        }
        machine.read_byte = [] { return 1; };
        use_sort(queues);
        machine.reads_noise = true;
        use_wide_sort(queues);
        machine.reads_noise = false;
        machine.read_byte = [] { return 0; };
    }

    use_mapreduce(queue);
    use_arrays({{queue}, vex::extents[1024][1024]});
    use_known_segments({duplicate_queue(queue), duplicate_queue(queue)});
    use_exact({queue});
    use_exact({queue, duplicate_queue(queue)});
    use_lambdas({queue});
    use_matmul({queue});
    use_multi({queue});
    use_types({queue});
    use_views({queue});

    for (const auto& file : vex::detail::kernel_files()) {
        const std::string path(file.path);
        if (path.starts_with("dialect/opencl") || path.starts_with("dialect/cpu") ||
            path.starts_with("strings/sql_"))
            continue;
        BOOST_TEST(texts.find('"' + path + "\"\n") != std::string::npos, path << " was never compiled");
    }
}

#ifdef VEXIL_TEST_SQL
BOOST_AUTO_TEST_CASE(the_expressions_of_sql_compile) {
    skip_optimisation();
    const reference_database sqlite(
        "CREATE TABLE t(i, x, s); INSERT INTO t VALUES (1, 0.5, 'a'), (9, NULL, 'b')");
    vex::sql::database ours({make_queue(machine)}, sqlite.handle(), {.device_only = true});
    ours.query("SELECT count(x), sum(i / 2 + i % 3), max(CASE WHEN i > x THEN x * 2 END), "
               "avg(coalesce(CAST(x AS INT), i)) FROM t WHERE s LIKE 'a%' OR s < 'b' OR NOT i IN (1, 2) OR i "
               "IN (3, 5, 7, 11, 13, 17, 19, 23, 29, 31)");
    BOOST_TEST(mentions(texts, {"strings/sql_in.cl", "strings/sql_like.cl", "strings/sql_search.cl"}));
}

// Counts read as 1, so that no step is left out for want of rows. Only the offsets of a join's pairs must be
// zeros, to pass their check.
BOOST_AUTO_TEST_CASE(the_steps_of_sql_compile) {
    skip_optimisation();
    machine.reads_counts = true;
    machine.read_byte = [&] {
        const auto has = [&](const char* code) { return texts.find(code) != std::string::npos; };
        return has("max(offset, begin)") && !has("pair - offset") ? 0 : 1;
    };
    const reference_database sqlite(step_tables());
    vex::sql::database ours({make_queue(machine)}, sqlite.handle(), {.device_only = true});
    for (const std::string query : step_queries)
        ours.query("SELECT count(a) FROM (" + query + ")");
    BOOST_TEST(mentions(texts, {"strings/sql_dates.cl", "strings/sql_text.cl", "atomic_xchg(entries"}));
}
#endif

using common_types = boost::mpl::list<std::uint32_t, float, std::uint64_t, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(tuned_shapes_spill_no_registers, T, common_types) {
    use_every_primitive<T>({make_queue(machine)}, vex::plus<T>(), [&](const char* primitive) {
        BOOST_TEST_INFO_SCOPE(primitive);
        BOOST_TEST(mentions(reports, {"bytes spill stores"}));
        BOOST_TEST(most("bytes spill stores") == 0U, reports);
        reports.clear();
    });
}

// A sort is fast only if two blocks share a compute unit.
BOOST_AUTO_TEST_CASE(tuned_sorts_fit_half_the_registers) {
    machine.read_byte = [] { return 1; };
    const queue_list queues{make_queue(machine)};
    vex::vector<float> reals(queues, size);
    vex::vector<std::uint32_t> words(queues, size);
    vex::vector<std::uint64_t> longs(queues, size);
    vex::sort(reals);
    vex::sort(longs);
    vex::sort_by_key(words, reals);
    vex::sort_by_key(reals, words);
    vex::sort_by_key(longs, words);
    vex::sort(words, by_remainder{});

    BOOST_TEST(most("registers") == 128U);
    BOOST_TEST(most("bytes spill stores") == 0U);
}

BOOST_AUTO_TEST_CASE(the_largest_shapes_compile_in_bounded_memory_for_old_and_new_gpus) {
    for (const auto& [task, target] :
         {std::pair(&compile_for_turing, "sm_75"), std::pair(&compile_for_hopper, "sm_90"),
          std::pair(&compile_for_blackwell, "sm_120")}) {
        const process_result result = run(*task);
        BOOST_TEST(result.status == 0, result.output);
        BOOST_TEST(
            mentions(result.output, {target, "sort_tiles", "merge_tiles", "radix_tiles", "scan_tiles"}));
    }
}

BOOST_AUTO_TEST_CASE(large_structs_fit_little_shared_memory) {
    machine.traits.shared_bytes = 16 << 10;
    const queue_list queues{make_queue(machine)};
    vex::vector<bulky> items(queues, size / 64);
    vex::vector<int> keys(queues, items.size());
    vex::inclusive_scan(items, items, merge_bulky{});
    vex::reduce_by_key(keys, items, keys, items, same_key, merge_bulky{});

    BOOST_TEST(most("bytes smem") > 0U);
    BOOST_TEST(most("bytes smem") <= machine.traits.shared_bytes);
}

BOOST_AUTO_TEST_CASE(every_kind_of_operand_compiles) {
    VEX_FUNCTION(padded, widen, (const int*, table)(std::uint8_t, at),
                 padded item = {at, (ulong)table[at], 0};
                 return item;);
    VEX_FUNCTION_S(double, scaled, (int, a), "return a * M_1_PI * M_SQRT1_2_F * SCHAR_MAX;");
    const vex::command_queue queue = make_queue(machine);
    vex::vector<std::uint8_t> bytes({queue}, size);
    vex::vector<int> ints({queue}, size);
    vex::vector<double> reals({queue}, size);
    vex::vector<padded> structs({queue}, size);

    vex::tie(bytes, reals) = std::tie(if_else(ints > 0, bytes, 1), vex::constants::pi() * scaled(ints++));
    vex::permutation(ints)(reals) = vex::permutation(vex::element_index() / 2)(bytes);
    vex::inclusive_scan(widen(vex::raw_pointer(ints), bytes), structs, merge_padded{});
    vex::inclusive_scan(bytes, bytes, vex::maximum<std::uint8_t>());
    vex::reduce_by_key(std::tie(bytes, structs), reals, std::tie(bytes, structs), reals);
    BOOST_TEST(vex::backend::get_statistics(queue).compiles >= 5U);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(real_builtins_compile, T, real_types) {
    skip_optimisation();
    sample_real_builtins<T>(make_queue(machine));
    BOOST_TEST(mentions(reports, {"sm_90"}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(integer_builtins_compile, T, integer_types) {
    skip_optimisation();
    sample_integer_builtins<T>(make_queue(machine));
    BOOST_TEST(mentions(reports, {"sm_90"}));
}

BOOST_AUTO_TEST_CASE(a_build_error_explains_itself) {
    VEX_FUNCTION_S(int, misspelt, (int, a), "return a +* ;");
    vex::vector<int> x({make_queue(machine)}, size);
    BOOST_TEST(throws<vex::backend::build_error>([&] { x = misspelt(x); },
                                                 {"Mock H100", "misspelt", "expected", "return a +* ;"}));

    VEX_FUNCTION(int, caller, (int, a), return misspelt(a););
    BOOST_TEST(throws<vex::backend::build_error>([&] { x = caller(x); }, {"nvrtc.cpp:", "VEX_FUNCTION_D"}));
}

BOOST_AUTO_TEST_CASE(a_function_of_a_texture_compiles) {
    VEX_FUNCTION(float, texel, (vex::cuda_tex_object, from)(int, i), return tex1Dfetch<float>(from, i););
    vex::vector<float> x({make_queue(machine)}, size);
    x = texel(vex::wrap(1), vex::element_index());
    BOOST_TEST(mentions(reports, {"for_each_tiles"}));
}

BOOST_AUTO_TEST_CASE(the_parameters_of_each_kernel_are_counted) {
    vex::detail::device_traits device;
    device.compute_capability = 90;
    const std::string text = R"(extern "C" __global__ void none() {}
                                extern "C" __global__ void two(int* to, int value) { *to = value; })";
    BOOST_TEST(mentions(vex::detail::cuda::compile(text, "", device).signatures, {"none 0\n", "two 2\n"}));
}

BOOST_AUTO_TEST_SUITE_END()
