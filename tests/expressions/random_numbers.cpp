#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/random_samples.hpp"
#include "terms/formula.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>
#include <sstream>

using namespace test;
using vex::Random;
using vex::RandomNormal;
using vex::random::threefry;

namespace {

/// A line of Random123's kat_vectors: the counter, the key and the answer, one after another.
struct known_answer {
    std::string line;
    vex::detail::generator_shape shape;
    std::vector<std::uint64_t> words;
};

std::ifstream open_known_answers() {
    const char* folder = std::getenv("VEXIL_TEST_DATA");
    return folder == nullptr ? std::ifstream("")
                             : std::ifstream(std::string(folder) + "/random123/kat_vectors");
}

verdict has_known_answers(boost::unit_test::test_unit_id) {
    return holds_or_skips(open_known_answers().is_open(),
                          "set VEXIL_TEST_DATA to the folder that holds random123/kat_vectors");
}

std::vector<known_answer> read_known_answers() {
    using vex::detail::random_method;
    std::vector<known_answer> answers;
    std::ifstream file = open_known_answers();
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with("philox") && !line.starts_with("threefry")) continue;
        std::istringstream fields(line);
        std::string name;
        std::size_t rounds = 0;
        fields >> name >> rounds >> std::hex;
        answers.push_back({line,
                           {name.starts_with("philox") ? random_method::philox : random_method::threefry,
                            name.ends_with("64") ? 8U : 4U, name[name.size() - 4] == '4' ? 4U : 2U, rounds},
                           {std::istream_iterator<std::uint64_t>(fields), {}}});
    }
    return answers;
}

/// Runs generator number `row[0]` on the counter and the key that follow, and overwrites the counter.
vex::detail::function_ref run_generators(const std::vector<vex::detail::generator_shape>& shapes) {
    using namespace vex::detail;
    function_info run{.name = "run",
                      .result = type_of<int>(),
                      .parameters = {{type_of<std::uint64_t*>(), "row"}},
                      .body = ""};
    std::ostringstream body;
    for (std::size_t g = 0; g < shapes.size(); ++g) {
        run.dependencies.push_back({"generator" + std::to_string(g), make_generator(shapes[g])});
        body << "if (row[0] == " << g << ") {\n"
             << (shapes[g].word_bytes == 8 ? "ulong" : "uint") << " words[8];\n"
             << "for (int k = 0; k < 8; ++k) words[k] = row[1 + k];\n"
             << "generator" << g << "(words, words + " << shapes[g].words << ");\n"
             << "for (int k = 0; k < 8; ++k) row[1 + k] = words[k];\n}\n";
    }
    run.body = body.str() + "return 0;";
    return make_function(run);
}

} // namespace

BOOST_AUTO_TEST_SUITE(random_numbers)

BOOST_AUTO_TEST_CASE(the_streams_begin_as_those_of_vexcl_do) {
    const auto [words, other_words, reals] =
        draw<Random<cl_uint>, Random<cl_uint, threefry>, Random<double>>(make_queues(), 3, 0, 42);
    BOOST_TEST(holds(words, {1605602663, 3825577206, 2548369884}));
    BOOST_TEST(holds(other_words, {2384952615, 1868594139, 314052978}));
    BOOST_TEST(reals[0] == 0.99367806044729279);
    BOOST_TEST(reals[1] == 0.2771676885640974);
}

