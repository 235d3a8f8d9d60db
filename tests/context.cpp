#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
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
    BOOST_TEST(count_devices(Filter::CLVersion(1, 2) || Filter::CC(7, 0)) > 0U);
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

    const bool is_cuda = device.traits().language == vex::detail::dialect::cuda;
    for (const char* opencl_only : {"OCL_PLATFORM", "OCL_VENDOR", "OCL_EXTENSION"})
        BOOST_TEST(count_with(opencl_only, "no such thing") == (is_cuda ? count_devices(Filter::Env) : 0));
}

BOOST_AUTO_TEST_CASE(exclusive_opencl_devices_are_kept_from_other_processes) {
    const scratch_folder locks;
    const scoped_variable folder("VEXCL_LOCK_DIR", locks.path());
    const std::size_t all = count_devices(Filter::Any);
    BOOST_TEST(run(count_exclusive_devices).output == std::to_string(all));

    BOOST_TEST(count_devices(Filter::Exclusive(Filter::Any)) == all);
    const bool is_cuda = make_queues()[0].device().traits().language == vex::detail::dialect::cuda;
    BOOST_TEST(run(count_exclusive_devices).output == std::to_string(is_cuda ? all : 0));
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

BOOST_AUTO_TEST_SUITE_END()
