// Which text a macro reaches.
#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/vexil.hpp>

#include <complex>
#include <tuple>

using namespace test;

namespace {

struct weighed {
    int a;
    float weight;
};
VEX_STRUCT(weighed, a, weight);

} // namespace

BOOST_AUTO_TEST_SUITE(macros)

BOOST_AUTO_TEST_CASE(a_macro_ends_with_its_function) {
    VEX_FUNCTION_S(int, twice, (int, x), "\n#define SCALE 2\n#undef BASE\n#undef INT_MAX\nreturn SCALE * x;");
    VEX_FUNCTION_S(int, thrice, (int, x),
                   "\n#ifndef SCALE\n#define SCALE 3\n#endif\n#define min(a, b) 0\nreturn SCALE * x;");
    VEX_FUNCTION_S(int, based, (int, x), "const int SCALE = BASE; return min(SCALE + x, INT_MAX);");

    const queue_list queues = make_queues();
    const vex::scoped_program_header header(queues,
                                            "#ifndef GUARD\n#define GUARD\n#define BASE \\\n 100\n#endif");
    const vex::vector<int> x(queues, {1, 2});
    BOOST_TEST(holds(vex::vector<int>(twice(x) + thrice(x) + based(x)), {106, 112}));
    BOOST_TEST(holds(vex::vector<int>(based(x) + thrice(x) + twice(x)), {106, 112}));
}

BOOST_AUTO_TEST_CASE(the_macros_of_a_preamble_reach_the_functions_that_have_it) {
    static constexpr const char* shared = "#define SCALE 10\nint scaled(int x) { return SCALE * x; }";
    VEX_FUNCTION_V1_WITH_PREAMBLE(first, int(int), shared, "return scaled(prm1);");
    VEX_FUNCTION_V1_WITH_PREAMBLE(other, int(int), "#define SCALE 100", "return SCALE * prm1;");
    VEX_FUNCTION_V1_WITH_PREAMBLE(second, int(int), shared, "return SCALE + scaled(0);");
    VEX_FUNCTION(int, plain, (int, SCALE), return SCALE;);

    const vex::vector<int> x(make_queues(), {1, 2});
    BOOST_TEST(holds(vex::vector<int>(first(x) + other(x) + second(x) + plain(x)), {121, 232}));
}

BOOST_AUTO_TEST_CASE(the_header_and_the_options_reach_only_users_functions) {
    using item = std::complex<float>;
    VEX_FUNCTION(int, from_settings, (int, n), return n * (key + weight + counter + prm1 + fmax(1, 2)););
    VEX_FUNCTION(int, later, (weighed, w), return key + counter;);

    const queue_list queues = make_queues();
    const vex::vector<item> z(queues, std::vector{item(3, 4)});
    const vex::vector<int> one(queues, std::vector{1});
    const vex::scoped_program_header header(queues,
                                            "#define key 1\n#define weight 20\n#define a )\n#define real )\n"
                                            "#define prm1 4000\n#undef fmax\n#define fmax(p, q) 50000");
    const vex::scoped_compile_options options(queues, "-Dcounter=300 -Dedge=) -Dlimit=)");

    vex::vector<int> sums, again;
    vex::vector<item> quotients;
    vex::vector<cl_uint> drawn;
    vex::tie(sums, quotients, drawn, again) = std::make_tuple(
        from_settings(one), z / item(0, 1), vex::Random<cl_uint>()(one - 1, 42), later(weighed{}));
    BOOST_TEST(holds(sums, {54'321}));
    BOOST_TEST(holds(quotients, {item(4, -3)}));
    BOOST_TEST(holds(drawn, {1605602663}));
    BOOST_TEST(holds(again, {301}));
    BOOST_TEST((vex::Reductor<float, vex::SUM_Kahan>(queues)(one)) == 1.0F);
}

BOOST_AUTO_TEST_CASE(a_custom_kernel_keeps_its_macros_across_our_functions) {
    const queue_list queues = make_queues();
    vex::backend::source_generator source(queues[0]);
    source << "\n#define key 5\n";
    vex::Random<cl_uint>::define(source, "draw");
    source.begin_kernel("fill").begin_kernel_parameters();
    source.parameter<vex::global_ptr<cl_uint>>("out").end_kernel_parameters();
    source.new_line() << "out[0] = draw(0, 42) + key;";
    source.end_kernel();

    vex::vector<cl_uint> out(queues, 1);
    vex::backend::kernel fill(queues[0], source.str(), "fill");
    fill.config(1, 1);
    fill(queues[0], out(0));
    BOOST_TEST(holds(out, {1605602668}));
}

BOOST_AUTO_TEST_SUITE_END()
