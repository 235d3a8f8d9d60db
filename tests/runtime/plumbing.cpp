// The host's threads, and how files are read and replaced.
#include "base/file_handle.hpp"
#include "base/text_reader.hpp"
#include "base/threads.hpp"
#include "support/sample_files.hpp"

#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <future>
#include <iostream>
#include <mutex>
#include <set>
#include <thread>

using namespace test;

namespace {

using vex::detail::file_use;
using vex::detail::in_parallel;
using vex::detail::replace_file;
using vex::detail::text_reader;

std::string text_of_file(const std::string& path) {
    text_reader reader(path, {}, {path});
    std::string text;
    while (reader.append_block(text, {path})) {
    }
    return text;
}

/// Each byte is written once the one before it has been read.
std::string text_through_a_slow_pipe(const std::string& bytes) {
    std::array<int, 2> ends{};
    BOOST_TEST_REQUIRE(pipe(ends.data()) == 0);
    auto text = std::async(std::launch::async, text_of_file, "/dev/fd/" + std::to_string(ends[0]));
    for (const char byte : bytes) {
        BOOST_TEST_REQUIRE(::write(ends[1], &byte, 1) == 1);
        for (int unread = 1;
             unread > 0 && text.wait_for(std::chrono::microseconds(50)) != std::future_status::ready;)
            ioctl(ends[0], FIONREAD, &unread);
    }
    close(ends[1]);
    text.wait();
    close(ends[0]);
    return text.get();
}

template <class Unit>
std::string in_byte_order(std::basic_string_view<Unit> units, std::endian order) {
    std::string bytes;
    for (const Unit unit : units)
        for (std::size_t k = 0; k < sizeof unit; ++k)
            bytes += static_cast<char>(unit >> 8 * (order == std::endian::little ? k : sizeof unit - 1 - k));
    return bytes;
}

bool covers_every_number_once() {
    constexpr std::size_t side = 37;
    std::vector<std::atomic<int>> visits(side * side);
    in_parallel(side, 1, [&](std::size_t row, std::size_t) {
        in_parallel(side, 5, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                ++visits[row * side + i];
        });
    });
    return std::ranges::all_of(visits, [](const std::atomic<int>& count) { return count == 1; });
}

const helper forks_and_exits{"forks_and_exits", [] {
                                 std::atexit([] { std::cout << covers_every_number_once(); });
                                 std::cout << covers_every_number_once() << std::flush;
                                 int status = 0;
                                 if (fork() == 0) std::exit(covers_every_number_once() ? 0 : 1);
                                 wait(&status);
                                 std::cout << status;
                             }};

const helper is_killed_while_writing{"is_killed_while_writing", [] {
                                         replace_file(std::getenv("VEXIL_TEST_FILE"), file_use::result,
                                                      [](std::ostream& out) {
                                                          out << "half" << std::flush;
                                                          std::raise(SIGKILL);
                                                      });
                                     }};

} // namespace

BOOST_FIXTURE_TEST_SUITE(plumbing, sample_files)

BOOST_AUTO_TEST_CASE(parallel_calls_nest_and_come_from_several_threads) {
    std::vector<std::future<bool>> calls(8);
    for (std::future<bool>& call : calls)
        call = std::async(std::launch::async, covers_every_number_once);
    for (std::future<bool>& call : calls)
        BOOST_TEST(call.get());

    const auto fail_from_three = [](std::size_t begin, std::size_t) {
        if (begin >= 3) throw vex::error("range " + std::to_string(begin) + ".");
    };
    BOOST_TEST(throws([&] { in_parallel(100, 1, fail_from_three); }, {"range 3."}));
}

BOOST_AUTO_TEST_CASE(parallel_calls_share_their_threads) {
    std::mutex mutex;
    std::set<pid_t> threads;
    for (unsigned call = 0; call < 200; ++call)
        in_parallel(4, 1, [&](std::size_t, std::size_t) {
            std::this_thread::sleep_for(std::chrono::microseconds(100));
            const std::scoped_lock lock(mutex);
            threads.insert(gettid());
        });
    BOOST_TEST(threads.size() <= std::thread::hardware_concurrency());
}

BOOST_AUTO_TEST_CASE(parallel_calls_work_after_a_fork_and_at_exit) {
    const process_result result = run(forks_and_exits);
    BOOST_TEST(result.status == 0);
    BOOST_TEST(result.output == "1101");
}

BOOST_AUTO_TEST_CASE(every_marked_encoding_reads_as_utf8) {
    const std::string text = "é\r\n語😀";
    std::vector<std::string> forms{text, "\xef\xbb\xbf" + text};
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        forms.push_back(in_byte_order<char16_t>(u"\ufeffé\r\n語😀", order));
        forms.push_back(in_byte_order<char32_t>(U"\ufeffé\r\n語😀", order));
    }
    for (const std::string& form : forms) {
        for (const std::string& bytes : {form, gzipped(form.substr(0, 1)) + gzipped(form.substr(1))}) {
            BOOST_TEST(text_of_file(write("text", bytes)) == text);
            BOOST_TEST(text_through_a_slow_pipe(bytes) == text);
        }
    }
    for (const char* unmarked : {"", "\x1f", "\xef\xbb", "\xff"})
        BOOST_TEST(text_of_file(write("text", unmarked)) == unmarked);
    for (const char* bad : {"\xff\xfe\x41", "\xff\xfe\x3d\xd8", "\xff\xfe\x3d\xd8\x41\x41"})
        BOOST_TEST(throws([&] { text_of_file(write("text", bad)); }, {"UTF-16LE text is damaged"}));
}

BOOST_AUTO_TEST_CASE(only_members_and_zeros_follow_a_gzip_member) {
    const std::string member = gzipped("1 2\n");
    const std::string zeros(100'000, '\0');
    BOOST_TEST(text_of_file(write("text", member + zeros + member + gzipped("") + zeros)) == "1 2\n1 2\n");

    for (std::size_t size = 1; size < member.size(); ++size)
        BOOST_TEST(refuses("g.el", member + member.substr(0, size), 0, "truncated"));
    for (std::size_t at = 0; at < 4; ++at) {
        std::string damaged = member;
        damaged[at] ^= 0x40;
        BOOST_TEST(refuses("g.el", member + damaged, 0, "damaged"));
    }
    BOOST_TEST(refuses("g.el", member + zeros + "2 3\n", 0, "other data"));
}

BOOST_AUTO_TEST_CASE(a_writer_that_is_killed_leaves_nothing) {
    const scratch_folder folder;
    const std::filesystem::path path = folder.path() / std::string(250, 'n');
    const scoped_variable named("VEXIL_TEST_FILE", path);
    BOOST_TEST(run(is_killed_while_writing).status == 128 + SIGKILL);
    BOOST_TEST(folder.files().empty());

    const std::string text(200'000, 'x');
    const auto permissions = std::filesystem::perms::owner_all;
    std::ofstream(path) << "old";
    std::filesystem::permissions(path, permissions);
    replace_file(path, file_use::result, [&](std::ostream& out) { out << text; });
    BOOST_TEST(run(is_killed_while_writing).status == 128 + SIGKILL);
    BOOST_TEST(folder.files().size() == 1U);
    BOOST_TEST((text_of_file(path) == text && std::filesystem::status(path).permissions() == permissions));
}

BOOST_AUTO_TEST_SUITE_END()
