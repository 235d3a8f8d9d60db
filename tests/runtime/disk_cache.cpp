// Most cases run on the mock driver, whose binary is the text itself and which records what it is given.
#include "runtime/programs/disk_cache.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/mock_driver.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <iterator>

using namespace test;
namespace fs = std::filesystem;

namespace {

std::string program_text(int number = 0, std::size_t bytes = 10'000) {
    return "// program " + std::to_string(number) + std::string(bytes, '.');
}

/// Builds a text in a new context, which has nothing in memory, and tells where its program came from.
std::string origin_of(const std::string& text, mock_machine& machine, const std::string& options = "") {
    const vex::command_queue queue = make_queue(machine);
    vex::backend::build_sources(queue, text, options);
    for (const std::string& binary : std::exchange(machine.loaded_binaries, {}))
        vex::precondition(binary == text, "a damaged binary reached the driver");

    const vex::backend::statistics counts = vex::backend::get_statistics(queue);
    vex::precondition(counts.compiles + counts.disk_hits == 1, "the build was not counted once");
    return counts.compiles == 1 ? "compiler" : "disk";
}

std::string origin_of(const std::string& text = program_text()) {
    mock_machine machine;
    return origin_of(text, machine);
}

void build_twice() {
    std::cout << origin_of() << ' ';
    std::cout << origin_of();
}

void limit(decltype(RLIMIT_FSIZE) resource, rlim_t value) {
    const rlimit bounds{value, value};
    vex::precondition(setrlimit(resource, &bounds) == 0, "setrlimit failed");
}

void compute_and_count_compiles() {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, {1, 2, 3});
    items *= 5;
    std::cout << "last item " << download(items).back() << ", compiles "
              << vex::backend::get_statistics(queues).compiles;
}

void build_many_programs() {
    for (int round = 0; round < 200; ++round)
        origin_of(program_text(round % 50));
}

/// A write past the limit on file sizes kills the process, unless it ignores the signal: then it fails.
void die_while_writing() {
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, 0);
    origin_of();
}

void build_on_a_full_disk() {
    vex::precondition(std::signal(SIGXFSZ, SIG_IGN) != SIG_ERR, "signal failed");
    limit(RLIMIT_FSIZE, 5000);
    build_twice();
}

/// Root writes to read-only folders.
void build_as_an_ordinary_user() {
    constexpr uid_t nobody = 65534;
    if (geteuid() == 0) {
        vex::precondition(chown(variable("VEXIL_CACHE_DIR").c_str(), nobody, nobody) == 0, "chown failed");
        vex::precondition(seteuid(nobody) == 0, "seteuid failed");
    }
    build_twice();
}

const helper real_build{"real_build", compute_and_count_compiles};
const helper busy_builder{"busy_builder", build_many_programs};
const helper dying_writer{"dying_writer", die_while_writing};
const helper full_disk_builder{"full_disk_builder", build_on_a_full_disk};
const helper ordinary_user{"ordinary_user", build_as_an_ordinary_user};

