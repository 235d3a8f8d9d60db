// How often each word appears: in memory, and then in a file under a budget.
#include "samples.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

struct count_words {
    VEX_MAP(vex::bytes, int, (vex::bytes, word), emit(word, 1););
    vex::plus<int> combine;
};

void word_count(const vex::Context& ctx) {
    const std::string book = sample_text(50'000);
    std::map<std::string, int> expected;
    std::istringstream words(book);
    for (std::string word; words >> word;)
        ++expected[word];

    const auto counts = vex::map_reduce(count_words(), vex::text(ctx, book, vex::split_at::words));
    for (const auto& [word, count] : counts)
        expect(count == expected.at(word));
    expect(has_pairs(counts, expected));

    const std::string path =
        std::filesystem::temp_directory_path() / (std::to_string(getpid()) + "-book.txt");
    const std::string result = path + ".counts";
    std::ofstream(path) << book;

    const vex::text_files files(ctx, {path}, vex::split_at::words, {.memory = 64 << 20});
    vex::save(vex::map_reduce(count_words(), files), result);

    std::ostringstream saved, printed;
    saved << std::ifstream(result).rdbuf();
    printed << counts;
    std::filesystem::remove(path);
    std::filesystem::remove(result);
    expect(saved.str() == printed.str());
}
