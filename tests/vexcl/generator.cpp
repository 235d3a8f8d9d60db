// VexCL's symbolic values, recorded into kernels and functions.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexcl/generator.hpp>

#include <boost/phoenix/core.hpp>
#include <boost/phoenix/operator/arithmetic.hpp>
#include <boost/phoenix/operator/comparison.hpp>

#include <complex>
#include <sstream>

using namespace test;

namespace {

namespace generator = vex::generator;
using word = vex::symbolic<unsigned>;

template <class T>
void stir(T& x, unsigned rounds) {
    T previous = x;
    for (unsigned round = 0; round < rounds; ++round) {
        T next = 3U * x + (previous ^ round);
        std::swap(previous, x);
        x += next;
    }
}

std::vector<unsigned> stirred(std::vector<unsigned> items, unsigned rounds) {
    for (unsigned& item : items)
        stir(item, rounds);
    return items;
}

} // namespace

BOOST_AUTO_TEST_SUITE(vexcl_generator)

BOOST_AUTO_TEST_CASE(a_kernel_writes_its_vector_parameters_back) {
    std::ostringstream body;
    generator::set_recorder(body);
    VEX_FUNCTION(unsigned, halved, (unsigned, a), return a / 2;);
    word x(word::VectorParameter);
    word y(word::VectorParameter);
    const word z(word::VectorParameter, word::Const);
    const word k(word::ScalarParameter);
    stir(x, 3);
    word count;
    body << "for (int round = 0; round < 4; ++round) {\n";
    count += k;
    body << "}\n" << y << " = 1;\n";
    y += halved(z) + count + generator::index();

    const queue_list queues = make_queues(3);
    const auto host = random_items<unsigned>(1003);
    vex::vector<unsigned> xs(queues, host);
    vex::vector<unsigned> ys(queues, host.size());
    auto kernel = generator::build_kernel(queues, "stir", body.str(), x, y, z, k);
    kernel(xs, ys, xs, 5);
    BOOST_TEST(holds(xs, stirred(host, 3)));
    BOOST_TEST(holds(ys, tabulate(host.size(), [&](std::size_t i) {
                         return 21 + host[i] / 2 + static_cast<unsigned>(i);
                     })));

    kernel.push_arg(xs);
    kernel.push_arg(ys);
    kernel.push_arg(0U);
    kernel.push_arg(std::vector<unsigned>{0, 100, 200});
    kernel();
    for (std::size_t d = 0; d < 3; ++d)
        BOOST_TEST(ys[ys.part_start(d)] == 1 + 400 * d + ys.part_start(d));

    BOOST_TEST(throws([&] { kernel(xs); }, {"stir", "1 arguments for 4"}));
    BOOST_TEST(throws([&] { kernel(xs, 1U, xs, 5); }, {"parameter 2", "vector of uint"}));
    BOOST_TEST(throws([&] { kernel(xs, ys, xs, std::vector{1U}); }, {"1 values for 3 devices"}));
    BOOST_TEST(throws([&] { kernel.add_param(count); }, {"local variable"}));
    BOOST_TEST(throws([&] { y = xs[x]; }, {"cannot refer to a vector"}));
}

BOOST_AUTO_TEST_CASE(structs_and_complex_numbers_are_recorded) {
    std::ostringstream body;
    generator::set_recorder(body);
    using complex = std::complex<float>;
    vex::symbolic<affine> map(vex::symbolic<affine>::VectorParameter);
    vex::symbolic<complex> z(vex::symbolic<complex>::VectorParameter);
    auto changed = map;
    changed.scale += 1;
    map = compose().device(changed, first_map);
    map.offset -= changed.offset;
    z = z * complex(0, 1) + 1.0F;

    const queue_list queues = make_queues();
    vex::vector<affine> maps(queues, {{1, 2}, {3, 4}});
    vex::vector<complex> zs(queues, std::vector<complex>{{1, 2}, {3, 4}});
    generator::build_kernel(queues, "both", body.str(), map, z)(maps, zs);
    BOOST_TEST(holds(maps, {{6, 11}, {12, 15}}));
    BOOST_TEST(holds(zs, {{-1, 1}, {-3, 3}}));
}

BOOST_AUTO_TEST_CASE(functions_come_from_recordings_functors_and_phoenix) {
    std::ostringstream body;
    generator::set_recorder(body);
    word argument(word::VectorParameter);
    stir(argument, 2);
    static const std::string text = generator::make_function(body.str(), argument, argument);
    VEX_FUNCTION_S(unsigned, recorded, (unsigned, prm1), text);
    const auto host = random_items<unsigned>(100);
    vex::vector<unsigned> x(make_queues(), host);
    BOOST_TEST(holds(vex::vector<unsigned>(recorded(x)), stirred(host, 2)));

    const auto adapted = generator::make_function<unsigned(unsigned)>([](auto item) {
        stir(item, 2);
        return item;
    });
    BOOST_TEST(holds(vex::vector<unsigned>(adapted(x)), stirred(host, 2)));

    using namespace boost::phoenix::arg_names;
    const vex::vector<int> small(make_queues(), {1, 2, 3});
    const auto ratio = generator::make_function<float(float, float)>(arg1 / arg2 + 1);
    BOOST_TEST(holds(vex::vector<float>(ratio(small, 2)), {1.5, 2, 2.5}));
    vex::vector<int> sorted;
    vex::sort(small, sorted, generator::make_function<bool(int, int)>(arg1 > arg2));
    BOOST_TEST(holds(sorted, {3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(an_operation_needs_a_recorder_whose_stream_is_alive) {
    {
        std::ostringstream body;
        generator::set_recorder(body);
    }
    const word x(word::VectorParameter);
    BOOST_TEST(throws([&] { x + 1; }, {"set_recorder"}));
}

BOOST_AUTO_TEST_SUITE_END()
