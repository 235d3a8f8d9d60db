// $VEXIL_TEST_SEEDS, as in "100 200", gives another range of seeds than the few that CI has time for.
#include "support/random_program.hpp"

#include <sstream>

BOOST_AUTO_TEST_SUITE(random_programs)

BOOST_AUTO_TEST_CASE(agree_with_the_host) {
    const std::string range = test::variable("VEXIL_TEST_SEEDS");
    unsigned seed = 0;
    unsigned end = 0;
    BOOST_REQUIRE(std::istringstream(range.empty() ? "0 4" : range) >> seed >> end);
    for (; seed < end; ++seed)
        BOOST_TEST(test::random_program_agrees(seed, 4));
}

BOOST_AUTO_TEST_SUITE_END()
