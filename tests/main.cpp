// The one test program. It needs no build tree: only the module that the lifetime suite loads, beside it.
// support/backends.hpp tells how to choose the device.
#define BOOST_TEST_MODULE vexil
#define BOOST_TEST_NO_MAIN
#define BOOST_TEST_ALTERNATIVE_INIT_API
#include <boost/test/included/unit_test.hpp>

#include "support/devices.hpp"
#include "support/process.hpp"

#include <cstdlib>
#include <string_view>

int main(int argc, char** argv) {
    if (argc == 3 && argv[1] == std::string_view("--helper")) return test::helper::run(argv[2]);

    // Tests stay out of the user's own kernel cache.
    setenv("VEXIL_CACHE_DIR", (test::program_folder() / "cache" / "vexil").c_str(), 0);
    const int status = boost::unit_test::unit_test_main(init_unit_test, argc, argv);
    test::release_shared_contexts();
    return status;
}
