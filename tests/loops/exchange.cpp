// Bytes that pass between queues, with no wait by the calling thread.
#include "support/checks.hpp"
#include "support/waits.hpp"

#include <vexil/element_index.hpp>
#include <vexil/views/subrange.hpp>

#include <numeric>

using namespace test;

namespace {

/// Rotates a vector by a third, again and again, so that each round overwrites what the last one sent.
void check_rotations(const queue_list& queues, std::size_t size, std::size_t rounds) {
    std::vector<unsigned> expected(size);
    std::iota(expected.begin(), expected.end(), 0U);
    vex::vector<unsigned> x(queues, expected);
    vex::vector<unsigned> y(queues, size);
    const std::size_t cut = size / 3;
    const auto cost = cost_of(queues, [&] {
        for (std::size_t round = 0; round < rounds; ++round) {
            vex::subrange(y, 0, size - cut) = vex::subrange(x, cut, size) + 1;
            vex::subrange(y, size - cut, size) = vex::subrange(x, 0, cut) + 1;
            x.swap(y);
        }
    });
    BOOST_TEST(cost.waits == 0);
    BOOST_TEST(cost.transferred_bytes >= rounds * cut * sizeof(unsigned));

    std::ranges::rotate(expected, expected.begin() + static_cast<std::ptrdiff_t>(rounds * cut % size));
    for (unsigned& item : expected)
        item += rounds;
    BOOST_TEST(holds(x, expected));
}

} // namespace

BOOST_AUTO_TEST_SUITE(exchanges)

BOOST_AUTO_TEST_CASE(between_contexts) {
    check_rotations(make_queues(3), 1001, 200);
    check_rotations(make_queues(2), 5'000'003, 3);
}

BOOST_AUTO_TEST_CASE(between_queues_of_one_context) {
    const vex::command_queue queue = make_queues().front();
    check_rotations({queue, vex::backend::duplicate_queue(queue)}, 1001, 200);
}

BOOST_AUTO_TEST_CASE(copies_and_waits_of_the_host_are_counted) {
    const queue_list queues = make_queues();
    std::vector<int> host(1000);
    vex::vector<int> x(queues, host.size());
    const auto cost = cost_of(queues, [&] {
        vex::copy(host, x);
        vex::copy(x, host);
        queues.front().finish();
    });
    BOOST_TEST(cost.waits == 3);
    BOOST_TEST(cost.transferred_bytes == 8000);
}

BOOST_AUTO_TEST_SUITE_END()
