#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/process.hpp"
#include "support/serial.hpp"

#include <vexil/complex.hpp>
#include <vexil/vexil.hpp>

#include <cmath>
#include <limits>

using namespace test;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// A kind in VexCL's form.
struct sum_of_squares {
    template <class T>
    struct impl {
        using result_type = T;
        static T initial() { return 0; }

        VEX_FUNCTION(T, add_square, (T, sum)(T, item), return sum + item * item;);
        VEX_FUNCTION(T, add, (T, a)(T, b), return a + b;);
        using device_in = vex_function_add_square;
        using device_out = vex_function_add;
    };
};

/// A kind whose functions are written by hand, and that borrows from one of the library's.
struct largest_magnitude {
    template <class T>
    struct impl {
        typedef T result_type;
        static T initial() { return T(); }

        struct device_in : vex::UserFunction<device_in, T(T, T)> {
            static std::string name() { return "magnitude_" + vex::type_name<T>(); }
            static std::string body() { return "return fmax(prm1, fabs(prm2));"; }
        };
        typedef typename vex::MAX::impl<T>::device_out device_out;

        T operator()(T a, T b) const { return std::max(a, b); }
    };
};

/// Small numbers among pairs of huge ones that cancel. A plain sum of floats loses the small ones.
std::vector<float> cancelling_items(std::size_t size) {
    std::vector<float> items = random_between<float>(-9, 9, size);
    for (std::size_t i = 0; i + 1 < size / 2; i += 3) {
        items[i] = 1e9F + 64 * static_cast<float>(i % 1000);
        items[size - 1 - i] = -items[i];
    }
    return items;
}

float exact_sum(const std::vector<float>& items) {
    return static_cast<float>(serial::fold<double>({items.begin(), items.end()}, 0));
}

} // namespace

BOOST_AUTO_TEST_SUITE(reductor)

BOOST_AUTO_TEST_CASE(init_and_the_items_are_folded_from_the_left_at_every_size) {
    for_each_layout(all_shapes(), [](const queue_list& queues) {
        const vex::Reductor<affine, compose> fold(queues);
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<affine> maps = random_maps(size);
            BOOST_TEST(fold(vex::vector<affine>(queues, maps), first_map) ==
                       serial::fold(maps, first_map, compose{}));
        });
    });
}

BOOST_AUTO_TEST_CASE(the_last_block_folds_the_totals_only_while_they_fit_its_tile,
                     *boost::unit_test::precondition(has_tiles)) {
    const queue_list queues = small_shapes().front().applied_to(make_queues());
    const vex::detail::tile_shape shape = vex::detail::overrides_of(queues[0]).forced_shape.value();
    const std::size_t most_items = std::size_t{shape.threads} * shape.rows * shape.items();
    const vex::Reductor<affine, compose> fold(queues);
    for (const std::size_t size : {most_items, most_items + 1}) {
        const std::vector<affine> maps = random_maps(size);
        BOOST_TEST(fold(vex::vector<affine>(queues, maps), first_map) ==
                   serial::fold(maps, first_map, compose{}));
    }
    const std::vector<affine> maps = random_maps(most_items);
    const std::size_t before = vex::backend::get_statistics(queues).launches;
    fold(vex::vector<affine>(queues, maps), first_map);
    BOOST_TEST(vex::backend::get_statistics(queues).launches - before == 2U); // the second folds init in
}

BOOST_AUTO_TEST_CASE(narrow_items_are_summed_in_the_result_type_at_every_size) {
    for_each_layout(all_shapes(), [](const queue_list& queues) {
        const vex::Reductor<std::uint64_t> sum(queues);
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<std::uint8_t> bytes = random_items<std::uint8_t>(size);
            const std::uint64_t expected = serial::fold<std::uint64_t>({bytes.begin(), bytes.end()}, 0);
            BOOST_TEST(sum(vex::vector<std::uint8_t>(queues, bytes)) == expected);
        });
    });
}

BOOST_AUTO_TEST_CASE(the_operator_sees_only_real_neighbours) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const vex::Reductor<interval, join_neighbours> join(queues);
        for_each_size(queues, [&](std::size_t size) {
            const vex::vector<interval> items(queues, unit_intervals(size + 1));
            interval whole{};
            const std::string complaints = output_of([&] { whole = join(items); });
            BOOST_TEST(whole == (interval{0, static_cast<std::uint32_t>(size + 1)}));
            BOOST_TEST(complaints.substr(0, 200) == "");
        });
    });
}

BOOST_AUTO_TEST_CASE(items_may_be_large_structs) {
    const std::vector<bulky> host = random_items<bulky>(5003);
    for_each_layout(tuned_shapes(), [&](const queue_list& queues) {
        const vex::Reductor<bulky, merge_bulky> merge(queues);
        BOOST_TEST(merge(vex::vector<bulky>(queues, host)) ==
                   serial::inclusive_scan(host, merge_bulky{}).back());
    });
}

