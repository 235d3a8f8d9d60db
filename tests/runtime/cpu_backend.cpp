// What is particular to the CPU backend. The other suites run on it too.
#include "support/checks.hpp"
#include "support/items.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <omp.h>
#include <pthread.h>

#include <climits>
#include <cmath>
#include <csignal>
#include <numeric>
#include <random>

using namespace test;

namespace {

namespace backend = vex::backend;

struct on_the_host {
    vex::Context host{backend::cpu(), vex::Filter::Count(1)};
    const vex::command_queue& queue = host.queue(0);
};

template <class T>
std::vector<T> reals_between(double low, double high, std::size_t size = 20'001) {
    std::mt19937_64 random(size);
    std::uniform_real_distribution<double> item(low, high);
    return tabulate(size, [&](std::size_t) { return static_cast<T>(item(random)); });
}

/// The function is within `ulps` of the exact one, and gives each item the same bits in a pack and alone.
template <class T>
verdict is_accurate(const vex::Context& host, const auto& function, long double (*exact)(long double),
                    double low, double high, double ulps) {
    const std::vector<T> inputs = reals_between<T>(low, high);
    const vex::vector<T> x(host, inputs);
    const std::vector<T> found = download(vex::vector<T>(function(x)));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const long double wanted = exact(inputs[i]);
        const long double unit = std::ldexp(1.0L * std::numeric_limits<T>::epsilon(), std::ilogb(wanted));
        if (std::abs(found[i] - wanted) > ulps * unit)
            return failure("at ", inputs[i], " it is off by ", std::abs(found[i] - wanted) / unit, " ulps");
    }

    constexpr std::size_t under_a_pack = 7;
    vex::vector<T> alone(host, 50 * under_a_pack);
    for (std::size_t begin = 0; begin < alone.size(); begin += under_a_pack)
        vex::subrange(alone, begin, begin + under_a_pack) =
            function(vex::subrange(x, begin, begin + under_a_pack));
    return holds(alone, std::vector<T>(found.begin(), found.begin() + 50 * under_a_pack));
}

VEX_FUNCTION(long, divisions, (long, a)(long, b),
             return a / b + a % b + (int)a / (int)b + (uint)a % (uint)b + (ulong)a / (ulong)b +
                    (uchar)a / (uchar)b + (ushort)a % (ushort)b;);

const std::string two_kernels = R"(
    kernel void places(global int* out) {
        const size_t at = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
        out[at] = at;
    }
    __kernel __attribute__((work_group_size_hint(4, 1, 1))) void waits(__global int* out, __local int* shared) {
        shared[get_local_id(0)] = 7;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] = shared[0];
    }
    #if 0
    kernel void absent() {}
    #endif)";

} // namespace

BOOST_FIXTURE_TEST_SUITE(cpu_backend, on_the_host)

BOOST_AUTO_TEST_CASE(without_a_compiler_the_context_says_what_to_install) {
    const auto open = [] { vex::Context(backend::cpu(), vex::Filter::Any); };
    const scoped_variable unnamed("VEXIL_CPU_COMPILER", std::nullopt);
    {
        const scoped_variable path("PATH", "/nonexistent");
        BOOST_TEST(throws<backend::error>(open, {"C++ compiler", "g++"}));
    }
    const scoped_variable named("VEXIL_CPU_COMPILER", "c++; echo no shell reads this");
    BOOST_TEST(throws<backend::error>(open, {"cannot start c++; echo", "VEXIL_CPU_COMPILER"}));
}

BOOST_AUTO_TEST_CASE(there_is_one_device_unless_more_are_asked_for) {
    const auto count = [](const std::optional<std::string>& asked) {
        const scoped_variable devices("VEXIL_CPU_DEVICES", asked);
        return vex::Context(backend::cpu(), vex::Filter::CPU).size();
    };
    BOOST_TEST(count(std::nullopt) == 1U);
    BOOST_TEST(count("3") == 3U);
    BOOST_TEST(throws([&] { count("1000"); }, {"at most 64"}));
}

