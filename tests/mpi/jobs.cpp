// MapReduce across ranks.
#include "support/jobs.hpp"
#include "mpi/ranks.hpp"
#include "support/sample_files.hpp"

using namespace test;

namespace {

struct reject_bangs {
    VEX_MAP(int, int, (vex::bytes, piece)(vex::record_place, place),
            if (piece.data[0] == '!') reject(place););
};

} // namespace

class shared_job_files : public sample_files {
public:
    vex::text_files words_in(const std::vector<std::string>& texts, std::size_t memory = 64 << 10) const {
        std::vector<std::string> paths;
        paths.reserve(texts.size());
        for (const std::string& text : texts)
            paths.push_back(on_every_rank(write(std::to_string(paths.size()), text)));
        return {world(), paths, vex::split_at::words, {.memory = memory}};
    }
};

BOOST_FIXTURE_TEST_SUITE(mpi_jobs, shared_job_files, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(files_are_cut_between_words_and_records_keep_their_order) {
    const std::vector<std::string> texts{random_words(9000, 9000), "", "x", random_words(3000, 50, 2),
                                         std::string(30'000, 'y')};
    std::vector<std::string> saved = texts;
    saved[3] = gzipped(saved[3]);
    for (const std::size_t memory : {64 << 10, 1 << 30})
        BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), words_in(saved, memory)),
                               serial::composed_by_piece(texts)));

    for (const std::vector<std::string>& few : {std::vector<std::string>(), {"a"}, {"a b a"}})
        BOOST_TEST(
            has_records(vex::map_reduce(compose_by_piece(), words_in(few)), serial::composed_by_piece(few)));
}

// There are only a few initials, so groups are large and some ranks get none.
BOOST_AUTO_TEST_CASE(groups_meet_on_one_rank_and_feed_the_next_job) {
    const std::string words = random_words(6000, 300);
    const auto expected = serial::joined_by_initial(words);
    const auto from_files = vex::map_reduce(join_by_initial(), words_in({words}, 1 << 20), '+');
    const auto from_text =
        vex::map_reduce(join_by_initial(), vex::text(world(), words, vex::split_at::words), '+');
    const vex::record_set<int, vex::bytes> uploaded(world(), {expected.rbegin(), expected.rend()});
    for (const auto& records : {from_files, from_text, uploaded})
        BOOST_TEST(has_records(vex::map_reduce(pass_through(), records), expected));

    std::vector<int> initials;
    std::ranges::transform(expected, std::back_inserter(initials),
                           [](const auto& each) { return each.first; });
    BOOST_TEST(holds(from_files.keys(), initials));
    BOOST_TEST(holds(from_text.keys(), initials));
}

BOOST_AUTO_TEST_CASE(a_job_on_a_vector_is_saved_once) {
    const vex::vector<int> numbers(world(),
                                   tabulate(100, [](std::size_t i) { return 99 - static_cast<int>(i); }));
    const std::string path = on_every_rank(path_of("odd"));
    vex::save(vex::map_reduce(keep_odd_numbers(), numbers), path);

    std::string expected;
    for (int odd = 1; odd < 100; odd += 2)
        expected += std::to_string(odd) + "\t0\n";
    BOOST_TEST((std::ostringstream() << std::ifstream(path).rdbuf()).str() == expected);
    world().barrier();
}

BOOST_AUTO_TEST_CASE(every_rank_hears_of_the_earliest_rejection) {
    const std::string filler = random_words(300, 20);
    const vex::text_files files = words_in({filler + "!" + filler + "!" + filler});
    BOOST_TEST(throws<vex::rejected_input>([&] { vex::map_reduce(reject_bangs(), files); },
                                           {"position " + std::to_string(filler.size()) + " "}));
    world().barrier();
}

BOOST_AUTO_TEST_SUITE_END()
