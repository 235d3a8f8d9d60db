#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <cfloat>
#include <climits>
#include <cmath>

#include <tuple>

using namespace test;

namespace {

namespace doubling {
VEX_FUNCTION(int, f, (int, x), return 2 * x;);
VEX_FUNCTION_D(int, twice, (int, x), (f), return f(f(x)););

struct point {
    std::int32_t x;
};
VEX_STRUCT(point, x);
VEX_FUNCTION(int, x_of, (point, p), return p.x;);
} // namespace doubling

namespace squaring {
VEX_FUNCTION(int, f, (int, x), return x * x;);
VEX_FUNCTION_D(int, twice, (int, x), (f), return f(f(x)););

struct point {
    std::int64_t y;
    std::int16_t x;
};
VEX_STRUCT(point, x, y);
VEX_FUNCTION(int, x_of, (point, p), point copy = p; return copy.x;);
} // namespace squaring

enum class phase : std::uint8_t { solid, liquid };

struct alignas(16) sample {
    phase state;
    affine maps[2];
    std::int16_t unnamed;
    float grid[2][3];
};
VEX_STRUCT(sample, state, maps, grid);

/// Names that the library's own kernels are likely to use.
struct range {
    int tile;
    int carry;
};
VEX_STRUCT(range, tile, carry);

struct halves {
    float low;
    float high;
};

using vex::backend::source_generator;

VEX_FUNCTION_V1_TYPE(negated, int(int), "", "return -prm1;");

template <class T>
struct tripled : vex::UserFunction<tripled<T>, T(T)> {
    static std::string name() { return "tripled"; }
    static void define(source_generator& src, const std::string& symbol = name()) {
        doubling::vex_function_f::define(src, "doubled");
        src.begin_function<T>(symbol).begin_function_parameters();
        src.parameter<T>("x").end_function_parameters();
        src.new_line() << "return doubled(x) + x;";
        src.end_function();
    }
};

template <int Step>
struct nameless : vex::UserFunction<nameless<Step>, doubling::point(int)> {
    static void define(source_generator& src, const std::string& symbol = "stepped") {
        src.function<doubling::point>(symbol).open("(").template parameter<int>("x").close(")").open("{");
        src.new_line() << vex::type_name<doubling::point>() << " p = {x + " << Step << "}; return p;";
        src.close("}");
    }
};

struct of_fixed_name : vex::UserFunction<of_fixed_name, int(int)> {
    static std::string name() { return "fixed"; }
    static std::string body() { return "return x + 7;"; }
    static void define(source_generator& src) { src << "\nint fixed(int x) {" << body() << "}"; }
};

template <class T>
struct with_members {
    VEX_FUNCTION(T, halved, (T, x), return x / 2;);
    VEX_FUNCTION_D(T, quartered, (T, x), (halved), return halved(halved(x)););
};

} // namespace

template <>
struct vex::type_name_impl<halves> {
    static std::string get() { return "halves"; }
};

BOOST_AUTO_TEST_SUITE(function)

BOOST_AUTO_TEST_CASE(bodies_may_hold_commas_and_opencl_names_on_any_backend) {
    VEX_FUNCTION(std::uint64_t, pack, (std::uint32_t, high)(std::uint8_t, low), ulong wide = high, shift = 32;
                 uchar narrow = low; return wide << shift | max((uint)narrow, 2u););
    const vex::vector<std::uint8_t> x(make_queues(), {1, 200});
    const vex::vector<std::uint64_t> packed = pack(7, x);
    BOOST_TEST(holds(packed, {0x7'0000'0002, 0x7'0000'00c8}));
}

