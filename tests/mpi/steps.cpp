// Ranks that make different calls all get an error, before any gets a number.
#include "mpi/ranks.hpp"
#include "support/graphs.hpp"
#include "support/jobs.hpp"

#include <vexil/vexil.hpp>

#include <cstring>

using namespace test;

namespace {

constexpr std::size_t items_in_step = 1000;

/// Some vectors in a context that the last rank is about to break.
struct stray_scene {
    const vex::mpi::Context context = make_world();
    const bool strays = context.rank() + 1 == context.ranks();
    vex::vector<int> x{context, std::vector<int>(items_in_step, 1)};
    vex::vector<int> y{context, std::vector<int>(items_in_step, 2)};
    vex::vector<int> z;

    template <class T>
    T either(T usual, T other) const {
        return strays ? other : usual;
    }

    template <class Usual, class Other>
    void run_either(const Usual& usual, const Other& other) const {
        strays ? void(other()) : void(usual());
    }
};

/// The work ends with a call that gives the host a number.
verdict is_noticed(const std::function<void(stray_scene&)>& work, const char* difference) {
    stray_scene scene;
    if (scene.context.ranks() > 1)
        return throws<vex::mpi::failure>([&] { work(scene); }, {"out of step", difference});
    work(scene); // a lone rank is in step with itself
    return true;
}

int first_item(const vex::vector<int>& items) {
    return items[0];
}

} // namespace

struct padded_scalar {
    char tag;
    int number;
};
VEX_STRUCT(padded_scalar, tag, number);

VEX_FUNCTION(int, number_in_padded, (padded_scalar, given), return given.number;);

BOOST_AUTO_TEST_SUITE(mpi_steps, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(different_operators_and_primitives_are_noticed) {
    BOOST_TEST(is_noticed(
        [](auto& s) {
            s.run_either([&] { return vex::Reductor<int>(s.context)(s.x); },
                         [&] { return vex::Reductor<int, vex::MAX>(s.context)(s.x); });
        },
        "Reductor: the function"));
    BOOST_TEST(is_noticed(
        [](auto& s) {
            s.run_either([&] { return vex::min_element(s.x); }, [&] { return vex::max_element(s.x); });
        },
        "max_element"));
    BOOST_TEST(is_noticed(
        [](auto& s) { s.run_either([&] { vex::sort(s.x); }, [&] { vex::sort(s.x, vex::greater<int>()); }); },
        "sort: the function"));
    BOOST_TEST(
        is_noticed([](auto& s) { vex::exclusive_scan(s.x, s.y, s.either(0, 7)); }, "the initial value"));
    BOOST_TEST(is_noticed(
        [](auto& s) {
            s.run_either([&] { return vex::map_reduce(keep_odd_numbers(), s.x); },
                         [&] { return vex::map_reduce(keep_odd_numbers(), s.y); });
        },
        "map_reduce"));
    BOOST_TEST(is_noticed([](auto& s) { vex::bfs(path_graph(100).on(s.context), s.either(0, 1)); },
                          "vertex_subset"));
}

BOOST_AUTO_TEST_CASE(different_expressions_are_noticed) {
    BOOST_TEST(is_noticed(
        [](auto& s) {
            s.run_either([&] { s.z = s.x + 1; }, [&] { s.z = s.x - 1; });
            first_item(s.z);
        },
        "the form of the expression"));
    BOOST_TEST(is_noticed([](auto& s) { first_item(s.z = s.x + s.either(1, 2)); }, "a scalar"));
    BOOST_TEST(is_noticed([](auto& s) { first_item(s.z = (s.strays ? s.x : s.y) + 1); }, "vector number"));
    BOOST_TEST(is_noticed(
        [](auto& s) {
            if (s.strays) s.x.clear();
            first_item(s.x);
        },
        "clear"));
}

BOOST_AUTO_TEST_CASE(different_items_and_sizes_are_noticed) {
    BOOST_TEST(is_noticed([](auto& s) { return int(s.x[s.either(0, 1)]); }, "index 1"));
    BOOST_TEST(is_noticed([](auto& s) { first_item(s.strays ? s.x : s.y); }, "vector number"));
    BOOST_TEST(is_noticed(
        [](auto& s) {
            s.x[s.either(0, 1)] = 5;
            first_item(s.x);
        },
        "has written items that are on rank 0"));
    BOOST_TEST(is_noticed(
        [](auto& s) {
            std::vector<int> picked(1);
            vex::gather(s.context, items_in_step, {s.either(0U, 1U)})(s.x, picked);
        },
        "the indices"));
    for (const std::size_t size : {std::size_t{0}, items_in_step + 1})
        BOOST_TEST(is_noticed(
            [&](auto& s) {
                vex::Reductor<int>(s.context)(vex::vector<int>(s.context, s.either(items_in_step, size)));
            },
            "size 1000"));
}

BOOST_AUTO_TEST_CASE(work_on_a_ranks_own_items_may_differ) {
    stray_scene scene;
    const auto [first, last] = scene.context.own_range(items_in_step);
    auto own = vex::subrange(scene.x, first, last);
    const int rank = scene.context.rank();
    scene.context.locally([&] { own = rank; });
    scene.x[first + 1] = -rank;
    scene.x[items_in_step - 1] = 7;

    std::vector<int> expected;
    for (std::size_t part = 0; part < scene.context.size(); ++part) {
        expected.insert(expected.end(), scene.x.part_size(part), static_cast<int>(part));
        expected[scene.x.part_start(part) + 1] *= -1;
    }
    expected.back() = 7;
    BOOST_TEST(holds(scene.x, expected));

    padded_scalar same;
    std::memset(&same, rank, sizeof same);
    same.tag = 'a';
    same.number = 3;
    scene.y = number_in_padded(same);
    BOOST_TEST(holds(scene.y, std::vector<int>(items_in_step, 3)));
}

BOOST_AUTO_TEST_SUITE_END()
