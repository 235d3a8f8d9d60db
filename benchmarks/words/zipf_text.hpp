// Text with a realistic vocabulary: a million words, of which the k-th has a frequency of about 1/k.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace words {

/// Rarer words are longer: from 1 to 4 letters for the commonest, to 7 to 10; one in 32 has 6 more.
inline std::vector<std::string> make_vocabulary() {
    std::mt19937_64 random(1);
    std::vector<std::string> vocabulary(1'000'000);
    for (std::size_t rank = 0; rank < vocabulary.size(); ++rank) {
        std::string& word = vocabulary[rank];
        const std::size_t size = 1 + std::bit_width(rank) / 3 + random() % 4 + (random() % 32 == 0 ? 6 : 0);
        while (word.size() < size)
            word += static_cast<char>('a' + random() % 26);
    }
    return vocabulary;
}

/// It is made in blocks with a seed each, so it does not depend on the number of threads.
inline std::string make_text(std::size_t bytes) {
    constexpr std::size_t block_bytes = 1 << 20;
    const std::vector<std::string> vocabulary = make_vocabulary();
    const double scale = std::log(static_cast<double>(vocabulary.size() + 1)) * 0x1p-64;
    std::string text(bytes, '\n');
    const auto fill_block = [&](std::size_t at) {
        std::mt19937_64 random(at);
        for (const std::size_t end = std::min(at + block_bytes, bytes);;) {
            const std::uint64_t drawn = random();
            const auto rank = static_cast<std::size_t>(std::exp(static_cast<double>(drawn) * scale));
            const std::string& word = vocabulary[std::min(rank, vocabulary.size()) - 1];
            if (at + word.size() >= end) return;
            at += word.copy(&text[at], word.size());
            text[at++] = drawn % 12 == 0 ? '\n' : ' ';
        }
    };

    const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    std::vector<std::jthread> threads(cores);
    for (std::size_t core = 0; core < cores; ++core)
        threads[core] = std::jthread([&, core] {
            for (std::size_t at = core * block_bytes; at < bytes; at += cores * block_bytes)
                fill_block(at);
        });
    threads.clear();
    return text;
}

} // namespace words
