// The offset and length of each place where a line holds a pattern. It only maps, and the pattern is side
// data.
#include "samples.hpp"

struct find_pattern {
    VEX_MAP(std::uint64_t, int, (vex::bytes, line)(vex::record_place, place)(const char*, pattern)(int, size),
            {
                for (ulong at = 0; at + size <= line.size; ++at) {
                    int same = 0;
                    while (same < size && (char)line.data[at + same] == pattern[same])
                        ++same;
                    if (same == size) emit(place.position + at, size);
                }
            });
};

void string_match(const vex::Context& ctx) {
    const std::string book = sample_text(50'000);
    const std::string wanted = "a be";
    const vex::vector<char> pattern(ctx, wanted.size(), wanted.data());
    const auto hits =
        vex::map_records(find_pattern(), vex::text(ctx, book), vex::replicate(pattern), pattern.size());

    std::vector<std::pair<std::uint64_t, int>> expected;
    for (std::size_t at = book.find(wanted); at != std::string::npos; at = book.find(wanted, at + 1))
        expected.emplace_back(at, wanted.size());
    expect(!expected.empty() && has_pairs(hits, expected));
}
