#include "drivers/cuda/diagnosis.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/mock_driver.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>

using namespace test;

namespace {

namespace Filter = vex::Filter;

std::size_t count_devices(const Filter::General& filter) {
    return vex::backend::device_list(filter, driver()).size();
}

vex::Context first_device() {
    return {driver(), wanted_devices() && Filter::Count(1)};
}

const helper count_exclusive_devices{"count_exclusive_devices",
                                     [] { std::cout << count_devices(Filter::Exclusive(Filter::Any)); }};

} // namespace

BOOST_AUTO_TEST_SUITE(context)

BOOST_AUTO_TEST_CASE(each_device_gets_a_context_and_a_queue) {
    const vex::Context devices(driver(), wanted_devices());
    BOOST_REQUIRE(static_cast<bool>(devices));
    BOOST_TEST(devices.size() == count_devices(wanted_devices()));
    for (std::size_t d = 0; d < devices.size(); ++d)
        BOOST_CHECK(devices.queue(d).context() == devices.context(d));
}

BOOST_AUTO_TEST_CASE(a_context_without_devices_is_empty_and_holds_no_vectors) {
    const vex::Context none(driver(), !Filter::Any);
    BOOST_TEST(none.empty());
    BOOST_TEST(!none);
    BOOST_TEST(throws([&] { const vex::vector<int> items(none, 8); }));
}

BOOST_AUTO_TEST_CASE(a_context_prints_a_numbered_line_per_device) {
    const vex::Context one = first_device();
    std::ostringstream text;
    text << one;
    BOOST_TEST(text.str() == "1. " + one.device(0).name() + " (" + one.device(0).platform() + ")\n");
}

BOOST_AUTO_TEST_CASE(the_outer_context_is_current_again_when_an_inner_one_dies) {
    const vex::Context outer = first_device();
    {
        const vex::Context inner = first_device();
        BOOST_TEST(&vex::current_context() == &inner);
    }
    BOOST_TEST(&vex::current_context() == &outer);
    BOOST_CHECK(vex::vector<int>(8).queue_list() == outer.queue());
}

BOOST_AUTO_TEST_CASE(contexts_may_die_in_any_order) {
    std::optional<vex::Context> older(std::in_place, driver(), !Filter::Any);
    std::optional<vex::Context> newer(std::in_place, driver(), !Filter::Any);
    const vex::Context* survivor = &*newer;
    older.reset();
    BOOST_TEST(&vex::current_context() == survivor);
    newer.reset();
    BOOST_TEST(throws([] { vex::current_context(); }, {"Context"}));
}

BOOST_AUTO_TEST_CASE(the_current_context_can_be_chosen) {
    const vex::Context older(driver(), !Filter::Any);
    const vex::Context newer(driver(), !Filter::Any);
    vex::StaticContext<>::set(older);
    BOOST_TEST(&vex::current_context() == &older);
}

BOOST_AUTO_TEST_CASE(filters_match_case_sensitive_substrings) {
    const vex::device device = make_queues()[0].device();
    BOOST_TEST(Filter::Name(device.name().substr(1))(device));
    BOOST_TEST(Filter::Vendor(device.vendor())(device));
    BOOST_TEST(Filter::Platform(device.platform())(device));
    BOOST_TEST(!Filter::Name(device.name() + "!")(device));

    std::string flipped = device.name();
    flipped[0] ^= 'a' ^ 'A';
    BOOST_TEST(!Filter::Name(flipped)(device));
}

BOOST_AUTO_TEST_CASE(filters_tell_the_types_and_versions_of_devices) {
    BOOST_TEST(count_devices(Filter::Type("CPU")) == count_devices(Filter::CPU));
    BOOST_TEST(count_devices(Filter::Type("GPU")) == count_devices(Filter::GPU));
    BOOST_TEST(count_devices(Filter::Type("anything")) == count_devices(Filter::Any));
    BOOST_TEST(count_devices(Filter::CLVersion(1, 2) || Filter::CC(7, 0) || Filter::Platform("Vexil CPU")) >
               0U);
    BOOST_TEST(count_devices(Filter::CLVersion(99, 0) || Filter::CC(99, 0)) == 0U);
}

BOOST_AUTO_TEST_CASE(filters_combine_left_to_right_with_short_circuit) {
    std::size_t calls = 0;
    const auto counting = [&](const vex::device&) { return ++calls > 0; };
    const std::size_t all = count_devices(Filter::Any);

    BOOST_TEST(count_devices(!Filter::Any && counting) == 0U);
    BOOST_TEST(count_devices(Filter::Any || counting) == all);
    BOOST_TEST(calls == 0U);
    BOOST_TEST(count_devices(Filter::Count(1) && counting) == 1U);
    BOOST_TEST(calls == 1U);
}

BOOST_AUTO_TEST_CASE(counting_filters_can_be_used_again) {
    const Filter::General first = Filter::Any && Filter::Position(0);
    BOOST_TEST(count_devices(first) == 1U);
    BOOST_TEST(count_devices(first) == 1U);
    BOOST_TEST(count_devices(Filter::Position(static_cast<int>(count_devices(Filter::Any)))) == 0U);
}

