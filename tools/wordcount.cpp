#include "wordcount.hpp"

#include "base/place.hpp"
#include "mapreduce/dataset.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "spelling.hpp"
#include "word_jobs.hpp"

#include <algorithm>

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

word_counts count_letter_runs(const vex::text_files& files) try {
    const vex::vector<std::uint32_t> lower(files.queues, lower_case_lookup());
    return vex::map_reduce(count_unicode_words(), files, vex::replicate(lower), lower.size());
} catch (const vex::rejected_input& bad) {
    vex::detail::place{vex::detail::file_label(files.paths.at(bad.place.file))}.fail(
        "invalid UTF-8 at offset {}; convert the file, or use --words ascii or whitespace",
        bad.place.position);
}

/// Adds up the spellings of each word. Most texts have only one, and need no second job.
word_counts merge_spellings(word_counts counts) {
    auto respelled = vex::detail::mapreduce::with_rewritten_keys(*counts.dataset(), normal_spelling);
    if (!respelled) return counts;
    return vex::map_reduce(add_counts(), word_counts(std::move(respelled)));
}

word_counts count_in_byte_order(const wordcount_request& request, const vex::Context& context,
                                const vex::streaming_options& options) {
    const auto files = [&](std::string_view separators) {
        return vex::text_files(context, request.paths, separators, options);
    };
    if (request.rule == word_rule::letters)
        return merge_spellings(count_letter_runs(files(all_but_letters(128))));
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
    const auto ordered = vex::map_reduce(order_words(), counts);
    bar.erase();

    auto next = ordered.begin();
    print_lines(std::min(ordered.size(), request.top.value_or(ordered.size())),
                [&](std::string& text, std::size_t) {
                    append_value(text, ~next->first.complement_of_count);
                    (text += '\t') += next->second;
                    ++next;
                });
}

} // namespace command