std::string read_file(const fs::path& file) {
    std::ifstream in(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
}

void write_file(const fs::path& file, const std::string& bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
}

struct empty_cache {
    scratch_folder folder;
    scoped_variable location{"VEXIL_CACHE_DIR", folder.path()};
    scoped_variable size{"VEXIL_CACHE_SIZE_MB", std::nullopt};

    fs::path only_file() const {
        const std::vector<fs::path> files = folder.files();
        BOOST_REQUIRE(files.size() == 1);
        return files[0];
    }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(disk_cache, empty_cache)

BOOST_AUTO_TEST_CASE(a_second_process_compiles_nothing) {
    BOOST_TEST(run(real_build).output == "last item 15, compiles 1");
    BOOST_TEST(run(real_build).output == "last item 15, compiles 0");

    fs::resize_file(only_file(), fs::file_size(only_file()) / 2);
    BOOST_TEST(run(real_build).output == "last item 15, compiles 1");
}

BOOST_AUTO_TEST_CASE(a_changed_text_option_device_or_driver_is_a_miss) {
    const auto origin_with = [](auto trait, auto value) {
        mock_machine machine;
        machine.traits.*trait = value;
        return origin_of(program_text(), machine);
    };
    using traits = vex::detail::device_traits;
    mock_machine machine;

    BOOST_TEST(origin_of() == "compiler");
    BOOST_TEST(origin_of(program_text(1)) == "compiler");
    BOOST_TEST(origin_of(program_text(), machine, "-DCHANGED") == "compiler");
    BOOST_TEST(origin_with(&traits::software, "mock driver 2") == "compiler");
    BOOST_TEST(origin_with(&traits::name, "Another GPU") == "compiler");
    BOOST_TEST(origin_of() == "disk");
}

BOOST_AUTO_TEST_CASE(what_another_release_stored_is_a_miss) {
    const auto store_as = [](std::string_view release, const std::string& text) {
        const vex::detail::device_traits device = h100_traits();
        vex::detail::hasher key;
        key.add(release).add(device.platform).add(device.name).add(device.compute_capability);
        key.add(device.software).add("").add(text);
        vex::detail::disk_cache::open().value().store(key.finish(), text);
    };
    store_as(VEXIL_VERSION, program_text(1));
    BOOST_TEST(origin_of(program_text(1)) == "disk");
    store_as("0.0.1", program_text(2));
    BOOST_TEST(origin_of(program_text(2)) == "compiler");
}

BOOST_AUTO_TEST_CASE(a_changed_program_header_is_a_miss) {
    const auto compiles_with = [](const std::string& header) {
        mock_machine machine;
        const vex::command_queue queue = make_queue(machine);
        const vex::scoped_program_header pushed(queue, header);
        vex::vector<int>({queue}, 8) = 1;
        return vex::backend::get_statistics(queue).compiles;
    };
    BOOST_TEST(compiles_with("#define A") == 1U);
    BOOST_TEST(compiles_with("#define B") == 1U);
    BOOST_TEST(compiles_with("#define A") == 0U);
}

BOOST_AUTO_TEST_CASE(a_damaged_file_is_rebuilt_and_repaired) {
    origin_of();
    const fs::path file = only_file();
    const std::string intact = read_file(file);

    std::vector<std::string> damaged{"", intact.substr(0, 7), intact.substr(0, intact.size() - 1),
                                     intact + '.'};
    for (std::size_t at = 0; at < intact.size(); at += at < 100 || at + 200 > intact.size() ? 1 : 97) {
        damaged.push_back(intact);
        damaged.back()[at] ^= 1;
    }

    for (std::size_t i = 0; i < damaged.size(); ++i) {
        BOOST_TEST_INFO_SCOPE("damage " << i);
        write_file(file, damaged[i]);
        BOOST_TEST(origin_of() == "compiler");
        BOOST_TEST(origin_of() == "disk");
    }
}

BOOST_AUTO_TEST_CASE(the_intact_file_of_another_program_is_a_miss) {
    origin_of(program_text(1));
    const std::string other = read_file(only_file());
    fs::remove(only_file());

    origin_of();
    write_file(only_file(), other);
    BOOST_TEST(origin_of() == "compiler");
}

BOOST_AUTO_TEST_CASE(a_binary_that_the_driver_refuses_is_rebuilt) {
    origin_of();
    mock_machine machine;
    machine.refuses_binaries = true;
    BOOST_TEST(origin_of(program_text(), machine) == "compiler");
}

BOOST_AUTO_TEST_CASE(a_writer_that_is_killed_midway_does_no_harm) {
    BOOST_TEST(run(dying_writer).status == 128 + SIGXFSZ);
    BOOST_TEST(origin_of() == "compiler");
    BOOST_TEST(origin_of() == "disk");
}

BOOST_AUTO_TEST_CASE(many_processes_fill_one_cache_at_once) {
    for (process& builder : tabulate(8, [](std::size_t) { return process(busy_builder); })) {
        const process_result result = builder.wait();
        BOOST_TEST(result.status == 0, result.output);
    }
    BOOST_TEST(folder.files().size() == 50U);
    for (int number = 0; number < 50; ++number)
        BOOST_TEST(origin_of(program_text(number)) == "disk");
}

BOOST_AUTO_TEST_CASE(the_cache_stays_within_its_bound) {
    const scoped_variable bound("VEXIL_CACHE_SIZE_MB", "1");
    for (int number = 0; number < 30; ++number)
        origin_of(program_text(number, 100'000));

    std::uintmax_t bytes = 0;
    for (const fs::path& file : folder.files())
        bytes += fs::file_size(file);
    BOOST_TEST(bytes <= 1U << 20);
    BOOST_TEST(origin_of(program_text(29, 100'000)) == "disk");
}

BOOST_AUTO_TEST_CASE(a_bound_of_zero_turns_the_cache_off) {
    origin_of();
    const scoped_variable bound("VEXIL_CACHE_SIZE_MB", "0");
    BOOST_TEST(origin_of() == "compiler");
    origin_of(program_text(1));
    BOOST_TEST(folder.files().size() == 1U);
}

BOOST_AUTO_TEST_CASE(the_folder_falls_back_to_xdg_and_then_home_and_is_private) {
    const scoped_variable no_location("VEXIL_CACHE_DIR", std::nullopt);
    const scoped_variable home("HOME", folder.path() / "home");
    const scoped_variable xdg("XDG_CACHE_HOME", folder.path() / "xdg");
    origin_of();
    BOOST_TEST(!fs::is_empty(folder.path() / "xdg/vexil"));
    BOOST_CHECK(fs::status(folder.path() / "xdg/vexil").permissions() == fs::perms::owner_all);
    BOOST_TEST(!fs::exists(folder.path() / "home"));

    const scoped_variable no_xdg("XDG_CACHE_HOME", std::nullopt);
    origin_of();
    BOOST_TEST(!fs::is_empty(folder.path() / "home/.cache/vexil"));
}

BOOST_AUTO_TEST_CASE(a_folder_that_others_can_write_is_not_trusted) {
    origin_of();
    fs::permissions(folder.path(), fs::perms::all);
    BOOST_TEST(origin_of() == "compiler");
}

BOOST_AUTO_TEST_CASE(a_text_that_includes_files_is_not_kept) {
    origin_of("#include \"may_change.h\"");
    BOOST_TEST(folder.files().empty());
}

BOOST_AUTO_TEST_CASE(programs_build_without_a_home) {
    const scoped_variable no_location("VEXIL_CACHE_DIR", std::nullopt);
    const scoped_variable no_xdg("XDG_CACHE_HOME", std::nullopt);
    const scoped_variable no_home("HOME", std::nullopt);
    BOOST_TEST(origin_of() == "compiler");
    BOOST_TEST(origin_of() == "compiler");
}

BOOST_AUTO_TEST_CASE(programs_build_if_the_folder_cannot_be_made) {
    write_file(folder.path() / "file", "not a folder");
    const scoped_variable blocked("VEXIL_CACHE_DIR", folder.path() / "file/cache");
    BOOST_TEST(origin_of() == "compiler");
    BOOST_TEST(origin_of() == "compiler");
}

BOOST_AUTO_TEST_CASE(programs_build_if_the_folder_is_read_only) {
    fs::permissions(folder.path(), static_cast<fs::perms>(0555));
    BOOST_TEST(run(ordinary_user).output == "compiler compiler");
}

BOOST_AUTO_TEST_CASE(programs_build_if_the_folder_is_full) {
    BOOST_TEST(run(full_disk_builder).output == "compiler compiler");
    BOOST_TEST(folder.files().empty());
}

BOOST_AUTO_TEST_SUITE_END()
