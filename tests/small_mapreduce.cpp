// As small.cpp, for the functions that build, hash and merge strings, as a GPU runs them.
#include "support/devices.hpp"
#include "support/jobs.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_mapreduce)

BOOST_AUTO_TEST_CASE(a_job_on_strings_gives_the_serial_result) {
    const std::string words = random_words(150, 60);
    const vex::text text(small_shapes()[1].applied_to(make_queues()), words, vex::split_at::words);
    BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), text), serial::composed_by_piece({words})));
}

BOOST_AUTO_TEST_SUITE_END()