BOOST_AUTO_TEST_CASE(float_sums_round_little_and_repeat) {
    const std::vector<float> host(10'000'000, 0.1F);
    for_each_layout(tuned_shapes(), [&](const queue_list& queues) {
        const vex::Reductor<float> sum(queues);
        const vex::vector<float> tenths(queues, host);
        const float first = sum(tenths);
        BOOST_TEST(std::abs(first / 1e6 - 1) < 1e-5);
        BOOST_TEST(sum(tenths) == first);
    });
}

BOOST_AUTO_TEST_CASE(min_and_max_skip_nans_unless_there_is_nothing_else) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const vex::Reductor<float, vex::MIN> min(queues);
        const vex::Reductor<float, vex::MAX> max(queues);
        vex::vector<float> items(queues, std::vector<float>(5000, NAN));
        BOOST_TEST(std::isnan(min(items)));
        BOOST_TEST(std::isnan(max(items)));

        items[1234] = 0.77F;
        items[4321] = 0.5F;
        BOOST_TEST(min(items) == 0.5F);
        BOOST_TEST(max(items) == 0.77F);
    });
}

BOOST_AUTO_TEST_CASE(min_and_max_keep_infinities) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const vex::Reductor<float, vex::MIN> min(queues);
        const vex::Reductor<float, vex::MAX> max(queues);
        BOOST_TEST(min(vex::vector<float>(queues, {infinity, infinity})) == infinity);
        BOOST_TEST(max(vex::vector<float>(queues, {-infinity, -infinity})) == -infinity);
    });
}