BOOST_AUTO_TEST_CASE(kernels_build_without_a_home_a_cache_or_news_of_children) {
    const scoped_variable home("HOME", std::nullopt);
    const scoped_variable cache("VEXIL_CACHE_DIR", "/proc/read-only");
    const scoped_variable temporary("TMPDIR", "/proc/read-only");
    const auto handler = std::signal(SIGCHLD, SIG_IGN);
    const vex::vector<int> x(host, {1, 2});
    BOOST_TEST(holds(vex::vector<int>(x * x - x), {0, 2}));
    BOOST_TEST(throws<backend::build_error>([&] { backend::build_sources(queue, "int a = ;"); }, {"line 1"}));
    std::signal(SIGCHLD, handler);
}

BOOST_AUTO_TEST_CASE(a_bad_division_gives_some_number_and_spares_the_others) {
    const vex::vector<long> a(host, {7, LONG_MIN, INT_MIN, 7, -9});
    const vex::vector<long> b(host, {0, -1, -1, 2, -1});
    const vex::vector<long> sums = divisions(a, b);
    BOOST_TEST(sums[3] == 3 + 1 + 3 + 1 + 3 + 3 + 1);

    const vex::vector<long> quotients = a / b;
    BOOST_TEST(holds(vex::vector<long>(vex::subrange(quotients, 2, 5)), {-long{INT_MIN}, 3, 9}));
    BOOST_TEST(vex::vector<long>(a % b)[4] == 0);
    BOOST_TEST(vex::vector<long>(a / if_else(a > 0, std::integral_constant<long, 0>(), b))[4] == 9);
}

BOOST_AUTO_TEST_CASE(a_shift_takes_the_low_bits_of_its_count_at_every_place) {
    vex::vector<unsigned> x(host, 1003, 1);
    x <<= vex::vector<unsigned>(host, 1003, 33);
    BOOST_TEST(holds(x, std::vector(1003, 2U)));
}

BOOST_AUTO_TEST_CASE(bodies_get_the_types_and_names_of_opencl) {
    VEX_FUNCTION_S(int, differences, (float, half_of_one), R"(
        __constant const float table[2] = {1, 2};
        const __constant float* none = NULL;
        return (add_sat(max((uchar)200, (uchar)1), (uchar)100) != 255) + (abs((char)-128) != 128) +
               (native_sqrt(half_of_one * 8) != table[1]) + (FLT_DIG != 6) + (none != 0) +
               !isinf(ldexp((float2)(0, half_of_one), INT_MAX).y);)");
    BOOST_TEST(holds(vex::vector<int>(differences(vex::vector<float>(host, {0.5F}))), {0}));
}