BOOST_AUTO_TEST_CASE(the_environment_narrows_the_devices) {
    const vex::device device = make_queues()[0].device();
    const auto count_with = [](const char* variable, const std::string& value) {
        const scoped_variable setting(variable, value);
        return count_devices(Filter::Env);
    };

    BOOST_TEST(count_with("OCL_DEVICE", device.name()) > 0U);
    BOOST_TEST(count_with("OCL_DEVICE", "no such device") == 0U);
    BOOST_TEST(count_with("OCL_MAX_DEVICES", "1") == 1U);
    BOOST_TEST(count_with("OCL_POSITION", "0") == 1U);
    BOOST_TEST(count_with("OCL_POSITION", "99") == 0U);

    const bool is_opencl = device.traits().language == vex::detail::dialect::opencl;
    for (const char* opencl_only : {"OCL_PLATFORM", "OCL_VENDOR", "OCL_EXTENSION"})
        BOOST_TEST(count_with(opencl_only, "no such thing") == (is_opencl ? 0 : count_devices(Filter::Env)));
}

BOOST_AUTO_TEST_CASE(exclusive_opencl_devices_are_kept_from_other_processes) {
    const scratch_folder locks;
    const scoped_variable folder("VEXCL_LOCK_DIR", locks.path());
    const std::size_t all = count_devices(Filter::Any);
    BOOST_TEST(run(count_exclusive_devices).output == std::to_string(all));

    BOOST_TEST(count_devices(Filter::Exclusive(Filter::Any)) == all);
    const bool is_opencl = make_queues()[0].device().traits().language == vex::detail::dialect::opencl;
    BOOST_TEST(run(count_exclusive_devices).output == std::to_string(is_opencl ? 0 : all));
}

#ifdef VEXIL_TEST_CUDA

const helper ask_for_cuda{"ask_for_cuda", [] {
                              try {
                                  const vex::Context devices(vex::backend::cuda(), Filter::Any);
                              } catch (const vex::backend::error& error) {
                                  std::cout << error;
                              }
                          }};

BOOST_AUTO_TEST_CASE(without_the_cuda_driver_a_program_starts_and_explains_itself) {
    // An empty file hides the driver on machines that have one.
    const scratch_folder folder;
    std::ofstream(folder.path() / "libcuda.so.1").close();
    const scoped_variable search("LD_LIBRARY_PATH",
                                 folder.path().string() + ':' + variable("LD_LIBRARY_PATH"));

    const process_result result = run(ask_for_cuda);
    BOOST_TEST(result.status == 0);
    BOOST_TEST(mentions(result.output, {"libcuda", "driver"}));
}

#endif

BOOST_AUTO_TEST_CASE(a_device_that_cannot_run_kernels_is_passed_over_and_says_why) {
    mock_machine machine;
    machine.obstacles = {"it is too old", ""};
    const vex::backend::driver& source = driver_of(machine);
    for (const Filter::General& filter :
         std::vector<Filter::General>{Filter::Any, Filter::Count(1), Filter::Position(1)}) {
        const vex::Context devices(source, filter);
        BOOST_REQUIRE(devices.size() == 1U);
        BOOST_TEST(devices.device(0).obstacle().empty());
    }
    BOOST_TEST(throws([&] { vex::backend::context(vex::backend::all_devices(source)[0]); }, {"too old"}));

    machine.obstacles = {"", "it is too old"};
    BOOST_TEST(throws([&] { vex::Context(source, Filter::Position(1)); }, {"too old"}));
    machine.obstacles = {"it is too old"};
    BOOST_TEST(throws<vex::backend::error>([&] { vex::Context(source, Filter::Any); }, {"too old"}));
    BOOST_TEST(vex::Context(source, Filter::CPU).empty());
}

#ifdef VEXIL_TEST_CUDA
BOOST_AUTO_TEST_CASE(a_gpu_must_suit_nvrtc_and_its_driver_too) {
    const auto obstacle = [](int compute_capability, int driver_version) {
        vex::detail::device_traits device = h100_traits();
        device.compute_capability = compute_capability;
        return vex::detail::cuda::obstacle_to(device, driver_version, {13010, {75, 90, 120}});
    };
    BOOST_TEST(mentions(obstacle(70, 13010), {"Mock H100", "sm_70", "NVRTC 13.1"}));
    BOOST_TEST(mentions(obstacle(90, 12080), {"Mock H100", "CUDA 12.8", "13.0", "newer driver"}));
    BOOST_TEST(mentions(obstacle(130, 13000), {"CUDA 13.0", "for 13.1"}));
    BOOST_TEST(obstacle(75, 13000).empty());
    BOOST_TEST(obstacle(130, 13010).empty());
}

BOOST_AUTO_TEST_CASE(a_sticky_cuda_error_says_that_the_process_must_restart) {
    const auto advises_restart = [](int status) {
        return throws([&] { vex::detail::cuda::throw_failure("call", status, "NAME", "meaning"); },
                      {"NAME", "process must restart"});
    };
    for (const int sticky : {700, 702, 710, 716, 719})
        BOOST_TEST(advises_restart(sticky));
    for (const int passing : {1, 2, 701})
        BOOST_TEST(!advises_restart(passing));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
