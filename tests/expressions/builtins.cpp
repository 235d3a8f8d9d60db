#include "support/builtin_samples.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/vexil.hpp>

#include <cmath>
#include <limits>
#include <tuple>

using namespace test;

namespace {

/// OpenCL allows its loosest functions 16 units in the last place; the host's rounding comes on top.
template <class T>
verdict is_close(const builtin_sample<T>& sample) {
    constexpr T tolerance = 32 * std::numeric_limits<T>::epsilon();
    for (std::size_t i = 0; i < sample.on_host.size(); ++i) {
        const T found = sample.on_device.at(i);
        const T wanted = sample.on_host[i];
        const bool close = std::abs(found - wanted) <= tolerance * std::max<T>(1, std::abs(wanted));
        if (!close) return failure(sample.call, ": item ", i, " is ", found, ", off by ", found - wanted);
    }
    return true;
}

VEX_BUILTIN_FUNCTION_ALIAS(2, larger, fmax)
VEX_BUILTIN_FUNCTION(2, pown) // beside the library's own

} // namespace

BOOST_AUTO_TEST_SUITE(builtins)

BOOST_AUTO_TEST_CASE_TEMPLATE(real_functions_agree_with_the_host, T, real_types) {
    for (const auto& sample : sample_real_builtins<T>(make_queues()[0]))
        BOOST_TEST(is_close(sample));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(integer_functions_agree_with_the_host, T, integer_types) {
    for (const auto& sample : sample_integer_builtins<T>(make_queues()[0])) {
        BOOST_TEST_INFO(sample.call);
        BOOST_TEST(holds(sample.on_device, sample.on_host));
    }
}

BOOST_AUTO_TEST_CASE(mixed_arguments_take_their_common_type) {
    const vex::vector<int> x(make_queues(), {-9, 4});
    vex::vector<double> roots;
    vex::vector<double> floors;
    vex::vector<int> negated;
    vex::tie(roots, floors, negated) = std::tie(sqrt(x * x) / 2, max(x, 0.5F), -abs(x) / 2);
    BOOST_TEST(holds(roots, {4.5, 2}));
    BOOST_TEST(holds(floors, {0.5, 4}));
    BOOST_TEST(holds(negated, {-4, -2}));
}

BOOST_AUTO_TEST_CASE(a_user_can_declare_another_builtin) {
    const vex::vector<float> x(make_queues(), {1, 5});
    BOOST_TEST(holds(vex::vector<float>(larger(pown(x, 1), 2.0F)), {2, 5}));
}

BOOST_AUTO_TEST_CASE(an_items_bits_do_not_depend_on_its_place_in_a_pack,
                     *boost::unit_test::precondition([](auto) { return vex::is_cpu(make_queues()[0]); })) {
    const queue_list queues = make_queues();
    const vex::vector<double> x =
        exp2(0.1 * vex::element_index(0, 300) - vex::vector<double>(queues, 300, 3));
    const auto wave = [](const auto& t) { return sin(t) * exp(-log(t)) + if_else(t > 1, tanh(t), cos(t)); };
    const vex::vector<double> together = wave(x);
    vex::vector<double> alone(queues, x.size());
    for (std::size_t i = 0; i < x.size(); i += 3)
        vex::subrange(alone, i, i + 3) = wave(vex::subrange(x, i, i + 3));
    BOOST_TEST(holds(alone, download(together)));
}

BOOST_AUTO_TEST_CASE(integer_literals_and_edge_values_mean_the_same_on_every_backend) {
    VEX_FUNCTION(float, with_literals, (float, x),
                 return mix(0, 10, x) + mad(x, 2, 1) + maxmag(0, x) + isless(0, x););
    const queue_list queues = make_queues();
    const vex::vector<float> x(queues, {0.5F});
    BOOST_TEST(holds(vex::vector<float>(with_literals(x)), {8.5F}));
    BOOST_TEST(holds(vex::vector<int>(fabs(pown(-2 * x, 16'777'217) + 1) < 1e-6F), {1}));
    BOOST_TEST(holds(vex::vector<int>(isnan(powr(-x, 2.0F)) && isnan(powr(0 * x, 0.0F))), {1}));
}

BOOST_AUTO_TEST_SUITE_END()
