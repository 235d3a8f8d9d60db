// The examples, and inputs for them that are the same on every run.
#pragma once

#include "../expect.hpp"

#include <vexil/mapreduce.hpp>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

void word_count(const vex::Context& ctx);
void string_match(const vex::Context& ctx);
void matrix_multiply(const vex::Context& ctx);
void inverted_index(const vex::Context& ctx);
void similarity(const vex::Context& ctx);
void page_view_rank(const vex::Context& ctx);
void page_view_count(const vex::Context& ctx);
void k_means(const vex::Context& ctx);

/// Whole numbers below `end`.
template <class T>
std::vector<T> sample_numbers(std::size_t size, unsigned end, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::vector<T> numbers(size);
    std::ranges::generate(numbers, [&] { return static_cast<T>(random() % end); });
    return numbers;
}

/// Short words of a few letters, in lines.
inline std::string sample_text(std::size_t size) {
    std::string text;
    for (const int drawn : sample_numbers<int>(size, 16))
        text += "aaabbcdeeeE    \n"[drawn];
    return text;
}

/// Lines of "URL ADDRESS COOKIE".
inline std::string sample_log(std::size_t lines) {
    std::string log;
    for (const int drawn : sample_numbers<int>(lines, 4000))
        log.append("/articles/" + std::to_string(drawn * drawn / 200'000))
            .append(" 192.0.2." + std::to_string(drawn % 7))
            .append(" visitor" + std::to_string(drawn % 3) + '\n');
    return log;
}

/// Whether the records are those pairs, in that order.
template <class Records, class Pairs>
bool has_pairs(const Records& records, const Pairs& pairs) {
    return std::ranges::equal(records, pairs, [](const auto& a, const auto& b) {
        return a.first == b.first && a.second == b.second;
    });
}
