// Whatever goes wrong on one rank, all get an error, and none waits for ever.
#include "mpi/ranks.hpp"
#include "support/jobs.hpp"
#include "support/mock_driver.hpp"
#include "support/sample_files.hpp"

#include <vexil/vexil.hpp>

#include <future>

using namespace test;

namespace {

bool is_last_rank() {
    return world().rank() + 1 == world().ranks();
}

VEX_FUNCTION_S(int, misspelt, (int, a), "return a +* ;");

} // namespace

BOOST_AUTO_TEST_SUITE(mpi_faults, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(one_device_runs_out_of_memory) {
    mock_machine machine;
    if (is_last_rank()) machine.capacity = 1 << 16;
    const vex::mpi::Context context(MPI_COMM_WORLD, vex::Filter::Any, {}, driver_of(machine));
    BOOST_TEST(throws([&] { vex::Reductor<int>{context}(vex::vector<int>(context, 1 << 20)); },
                      {"out of memory on Mock H100"}));
}

BOOST_AUTO_TEST_CASE(a_kernel_fails_to_build_on_the_one_rank_that_has_items) {
    const vex::mpi::Context context = make_world();
    const vex::vector<int> item(context, std::vector{1});
    BOOST_TEST(throws([&] { vex::Reductor<int>{context}(misspelt(item)); }, {"return a +* ;"}));
}

BOOST_AUTO_TEST_CASE(one_rank_has_no_device) {
    const auto open = [] {
        vex::mpi::Context(MPI_COMM_WORLD, wanted_devices() && vex::Filter::Count(is_last_rank() ? 0 : 1), {},
                          driver());
    };
    BOOST_TEST(throws(open, {"no devices"}));
}

BOOST_AUTO_TEST_CASE(a_failure_of_the_users_names_its_rank_and_ends_the_context) {
    const vex::mpi::Context context = make_world();
    try {
        context.locally([] { vex::precondition(!is_last_rank(), "a bad line"); });
        context.barrier();
        BOOST_ERROR("nothing was thrown");
    } catch (const vex::mpi::failure& failure) {
        BOOST_TEST(failure.rank() == world().ranks() - 1);
    }
    BOOST_TEST(throws<vex::mpi::failure>([&] { context.barrier(); }, {"a bad line"}));
}

BOOST_AUTO_TEST_CASE(a_mistake_that_all_ranks_make_leaves_the_context_usable) {
    vex::vector<int> items(world(), {1, 2});
    BOOST_TEST(throws([&] { items = vex::vector<int>(world(), 3) + 1; }, {"sizes must match"}));
    BOOST_TEST(holds(items, {1, 2}));
}

BOOST_AUTO_TEST_CASE(ranks_that_leave_or_fall_out_of_step_are_noticed) {
    BOOST_TEST(throws([] { vex::mpi::Context{MPI_COMM_NULL}; }, {"null"}));
    if (world().ranks() == 1) return;
    if (const vex::mpi::Context context = make_world(); !is_last_rank())
        BOOST_TEST(throws([&] { context.barrier(); }, {"has closed its context"}));

    const vex::mpi::Context context = make_world();
    const vex::vector<int> items(context, std::vector<int>(is_last_rank() ? 1000 : 2000));
    BOOST_TEST(throws([&] { download(items); }, {"out of step"}));
}

// The last rank drops out of one context while the others wait for it in another.
BOOST_AUTO_TEST_CASE(an_exception_with_two_contexts_open_reaches_every_rank) {
    const std::string long_message = "a bad line" + std::string(100'000, '.');
    for (const bool is_shared : {false, true}) {
        const auto work = [&] {
            const vex::mpi::Context outer = make_world();
            const vex::mpi::Context inner = make_world();
            if (is_last_rank() && is_shared) inner.fail(long_message);
            vex::precondition(!is_last_rank(), "a bad line");
            outer.barrier();
        };
        BOOST_TEST(throws<std::exception>(work, {is_last_rank() ? "a bad line" : "has closed its context"}));
    }
}

BOOST_AUTO_TEST_CASE(another_thread_is_refused_unless_mpi_allows_it) {
    int level = 0;
    MPI_Query_thread(&level);
    BOOST_REQUIRE(level == MPI_THREAD_FUNNELED);
    const auto on_another_thread = [](auto work) { std::async(std::launch::async, work).get(); };
    BOOST_TEST(throws([&] { on_another_thread([] { world().barrier(); }); }, {"MPI_THREAD_SERIALIZED"}));
    BOOST_TEST(throws([&] { on_another_thread([] { make_world(); }); }, {"MPI_THREAD_SERIALIZED"}));
    world().barrier();
}

BOOST_AUTO_TEST_CASE(a_save_that_one_rank_abandons_leaves_no_file) {
    const scratch_folder folder;
    const vex::mpi::Context context = make_world();
    const auto records = vex::random_records<int, int>(context, 1000);
    const auto save_or_fail = [&] {
        if (is_last_rank()) context.fail("the node is going down");
        vex::save(records, folder.path() / "records");
    };
    BOOST_TEST(throws(save_or_fail, {"the node is going down"}));
    BOOST_TEST(folder.files().empty());
}

BOOST_AUTO_TEST_SUITE_END()