BOOST_AUTO_TEST_CASE(functions_of_one_name_keep_their_own_bodies_and_dependencies) {
    const vex::vector<int> x(make_queues(), {3, 5});
    vex::vector<int> direct;
    vex::vector<int> nested;
    vex::tie(direct, nested) =
        std::tie(1000 * doubling::f(x) + squaring::f(x), 1000 * doubling::twice(x) + squaring::twice(x));
    BOOST_TEST(holds(direct, {6009, 10'025}));
    BOOST_TEST(holds(nested, {12'081, 20'625}));
}

BOOST_AUTO_TEST_CASE(structs_of_one_name_keep_their_own_layouts) {
    const queue_list queues = make_queues();
    const vex::vector<doubling::point> narrow(queues, {{1}, {2}, {3}});
    const vex::vector<squaring::point> wide(queues, {{-1, 10}, {-1, 20}, {-1, 30}});
    const vex::vector<int> sums = doubling::x_of(narrow) + squaring::x_of(wide);
    BOOST_TEST(holds(sums, {11, 22, 33}));
}

BOOST_AUTO_TEST_CASE(a_user_may_take_the_names_that_the_kernels_use) {
    VEX_FUNCTION(range, load, (int, n)(int, io), range i = {n, io}; return i;);
    VEX_FUNCTION(int, store, (int, acc_t)(int, index_t), return acc_t + index_t;);
    VEX_FUNCTION_D(range, combine, (range, operands)(range, thread_index), (store),
                   operands.carry = store(operands.carry, thread_index.carry);
                   return operands;);

    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        vex::vector<range> scanned;
        vex::inclusive_scan(load(vex::vector<int>(queues, {5, 6, 7}), 2), scanned, combine);
        const range last = scanned[2];
        BOOST_TEST(last.tile == 5);
        BOOST_TEST(last.carry == 6);
    });
}

BOOST_AUTO_TEST_CASE(a_function_may_take_the_name_of_a_builtin) {
    VEX_FUNCTION(float, sqrt, (float, x), return x + 1;);
    const vex::vector<float> x(make_queues(), {4, 16});
    const vex::vector<float> both = 10 * sqrt(x) + vex::round(vex::sqrt(x));
    BOOST_TEST(holds(both, {52, 174}));
}

BOOST_AUTO_TEST_CASE(a_function_can_read_through_a_pointer) {
    VEX_FUNCTION(int, sum_of_first, (std::size_t, count)(const int*, items), int sum = 0;
                 for (size_t i = 0; i < count; ++i) sum += items[i]; return sum;);
    const queue_list queues = make_queues();
    const vex::vector<int> x(queues, {1, 2, 4});
    vex::vector<int> sums(queues, 4);
    sums = sum_of_first(vex::element_index(), vex::raw_pointer(x));
    BOOST_TEST(holds(sums, {0, 1, 3, 7}));
}

BOOST_AUTO_TEST_CASE(a_function_can_be_written_by_hand) {
    struct scaled_sum : vex::UserFunction<scaled_sum, int(int, int)> {
        static std::string name() { return "scaled_sum"; }
        static std::string preamble() { return "#define SCALE 10"; }
        static std::string body() { return "return SCALE * prm1 + prm2;"; }
    };
    const vex::vector<int> x(make_queues(), {1, 2});
    BOOST_TEST(holds(vex::vector<int>(scaled_sum()(x, 3)), {13, 23}));
}

BOOST_AUTO_TEST_CASE(older_functions_number_their_parameters_and_may_share_a_preamble) {
    static constexpr const char* helper = "int plus_one(int x) { return x + 1; }";
    VEX_FUNCTION_V1(product, int(int, int), "return prm1 * prm2;");
    VEX_FUNCTION_V1_WITH_PREAMBLE(next, int(int), helper, "return plus_one(prm1);");
    VEX_FUNCTION_V1_WITH_PREAMBLE(is_four, bool(int), helper, "return plus_one(prm1) == 5;");
    const vex_function_negated negate;

    const vex::vector<int> x(make_queues(), {3, 4});
    const vex::vector<int> all = 1000 * is_four(x) + product(next(x), 10) + negate(x) + negated()(1);
    BOOST_TEST(holds(all, {36, 1045}));
}

BOOST_AUTO_TEST_CASE(a_function_can_write_its_own_definition) {
    const vex::vector<int> x(make_queues(), {1, 2});
    vex::vector<int> shared_helper;
    vex::vector<int> without_names;
    vex::vector<int> fixed;
    vex::tie(shared_helper, without_names, fixed) = std::tie(
        tripled<int>()(x) + tripled<short>()(10),
        100 * doubling::x_of(nameless<1>()(x)) + doubling::x_of(nameless<2>()(x)), of_fixed_name()(x));
    BOOST_TEST(holds(shared_helper, {33, 36}));
    BOOST_TEST(holds(without_names, {203, 304}));
    BOOST_TEST(holds(fixed, {8, 9}));
}

BOOST_AUTO_TEST_CASE(a_dependency_may_be_an_object_or_a_type_of_any_form) {
    const tripled<int> thrice;
    VEX_FUNCTION(int, answer, , return 42;);
    VEX_FUNCTION_D(int, all, (int, x), (thrice)(vex_function_negated)(squaring::f)(answer),
                   return thrice(x) + tripled(100) + negated(1000) + f(x) + answer(););
    VEX_FUNCTION(int, first, (vex::global_ptr<const int>, items), return items[0];);

    const vex::vector<int> x(make_queues(), {4, 8});
    const vex::vector<int> sums =
        all(x) + with_members<int>().quartered(x) + answer() * first(vex::raw_pointer(x));
    BOOST_TEST(holds(sums, {-461, -400}));
}

BOOST_AUTO_TEST_CASE(a_dual_functor_agrees_with_itself_on_struct_items_and_scalars) {
    for_each_layout([](const queue_list& queues) {
        const std::vector<padded> host = random_items<padded>(1000);
        const padded tail{1, 2, 3};
        const merge_padded merge;
        const vex::vector<padded> merged = merge.device(vex::vector<padded>(queues, host), tail);
        BOOST_TEST(holds(merged, tabulate(host.size(), [&](std::size_t i) { return merge(host[i], tail); })));
    });
}

BOOST_AUTO_TEST_CASE(structs_may_nest_and_hold_arrays_enums_and_unnamed_members) {
    VEX_FUNCTION(sample, touch, (sample, s), s.grid[1][2] = s.state + s.maps[1].offset + s.grid[0][1];
                 return s;);
    const sample original{phase::liquid, {{0, 0}, {0, 20}}, -7, {{0, 300, 0}, {0, 0, 0}}};
    vex::vector<sample> samples(make_queues(), std::vector<sample>(3, original));
    samples = touch(samples);

    const sample touched = samples[2];
    BOOST_TEST(touched.grid[1][2] == 321.0F);
    BOOST_TEST(touched.unnamed == -7);
}

BOOST_AUTO_TEST_CASE(a_program_header_can_define_a_named_type) {
    VEX_FUNCTION(float, width, (halves, h), return h.high - h.low;);
    const queue_list queues = make_queues();
    const vex::scoped_program_header header(queues, "typedef struct { float low, high; } halves;");
    const vex::vector<float> widths = width(vex::vector<halves>(queues, {{1, 3}, {2, 7}}));
    BOOST_TEST(holds(widths, {2, 5}));
}

BOOST_AUTO_TEST_CASE(types_are_spelled_by_width) {
    BOOST_TEST(vex::type_name<long long>() == "long");
    BOOST_TEST(vex::type_name<std::size_t>() == "ulong");
    BOOST_TEST(vex::type_name<unsigned char>() == "uchar");
    BOOST_TEST(vex::type_name<halves>() == "halves");
}

BOOST_AUTO_TEST_CASE(a_build_error_explains_itself_and_prints_nothing) {
    VEX_FUNCTION_S(int, misspelt, (int, a), "int fine = 1;\nreturn a +* ;");
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, {1, 2});

    verdict result = false;
    const std::string printed = output_of([&] {
        result = throws<vex::backend::build_error>(
            [&] { x = misspelt(x); }, {queues[0].device().name(), "misspelt", "expected", "return a +* ;"});
    });
    BOOST_TEST(result);
    // NVIDIA's OpenCL compiler writes this line itself, and has no option to stop it.
    const bool driver_prints = queues[0].device().platform() == "NVIDIA CUDA";
    BOOST_TEST((printed.empty() || (driver_prints && printed == "1 error generated.\n")), printed);
    BOOST_TEST(holds(x, {1, 2}));
}