BOOST_AUTO_TEST_CASE(maths_keeps_to_opencls_bounds_at_every_place_in_a_pack) {
#define CHECK_FUNCTION(name, low, high, ulps)                                                              \
    BOOST_TEST(is_accurate<float>(host, [](const auto& x) { return name(x); }, name##l, low, high, ulps)); \
    BOOST_TEST(is_accurate<double>(host, [](const auto& x) { return name(x); }, name##l, low, high, ulps))
    CHECK_FUNCTION(sin, -3e4, 3e4, 4);
    CHECK_FUNCTION(cos, -1e7, 1e7, 4);
    CHECK_FUNCTION(tan, -100, 100, 5);
    CHECK_FUNCTION(exp, -80, 80, 3);
    CHECK_FUNCTION(expm1, -2, 2, 3);
    CHECK_FUNCTION(log, 0.5, 2, 3);
    CHECK_FUNCTION(log1p, -0.9, 2, 2);
    CHECK_FUNCTION(cbrt, -100, 100, 2);
    CHECK_FUNCTION(tanh, -5, 5, 5);
#undef CHECK_FUNCTION
}

BOOST_AUTO_TEST_CASE(results_do_not_depend_on_the_number_of_threads) {
    const vex::vector<float> x(host, reals_between<float>(-1, 1, 700'001));
    const auto results = [&](int threads) {
        omp_set_num_threads(threads);
        vex::vector<float> sums;
        vex::inclusive_scan(sin(x), sums);
        vex::vector<int> keys;
        vex::vector<float> totals;
        vex::reduce_by_group(vex::cast<int>(x * 50), x, keys, totals);

        std::vector<float> all = download(sums);
        std::ranges::copy(download(totals), std::back_inserter(all));
        all.push_back(vex::Reductor<float>(host)(x * x));
        return all;
    };
    const int usual = omp_get_max_threads();
    const std::vector<float> alone = results(1);
    for (const int threads : {2, 5, usual})
        BOOST_TEST(holds(results(threads), alone));
}

BOOST_AUTO_TEST_CASE(calls_work_inside_a_parallel_region) {
    constexpr std::size_t size = 200'000;
    std::vector<long> sums(3);
#pragma omp parallel for num_threads(3) default(none) shared(sums)
    for (std::size_t own = 0; own < sums.size(); ++own) {
        vex::vector<long> x(host, size, own + 1);
        vex::inclusive_scan(x, x);
        sums[own] = x[size - 1];
    }
    BOOST_TEST(holds(sums, {200'000, 400'000, 600'000}));
}

BOOST_AUTO_TEST_CASE(a_small_stack_is_enough) {
    std::vector<unsigned> keys = random_items<unsigned>(300'000);
    vex::vector<unsigned> sorted(host, keys);
    std::function<void()> work = [&] {
        vex::sort(sorted);
        vex::vector<unsigned> kept;
        vex::copy_if(sorted, sorted % 2 < 2, kept);
        sorted = kept;
    };
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, std::size_t{128} << 10);
    pthread_t thread{};
    const auto call = [](void* function) -> void* {
        return (*static_cast<decltype(work)*>(function))(), nullptr;
    };
    BOOST_REQUIRE(pthread_create(&thread, &small, call, &work) == 0);
    pthread_join(thread, nullptr);
    std::ranges::sort(keys);
    BOOST_TEST(holds(sorted, keys));
}

BOOST_AUTO_TEST_CASE(a_users_kernel_runs_unless_its_threads_meet_at_a_barrier) {
    const backend::program code = backend::build_sources(queue, two_kernels);
    vex::vector<int> out(host, std::size_t{6} * 6 * 4, -1);
    backend::kernel(queue, code, "places").config({3, 2, 2}, {2, 3, 2})(queue, out(0));
    std::vector<int> places(out.size());
    std::iota(places.begin(), places.end(), 0);
    BOOST_TEST(holds(out, places));

    backend::kernel waits(queue, code, "waits");
    BOOST_TEST(
        throws<backend::error>([&] { waits.config(36, 4, 16)(queue, out(0)); }, {"barrier", "one thread"}));
    BOOST_TEST(holds(out, places));
    waits.config(out.size(), 1, sizeof(int))(queue, out(0));
    BOOST_TEST(holds(out, std::vector(out.size(), 7)));
    BOOST_TEST(throws<backend::error>([&] { backend::kernel(queue, code, "absent"); }, {"no kernel absent"}));
}

BOOST_AUTO_TEST_CASE(host_memory_is_adopted_and_mapped_without_a_copy) {
    std::vector<double> items(100'001);
    std::iota(items.begin(), items.end(), 0);
    vex::vector<double> front = vex::adopt(queue, items.data(), items.size() - 1);
    vex::vector<double> back = vex::adopt(queue, items.data() + 1, items.size() - 1);
    BOOST_TEST(front.map().get() == items.data());

    back = 2 * front;
    BOOST_TEST(holds(items, tabulate(items.size(), [](std::size_t i) {
                         return i == 0 ? 0 : 2.0 * static_cast<double>(i - 1);
                     })));

    auto* const misplaced = reinterpret_cast<double*>(reinterpret_cast<char*>(items.data()) + 1);
    BOOST_TEST(throws([&] { vex::adopt(queue, misplaced, 1); }, {"not aligned"}));
    BOOST_TEST(throws([&] { vex::adopt(queue, static_cast<double*>(nullptr), 1); }, {"null"}));
}

BOOST_AUTO_TEST_SUITE_END()