BOOST_AUTO_TEST_CASE(the_input_may_be_an_expression) {
    for_each_layout([](const queue_list& queues) {
        const std::vector<int> host = random_between(-9, 9, 10'001);
        const vex::vector<int> x(queues, host);
        const auto count = vex::get_reductor<std::ptrdiff_t, vex::SUM>(queues);
        BOOST_TEST(count(x * x == 49) == std::ranges::count(host, 7) + std::ranges::count(host, -7));
    });
}

BOOST_AUTO_TEST_CASE(an_expression_without_vectors_takes_its_size_from_element_index) {
    for_each_layout([](const queue_list& queues) {
        const vex::Reductor<std::uint64_t> sum(queues);
        BOOST_TEST(sum(vex::element_index(1, 100'000)) == 5'000'050'000U);
    });
}

BOOST_AUTO_TEST_CASE(a_custom_kind_prepares_each_item_once) {
    for_each_layout([](const queue_list& queues) {
        const vex::Reductor<int, sum_of_squares> reduce(queues);
        BOOST_TEST(reduce(vex::vector<int>(queues, std::vector<int>(1000, 3))) == 9000);
    });
}

BOOST_AUTO_TEST_CASE(a_kahan_sum_keeps_what_rounding_loses) {
    const std::vector<float> host = cancelling_items(100'003);
    for_each_layout([&](const queue_list& queues) {
        const vex::Reductor<float, vex::SUM_Kahan> sum(queues);
        vex::vector<float> items(queues, host);
        BOOST_TEST(sum(items) == exact_sum(host));
        BOOST_TEST(sum(items, 0.5F) == exact_sum(host) + 0.5F);
        BOOST_TEST(sum(vex::vector<float>(queues, 0)) == 0);

        items[77] = infinity;
        BOOST_TEST(sum(items) == infinity);
    });
}

BOOST_AUTO_TEST_CASE(a_kahan_sum_survives_fast_maths) {
    const queue_list queues = make_queues();
    constexpr std::array of_dialect{"-cl-fast-relaxed-math", "--use_fast_math", "-ffast-math"};
    const auto dialect = static_cast<std::size_t>(queues[0].device().traits().language);
    const vex::scoped_compile_options fast(queues, of_dialect.at(dialect));
    const std::vector<float> host = cancelling_items(1003);
    const vex::Reductor<float, vex::SUM_Kahan> sum(queues);
    BOOST_TEST(sum(vex::vector<float>(queues, host)) == exact_sum(host));
}

BOOST_AUTO_TEST_CASE(combined_kinds_each_fill_a_lane) {
    using kinds = vex::CombineReductors<vex::MIN, vex::SUM_Kahan, largest_magnitude>;
    std::vector<float> host = cancelling_items(100'003);
    host[1] = -2e9F;
    const queue_list queues = make_queues();
    const vex::Reductor<float, kinds> reduce(queues);
    const cl_float4 found = reduce(vex::vector<float>(queues, host));
    BOOST_TEST(holds(std::vector(found.s, found.s + 4), {-2e9F, exact_sum(host), 2e9F, 0}));

    const cl_float2 none = vex::Reductor<float, vex::MIN_MAX>(queues)(vex::vector<int>(queues, 0));
    BOOST_TEST(none.s[0] == std::numeric_limits<float>::max());
    BOOST_TEST(none.s[1] == std::numeric_limits<float>::lowest());
}

BOOST_AUTO_TEST_CASE(min_max_converts_its_input_and_folds_init) {
    const vex::Reductor<double, vex::MIN_MAX> range(make_queues());
    const cl_double2 found = range(vex::element_index(5, 1000), {{-1, -1}});
    BOOST_TEST(found.s[0] == -1);
    BOOST_TEST(found.s[1] == 1004);
}

BOOST_AUTO_TEST_CASE(vector_types_are_reduced_lane_by_lane) {
    const queue_list queues = make_queues();
    const vex::vector<cl_float2> items(queues, {cl_float2{{1e9F, -3}}, {{1, -2}}, {{-1e9F, -4}}});
    const cl_float2 highest = vex::Reductor<cl_float2, vex::MAX>(queues)(items);
    const cl_float2 sum = vex::Reductor<cl_float2, vex::SUM_Kahan>(queues)(items);
    BOOST_TEST(holds(std::vector{highest.s[0], highest.s[1], sum.s[0], sum.s[1]}, {1e9F, -2, 1, -9}));
}

BOOST_AUTO_TEST_CASE(a_kahan_sum_of_complex_numbers_keeps_both_parts) {
    using complex = std::complex<float>;
    const queue_list queues = make_queues();
    const vex::vector<complex> items(queues, {complex(1e9F, 2), complex(1, -1e9F), complex(-1e9F, 1e9F)});
    BOOST_TEST((vex::Reductor<complex, vex::SUM_Kahan>(queues)(items)) == complex(1, 2));
}

BOOST_AUTO_TEST_CASE(any_of_and_all_of_notice_one_item) {
    for_each_layout([](const queue_list& queues) {
        const vex::any_of any(queues);
        const vex::all_of all(queues);
        vex::vector<float> items(queues, 100'003);
        items.clear();
        BOOST_TEST((!any(items) && !all(items)));
        items[100'002] = -0.25F;
        BOOST_TEST((any(items) && !all(items)));

        vex::multivector<float, 2> pairs(queues, {1, NAN, -1, 0.5F});
        BOOST_TEST((any(pairs) && all(pairs)));
        pairs(1)[1] = 0;
        BOOST_TEST((any(pairs) && !all(pairs)));

        items.resize(queues, 0);
        BOOST_TEST((!any(items) && all(items)));
    });
}

BOOST_AUTO_TEST_CASE(empty_input_gives_the_identity_and_launches_nothing) {
    for_each_layout([](const queue_list& queues) {
        const vex::vector<int> empty(queues, 0);
        const vex::Reductor<int> sum(queues);
        const vex::Reductor<int, vex::MIN> min(queues);
        const vex::Reductor<int, vex::MAX> max(queues);
        BOOST_TEST(sum(empty) == 0);
        BOOST_TEST(min(empty) == std::numeric_limits<int>::max());
        BOOST_TEST(max(empty) == std::numeric_limits<int>::lowest());
        BOOST_TEST(vex::backend::get_statistics(queues).launches == 0U);
    });
}

BOOST_AUTO_TEST_CASE(empty_input_throws_if_the_operator_has_no_known_identity) {
    const queue_list queues = make_queues();
    const vex::Reductor<affine, compose> fold(queues);
    BOOST_TEST(throws([&] { fold(vex::vector<affine>(queues, 0)); }, {"empty", "initial value"}));
}

BOOST_AUTO_TEST_CASE(unequal_sizes_throw) {
    const queue_list queues = make_queues();
    const vex::Reductor<int> sum(queues);
    BOOST_TEST(throws([&] { sum(vex::vector<int>(queues, 8) * vex::vector<int>(queues, 4)); }, {"8", "4"}));
}

BOOST_AUTO_TEST_CASE(an_index_of_length_zero_is_an_empty_input) {
    const vex::Reductor<int> sum(make_queues());
    BOOST_TEST(sum(vex::element_index(0, 0) + 1) == 0);
    BOOST_TEST(throws([&] { sum(vex::element_index() + 1); }, {"size"}));
}

BOOST_AUTO_TEST_CASE(an_input_that_changes_a_vector_is_refused) {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, {0, 0, 0});
    BOOST_TEST(throws([&] { vex::Reductor<int>{queues}(++items); }, {"++"}));
    BOOST_TEST(holds(items, {0, 0, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