BOOST_AUTO_TEST_CASE(a_build_error_says_where_the_function_is_and_what_it_forgot) {
    const std::string place = __FILE__ ":" + std::to_string(__LINE__ + 2);
    VEX_FUNCTION(int, unlisted, (int, a), return a;);
    VEX_FUNCTION(int, caller, (int, a), return unlisted(a););
    vex::vector<int> x(make_queues(), {1, 2});
    BOOST_TEST(throws<vex::backend::build_error>([&] { x = caller(x) + unlisted(x); },
                                                 {place, "calls unlisted", "VEX_FUNCTION_D"}));
}

BOOST_AUTO_TEST_CASE(a_body_may_use_the_aliases_of_its_signature) {
    using real = float;
    using count = std::uint8_t;
    using own = int;
    VEX_FUNCTION(real, scaled, (const real*, items)(count, n)(own, k), const real first = items[0];
                 typedef long own; return first * (count)(n + 255) + sizeof(own) * k;);
    const vex::vector<real> x(make_queues(), {0.5, 2});
    BOOST_TEST(holds(vex::vector<real>(x + scaled(vex::raw_pointer(x), 4, 1)), {10, 11.5}));
}

BOOST_AUTO_TEST_CASE(a_function_that_can_end_without_a_result_is_an_error) {
    struct written : vex::UserFunction<written, int(int)> {
        static std::string name() { return "written"; }
        static void define(source_generator& src, const std::string& symbol) {
            src.begin_function<int>(symbol).begin_function_parameters();
            src.parameter<int>("x").end_function_parameters().end_function();
        }
    };
    VEX_FUNCTION(int, forgetful, (int, a), a + 1;);
    VEX_FUNCTION(int, partial, (int, a), if (a > 0) return 1;);
    VEX_FUNCTION_V1(bare, int(int), "return;");
    VEX_FUNCTION(
        int, looping, (int, a), for (;; ++a) switch (a) {
            case 5: return a;
            default: break;
        });

    vex::vector<int> x(make_queues(), {1, 2});
    using vex::backend::build_error;
    BOOST_TEST(throws<build_error>([&] { x = looping(x) + forgetful(x); }, {"function forgetful"}));
    BOOST_TEST(throws<build_error>([&] { x = partial(x); }, {"function partial"}));
    BOOST_TEST(throws<build_error>([&] { x = bare(x); }, {"function bare"}));
    BOOST_TEST(throws<build_error>([&] { x = written()(x); }, {"function written"}));
    BOOST_TEST(holds(vex::vector<int>(x + looping(x)), {6, 7}));
}

BOOST_AUTO_TEST_CASE(a_body_may_use_limits_that_the_host_defines_too) {
    VEX_FUNCTION(int, has_limits, (double, one),
                 return one * DBL_MAX < INFINITY && one + DBL_EPSILON > 1 && isnan(one * NAN) &&
                        FLT_MAX < HUGE_VAL && one < INT_MAX;);
    const vex::vector<double> one(make_queues(), std::vector{1.0});
    BOOST_TEST(holds(vex::vector<int>(has_limits(one)), {1}));
}

BOOST_AUTO_TEST_SUITE_END()
