#include "wordcount.hpp"

#include "files/place.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "word_jobs.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>

namespace command {
namespace {

using word_counts = vex::record_set<vex::bytes, std::uint64_t>;

/// The bytes below `end` that are not ASCII letters.
std::string all_but_letters(int end) {
    std::string separators;
    for (int c = 0; c < end; ++c)
        if ((c | 0x20) < 'a' || (c | 0x20) > 'z') separators += static_cast<char>(c);
    return separators;
}

/// As count_unicode_words takes it. It ends with the last letter.
std::vector<std::uint32_t> lower_case_table() {
    constexpr utf8proc_int32_t code_points = 0x110000;
    std::vector<std::uint32_t> table;
    for (utf8proc_int32_t code = 0; code < code_points; ++code) {
        const utf8proc_category_t category = utf8proc_category(code);
        if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_LO) continue;
        std::array<utf8proc_uint8_t, 4> encoded{};
        utf8proc_encode_char(utf8proc_tolower(code), encoded.data());
        table.resize(code);
        table.push_back(std::bit_cast<std::uint32_t>(encoded));
    }
    return table;
}

word_counts count_letter_runs(const vex::text_files& files) try {
    const vex::vector<std::uint32_t> lower(files.queues, lower_case_table());
    return vex::map_reduce(count_unicode_words(), files, vex::replicate(lower), lower.size());
} catch (const vex::rejected_input& bad) {
    vex::detail::place{vex::detail::file_label(files.paths.at(bad.place.file))}.fail(
        "invalid UTF-8 at offset ", bad.place.position,
        "; convert the file, or use --words ascii or whitespace");
}

word_counts count_in_byte_order(const wordcount_request& request, const vex::Context& context,
                                const vex::streaming_options& options) {
    const auto files = [&](std::string_view separators) {
        return vex::text_files(context, request.paths, separators, options);
    };
    if (request.rule == word_rule::letters) return count_letter_runs(files(all_but_letters(128)));
    if (request.rule == word_rule::ascii)
        return vex::map_reduce(count_ascii_words(), files(all_but_letters(256)));
    return vex::map_reduce(count_pieces(), files(vex::split_at::words));
}

} // namespace

void count_words(const wordcount_request& request, const vex::Context& context) {
    progress_bar bar;
    vex::streaming_options options;
    options.memory = request.memory.value_or(options.memory);
    options.progress = [&](std::uint64_t done, std::uint64_t total) { bar.update(done, total); };

    bar.begin("Counting");
    const word_counts counts = count_in_byte_order(request, context, options);
    bar.begin("Sorting");
    const auto ranked = vex::map_reduce(rank_words(), counts);
    bar.erase();

    auto next = ranked.begin();
    print_lines(std::min(ranked.size(), request.top.value_or(ranked.size())),
                [&](std::string& text, std::size_t) {
                    append_value(text, ~next->first.complement_of_count);
                    (text += '\t') += next->second;
                    ++next;
                });
}

} // namespace command