BOOST_AUTO_TEST_CASE(every_size_of_type_follows_its_stream_on_any_partitions) {
    for_each_layout([](const queue_list& queues) {
        check_streams<Random<char>, Random<cl_short2>, Random<float>, Random<cl_long>, Random<cl_uchar16>,
                      Random<cl_double2>, Random<cl_float8>, Random<cl_ulong4>>(queues, 1003, 0xffff'ff00,
                                                                                0x1234'5678'9abc'def0);
    });
}

BOOST_AUTO_TEST_CASE(every_bit_of_the_index_and_of_the_seed_counts) {
    const auto k = vex::element_index(0, 128);
    const auto index = if_else(k < 64, std::uint64_t{1} << k % 64, 0);
    const auto seed = if_else(k < 64, 0, std::uint64_t{1} << k % 64);
    vex::vector<double> drawn(make_queues(), 128);
    vex::vector<double> other(drawn.queue_list(), 128);
    vex::vector<double> normal(drawn.queue_list(), 128);
    vex::tie(drawn, other, normal) =
        std::make_tuple(Random<double>()(index, seed), Random<double, threefry>()(index, seed),
                        RandomNormal<double>()(index, seed));
    for (const std::vector<double>& values : {download(drawn), download(other), download(normal)})
        BOOST_TEST(std::set(values.begin(), values.end()).size() == 128U);
}

BOOST_AUTO_TEST_CASE(a_negative_int_counts_as_its_32_bits) {
    const Random<cl_uint> bits;
    VEX_FUNCTION_D(cl_uint, in_body, (int, i)(int, seed), (bits), return bits(i, seed););
    const vex::vector<int> minus_two(make_queues(), std::vector{-2});
    vex::vector<cl_uint> direct, indirect, wide;
    vex::tie(direct, indirect, wide) =
        std::make_tuple(bits(minus_two, -1), in_body(minus_two, -1), bits(minus_two, ~std::uint64_t{0}));
    const cl_uint expected = philox(std::array{~1U, ~0U})[0];
    BOOST_TEST(holds(direct, {expected}));
    BOOST_TEST(holds(indirect, {expected}));
    BOOST_TEST(download(wide)[0] != expected);
}

BOOST_AUTO_TEST_CASE(bits_that_would_round_to_one_give_the_real_below_it) {
    constexpr std::uint32_t index = 18536547;
    BOOST_TEST(static_cast<float>(philox(std::array{index, 42U})[0]) == 0x1p32F);
    const auto [reals] = draw<Random<float>>(make_queues(), 1, index, 42);
    BOOST_TEST(holds(reals, {std::nextafter(1.0F, 0.0F)}));
}

BOOST_AUTO_TEST_CASE(normal_numbers_follow_box_and_muller_and_are_finite) {
    constexpr std::uint32_t index = 2561381970;
    constexpr std::uint32_t seed = 2916908533;
    BOOST_TEST(philox(std::array{index, seed})[0] == 0U); // which has no logarithm

    check_streams<RandomNormal<float>, RandomNormal<double>, RandomNormal<cl_float4>>(make_queues(), 1003,
                                                                                      index - 5, seed, 64);
}

BOOST_AUTO_TEST_CASE(streams_serve_user_functions_and_multivectors) {
    const Random<cl_uint> bits;
    const vex::random::philox::function<cl_uint, 2> raw;
    VEX_FUNCTION_D(cl_uint, combined, (std::size_t, i)(int, seed), (bits)(raw),
                   uint counter[2] = {(uint)i, (uint)seed};
                   uint key[1] = {0x12345678}; raw(counter, key); return bits(i, seed) ^ counter[1];);

    const std::array seeds{3, 4};
    vex::multivector<cl_uint, 2> x(make_queues(), 100);
    x = combined(vex::element_index(), seeds) ^ bits(vex::element_index(), seeds);
    for (std::size_t c = 0; c < seeds.size(); ++c)
        BOOST_TEST(holds(x(c), tabulate(100, [&](std::size_t i) {
                             return philox(counter_of<std::uint32_t, 2>(i, 3 + c))[1];
                         })));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(random123)

BOOST_AUTO_TEST_CASE(the_generators_give_the_known_answers,
                     *boost::unit_test::precondition(has_known_answers)) {
    constexpr std::size_t row_words = 9;
    const std::vector<known_answer> answers = read_known_answers();
    BOOST_TEST_REQUIRE(!answers.empty());

    std::vector<vex::detail::generator_shape> shapes;
    std::vector<std::uint64_t> rows;
    for (const auto& [line, shape, words] : answers) {
        BOOST_TEST_REQUIRE(words.size() == 2 * shape.words + shape.key_words(), line);
        if (shapes.empty() || shapes.back() != shape) shapes.push_back(shape);
        rows.push_back(shapes.size() - 1);
        for (std::size_t k = 1; k < row_words; ++k)
            rows.push_back(k <= shape.words + shape.key_words() ? words[k - 1] : 0);
    }

    vex::vector<std::uint64_t> table(make_queues(), rows);
    const auto row = &vex::raw_pointer(table)[vex::element_index(0, answers.size()) * row_words];
    vex::detail::evaluate(vex::detail::apply_function(run_generators(shapes), {vex::detail::lower(row)}));

    rows = download(table);
    for (std::size_t r = 0; r < answers.size(); ++r) {
        const auto& [line, shape, words] = answers[r];
        BOOST_TEST(std::equal(words.end() - static_cast<std::ptrdiff_t>(shape.words), words.end(),
                              &rows[r * row_words + 1]),
                   line);
    }
}

BOOST_AUTO_TEST_SUITE_END()

// These kernels take long to compile, so the suite runs only when it is named.
BOOST_AUTO_TEST_SUITE(wide_random_numbers, *boost::unit_test::precondition(is_long_run))

using lane_types = boost::mpl::list<cl_char, cl_uchar, cl_short, cl_ushort, cl_int, cl_uint, cl_long,
                                    cl_ulong, float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(every_type_follows_its_stream, Lane, lane_types) {
    []<int... Count>(std::integer_sequence<int, Count...>) {
        constexpr int most = 32 / sizeof(Lane);
        check_streams<Random<typename vex::cl_vector_of<Lane, std::min(Count, most)>::type>...>(make_queues(),
                                                                                                5003, 0, 7);
        if constexpr (std::floating_point<Lane>)
            check_streams<RandomNormal<typename vex::cl_vector_of<Lane, Count>::type>...>(make_queues(), 5003,
                                                                                          0, 7, 64);
    }(std::integer_sequence<int, 1, 2, 4, 8, 16>{});
}

BOOST_AUTO_TEST_SUITE_END()
