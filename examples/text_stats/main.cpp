// Counts a text file's lines and words, and finds its longest line, on the best device present.
#include "best_device.hpp"
#include "stats.hpp"
#include "text_file.hpp"

#include <chrono>
#include <cstdlib>
#include <exception>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

constexpr std::string_view usage =
    "Usage: text_stats FILE\n"
    "Counts the lines and words of a UTF-8 file of up to 1 GiB, and finds its longest line.\n"
    "A line's length is in Unicode code points, without its ending. Words are split at ASCII white space.\n";

struct timed_stats : stats {
    double milliseconds;
};

timed_stats timed_count(const vex::Context& ctx, std::string_view text) {
    const auto start = std::chrono::steady_clock::now();
    const stats found = count_on_device(ctx, text);
    return {found,
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()};
}

void report(const std::string& path) {
    const std::string text = read_text(path);
    const vex::Context ctx = best_device();
    const timed_stats first = timed_count(ctx, text);
    const timed_stats warm = timed_count(ctx, text);

    const stats expected = count_serially(text);
    if (first != expected || warm != expected)
        throw std::logic_error("the device disagrees with a serial count");

    std::cout << "File:         " << path << '\n';
    std::cout << "Lines:        " << warm.lines << '\n';
    std::cout << "Words:        " << warm.words << '\n';
    if (warm.lines > 0)
        std::cout << "Longest line: " << warm.longest_length << " characters, on line " << warm.longest_line
                  << '\n';
    std::cout << "Device:       " << ctx.queue(0) << '\n';
    std::cout << "Time:         " << std::fixed << std::setprecision(2) << warm.milliseconds
              << " ms with the upload (" << first.milliseconds
              << " ms for the first pass, which builds or loads the kernels)\n";
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::cerr << usage;
        return EXIT_FAILURE;
    }
    const std::string argument = argv[1];
    if (argument == "-h" || argument == "--help")
        std::cout << usage;
    else
        report(argument);
    return EXIT_SUCCESS;
} catch (const std::exception& failure) {
    std::cerr << "text_stats: " << failure.what() << '\n';
    return EXIT_FAILURE;
}
