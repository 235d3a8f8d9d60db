// As small.cpp, for the functions that build, hash and merge strings, as a GPU and a CPU run them.
#include "support/devices.hpp"
#include "support/jobs.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_mapreduce)

BOOST_AUTO_TEST_CASE(a_job_on_strings_gives_the_serial_result) {
    const std::string words = random_words(150, 60);
    for_each_plan({small_shapes()[1], small_shapes()[2]}, [&](const queue_list& queues) {
        const vex::text text(queues, words, vex::split_at::words);
        BOOST_TEST(
            has_records(vex::map_reduce(compose_by_piece(), text), serial::composed_by_piece({words})));
    });
}

// One even number, in the last pack or after it, keeps the map from being taken as an expression.
BOOST_AUTO_TEST_CASE(a_single_item_that_emits_nothing_is_noticed) {
    const queue_list queues = small_shapes()[1].applied_to(make_queues());
    for (const std::size_t size : {800, 801}) {
        std::vector<int> numbers(size, 1);
        numbers.back() = 2;
        BOOST_TEST(vex::map_records(keep_odd_numbers(), vex::vector(queues, numbers)).size() == size - 1);
    }
}

BOOST_AUTO_TEST_SUITE_END()
