// Jobs on files, under a budget.
#include "support/devices.hpp"
#include "support/jobs.hpp"
#include "support/sample_files.hpp"

#include <sys/resource.h>

#include <csignal>
#include <filesystem>

using namespace test;

constexpr std::size_t least_memory = 64 << 10;

class job_files : public sample_files {
public:
    vex::text_files words_in(const queue_list& queues, const std::vector<std::string>& texts,
                             std::size_t memory = least_memory) const {
        std::vector<std::string> paths;
        paths.reserve(texts.size());
        for (const std::string& text : texts)
            paths.push_back(write(std::to_string(paths.size()), text));
        return {queues, paths, vex::split_at::words, {.memory = memory, .spill_folder = spills.path()}};
    }

    scratch_folder spills;
};

namespace {

/// Until the end of the scope, a write fails as on a full disk once its file has this many bytes.
class file_size_limit {
public:
    explicit file_size_limit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &previous_);
        const rlimit lowered{bytes, previous_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &lowered);
    }
    file_size_limit(const file_size_limit&) = delete;
    file_size_limit& operator=(const file_size_limit&) = delete;
    ~file_size_limit() {
        setrlimit(RLIMIT_FSIZE, &previous_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit previous_{};
};

struct number_records {
    VEX_MAP(std::uint64_t, vex::bytes, (int, initial)(vex::bytes, piece)(vex::record_place, place),
            emit(place.position, piece););
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(mapreduce_files, job_files)

// The least budget makes more runs than one merge takes.
BOOST_AUTO_TEST_CASE(every_budget_gives_the_same_result) {
    const std::vector<std::string> texts{random_words(15'000, 9000), "", "x",
                                         random_words(300, 50, 2) + "end"};
    const auto expected = serial::composed_by_piece(texts);
    for_each_layout([&](const queue_list& queues) {
        for (const std::size_t memory : {least_memory, 16 * least_memory, std::size_t{1} << 40}) {
            BOOST_TEST_INFO_SCOPE(memory << " bytes");
            BOOST_TEST(
                has_records(vex::map_reduce(compose_by_piece(), words_in(queues, texts, memory)), expected));
        }
        BOOST_TEST(vex::map_reduce(compose_by_piece(), words_in(queues, {})).empty());
    });
}

// A CPU's hash map of totals runs out of buckets in one stretch, and out of room for long keys in the next.
BOOST_AUTO_TEST_CASE(totals_keep_their_order_whatever_fills_the_hash_map) {
    std::string text;
    for (int round = 0; round < 3; ++round) {
        for (int i = 0; i < 3000; ++i)
            text += std::to_string(i) + " often ";
        for (int i = 0; i < 200; ++i)
            text.append(100, 'k') += std::to_string(i) + " often ";
    }
    BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), words_in(make_queues(), {text})),
                           serial::composed_by_piece({text})));
}

BOOST_AUTO_TEST_CASE(groups_are_read_back_whole_and_results_feed_the_next_job) {
    const std::string words = random_words(6000, 300);
    pairs<int, std::string> by_initial;
    pairs<std::uint64_t, std::string> numbered;
    for (const auto& [word, at] : serial::words_of(words)) {
        by_initial.emplace_back(word[0], word);
        numbered.emplace_back(numbered.size(), word);
    }
    for_each_layout([&](const queue_list& queues) {
        const vex::text_files files = words_in(queues, {words});
        BOOST_TEST(
            has_records(vex::map_reduce(join_by_initial(), files, '+'), serial::joined_by_initial(words)));

        const auto records = vex::map_records(join_by_initial(), files);
        BOOST_TEST(
            holds(records.keys(), tabulate(by_initial.size(), [&](auto n) { return by_initial[n].first; })));
        BOOST_TEST(has_records(vex::map_records(number_records(), records), numbered));
        BOOST_TEST(has_records(vex::map_group(pass_through(), records), serial::grouped(by_initial)));
    });
}

BOOST_AUTO_TEST_CASE(one_piece_may_exceed_the_budget) {
    const std::string giant(300'000, 'g');
    const std::vector<std::string> texts{"a " + giant + " " + giant + "h b " + giant};
    for_each_layout([&](const queue_list& queues) {
        BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), words_in(queues, texts)),
                               serial::composed_by_piece(texts)));
    });
}

BOOST_AUTO_TEST_CASE(a_large_file_is_read_in_stretches) {
    std::string sparse;
    for (std::size_t i = 0; sparse.size() < 10'000'000; ++i)
        sparse.append(i % 9999, ' ') += std::to_string(i % 100);
    BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), words_in(make_queues(), {sparse}, 1 << 30)),
                           serial::composed_by_piece({sparse})));
}

