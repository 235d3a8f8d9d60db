// Each link in some HTML, with the offsets at which it appears. The text is split at the start of each tag.
#include "samples.hpp"

#include <map>

struct find_links {
    VEX_MAP(vex::bytes, std::uint64_t, (vex::bytes, tag)(vex::record_place, place), {
        const char opening[] = "a href=\"";
        ulong end = 0;
        while (end < tag.size && (end < 8 ? tag.data[end] == opening[end] : tag.data[end] != '"'))
            ++end;
        if (end >= 8) emit(substr(tag, 8, end - 8), place.position + 8);
    });
};

void inverted_index(const vex::Context& ctx) {
    std::string html;
    std::map<std::string, std::vector<std::uint64_t>> expected;
    for (const int page : sample_numbers<int>(1000, 90)) {
        const std::string link = std::to_string(page).insert(0, "https://example.org/");
        html += "<li><a href=\"";
        expected[link].push_back(html.size());
        html += link + "\">A page</a></li>\n";
    }

    const vex::group_set<vex::bytes, std::uint64_t> index =
        vex::map_group(find_links(), vex::text(ctx, html, "<"));
    expect(has_pairs(index, expected));
}
