// The peer: each thread counts its share of the text in open-addressed tables of its own, one for each thread
// that will merge them.
#pragma once

#include <xxhash.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace words {

using word_count = std::pair<std::string_view, std::uint64_t>;

/// A word is known by its hash and its first 16 bytes, and only a longer one is compared in the text.
class count_table {
public:
    void add(std::string_view word, std::uint64_t hash, std::uint64_t count) {
        if (2 * used_ >= entries_.size()) grow();
        for (std::size_t at = hash;; ++at) {
            entry& found = entries_[at & (entries_.size() - 1)];
            if (found.count == 0) {
                found = {hash, word, 0, {}};
                word.copy(found.start, sizeof found.start);
                ++used_;
            }
            if (found.hash != hash || found.compared() != word) continue;
            found.count += count;
            return;
        }
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const entry& each : entries_)
            if (each.count > 0) visit(each.word, each.hash, each.count);
    }

private:
    struct entry {
        std::uint64_t hash;
        std::string_view word;
        std::uint64_t count;
        char start[16];

        std::string_view compared() const {
            return word.size() <= sizeof start ? std::string_view(start, word.size()) : word;
        }
    };

    void grow() {
        count_table larger;
        larger.entries_.resize(2 * entries_.size());
        for_each(std::bind_front(&count_table::add, &larger));
        *this = std::move(larger);
    }

    std::vector<entry> entries_ = std::vector<entry>(1024);
    std::size_t used_ = 0;
};

/// The words between spaces and control characters, commonest first and then in byte order.
inline std::vector<word_count> hash_count(std::string_view text) {
    const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const auto on_each_core = [&](const auto& work) {
        std::vector<std::jthread> threads(cores);
        for (std::size_t core = 0; core < cores; ++core)
            threads[core] = std::jthread(work, core);
    };
    const auto is_inside = [&](std::size_t at) {
        return at < text.size() && static_cast<unsigned char>(text[at]) > ' ';
    };

    std::vector<std::vector<count_table>> tables(cores, std::vector<count_table>(cores));
    on_each_core([&](std::size_t core) {
        std::size_t at = text.size() * core / cores;
        while (at > 0 && is_inside(at - 1))
            ++at;
        for (const std::size_t end = text.size() * (core + 1) / cores; at < end; ++at) {
            const std::size_t begin = at;
            while (is_inside(at))
                ++at;
            if (at == begin) continue;
            const std::uint64_t hash = XXH3_64bits(&text[begin], at - begin);
            tables[core][(hash >> 32) * cores >> 32].add(text.substr(begin, at - begin), hash, 1);
        }
    });

    const auto comes_first = [](const word_count& a, const word_count& b) {
        return a.second != b.second ? a.second > b.second : a.first < b.first;
    };
    std::vector<std::vector<word_count>> sorted(cores);
    on_each_core([&](std::size_t core) {
        for (std::size_t other = 1; other < cores; ++other)
            tables[other][core].for_each(std::bind_front(&count_table::add, &tables[0][core]));
        tables[0][core].for_each(
            [&](auto word, auto, auto count) { sorted[core].emplace_back(word, count); });
        std::ranges::sort(sorted[core], comes_first);
    });
    for (std::size_t step = 1; step < cores; step *= 2)
        on_each_core([&](std::size_t core) {
            if (core % (2 * step) != 0 || core + step >= cores) return;
            std::vector<word_count> both(sorted[core].size() + sorted[core + step].size());
            std::ranges::merge(sorted[core], sorted[core + step], both.begin(), comes_first);
            sorted[core] = std::move(both);
        });
    return std::move(sorted.front());
}

} // namespace words