BOOST_AUTO_TEST_CASE(small_files_keep_their_places_and_long_keys_merge_in_more_passes) {
    std::vector<std::string> texts = tabulate(200, [](std::size_t i) { return std::string(i % 4, 'a'); });
    for (std::size_t i = 0; i < 60; ++i)
        texts[3 * i].append(" ").append(900, 'k') += std::to_string(i * 7 % 45);
    for_each_layout([&](const queue_list& queues) {
        BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), words_in(queues, texts)),
                               serial::composed_by_piece(texts)));
    });
}

BOOST_AUTO_TEST_CASE(one_key_beyond_the_budget_needs_a_combiner) {
    std::string words;
    while (words.size() < least_memory)
        words += "same ";
    const vex::text_files files = words_in(make_queues(), {words});
    BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), files), serial::composed_by_piece({words})));
    BOOST_TEST(throws([&] { vex::map_reduce(join_by_initial(), files, '+'); },
                      {"the records of one key take", "budget is 65536", "combiner"}));
    const std::vector<std::string> large_values(4, std::string(30'000, 'v'));
    BOOST_TEST(throws([&] { vex::map_group(join_by_initial(), words_in(make_queues(), large_values)); },
                      {"the records of one key take"}));
}

BOOST_AUTO_TEST_CASE(a_byte_order_mark_is_no_part_of_the_text) {
    BOOST_TEST(has_records(
        vex::map_reduce(compose_by_piece(), words_in(make_queues(), {"\xef\xbb\xbfx\r\nx", "\xef\xbb\xbf"})),
        serial::composed_by_piece({"   x  x"})));
}

BOOST_AUTO_TEST_CASE(utf16_is_read_as_utf8) {
    const std::string words = random_words(20'000, 300);
    std::string wide = "\xfe\xff";
    std::string narrow;
    for (const char c : words) {
        wide += {c == 'a' ? '\x04' : '\0', static_cast<char>(c & 0x7f)};
        narrow += c == 'a' ? "\u0461" : std::string(1, static_cast<char>(c & 0x7f));
    }
    BOOST_TEST(
        has_records(vex::map_reduce(compose_by_piece(), words_in(make_queues(), {wide, gzipped(wide)})),
                    serial::composed_by_piece({narrow, narrow})));
}

BOOST_AUTO_TEST_CASE(spill_files_have_no_name_and_a_full_disk_is_named) {
    const std::string words = random_words(5000, 9000);
    vex::text_files files = words_in(make_queues(), {words});
    const auto totals = vex::map_reduce(compose_by_piece(), files);
    BOOST_TEST(spills.files().empty());

    const std::string saved = write("saved", "earlier");
    {
        const file_size_limit full(10'000);
        BOOST_TEST(throws([&] { vex::map_reduce(compose_by_piece(), files); },
                          {spills.path().string(), "cannot write a spill file", "too large"}));
        BOOST_TEST(throws([&] { vex::save(totals, saved); }, {saved, "cannot write it", "too large"}));
    }
    BOOST_TEST(std::filesystem::file_size(saved) == 7U);
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(path_of("")), {}) == 2);

    vex::save(totals, saved);
    std::ostringstream content, printed;
    content << std::ifstream(saved).rdbuf();
    printed << totals;
    BOOST_TEST((content.str() == printed.str() && has_records(totals, serial::composed_by_piece({words}))));

    files.options.spill_folder = path_of("absent");
    BOOST_TEST(
        throws([&] { vex::map_reduce(compose_by_piece(), files); }, {"absent: cannot create a spill file"}));
    BOOST_TEST(
        throws([&] { vex::save(totals, path_of("absent/saved")); }, {"saved: cannot write it", "No such"}));
    BOOST_TEST(throws([&] { vex::save(totals, path_of("")); }, {"not a plain file"}));
}

BOOST_AUTO_TEST_CASE(bad_files_and_budgets_are_named) {
    const queue_list queues = make_queues();
    const auto run = [](const vex::text_files& files) {
        return [=] { vex::map_reduce(compose_by_piece(), files); };
    };
    BOOST_TEST(throws(run({queues, {path_of("absent")}}), {"absent: cannot open it"}));
    BOOST_TEST(throws(run({queues, {spills.path()}}), {"cannot read it", "directory"}));
    BOOST_TEST(throws(run(words_in(queues, {"fine", "\xff\xfex"})), {"/1: ", "UTF-16"}));
    BOOST_TEST(throws(run(words_in(queues, {"x"}, 1000)), {"budget is 1000 bytes; the least is 65536"}));
}

BOOST_AUTO_TEST_SUITE_END()
