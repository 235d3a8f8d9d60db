// Jobs in memory.
#include "support/devices.hpp"
#include "support/jobs.hpp"
#include "support/process.hpp"

#include <vexil/element_index.hpp>
#include <vexil/views/permutation.hpp>

#include <fstream>
#include <set>
#include <sstream>

using namespace test;
using namespace std::string_literals;

namespace {

using string_records = vex::record_set<vex::bytes, vex::bytes>;

/// Lengths around a cell's and a word's, zero and high bytes, and prefixes of each other.
pairs<std::string, std::string> awkward_records(std::size_t size, unsigned seed = 1) {
    std::mt19937 engine(seed);
    const auto awkward = [&] {
        std::string string(engine() % 27, "\0\xffx"[engine() % 3]);
        if (!string.empty() && engine() % 2 == 0) string[engine() % string.size()] = "\0\1\x80"[engine() % 3];
        return engine() % 50 == 0 ? std::string(300, 'x') + string : string;
    };
    return tabulate(size, [&](std::size_t) { return std::pair{awkward(), awkward()}; });
}

struct holds_a_string {
    vex::bytes name;
};
VEX_STRUCT(holds_a_string, name);

struct in_reverse {
    vex::greater<> compare;
};

struct by_length_alone : compose_by_piece {
    VEX_FUNCTION(bool, compare, (vex::bytes, a)(vex::bytes, b), return a.size < b.size;);
};

class with_private_order : public compose_by_piece {
    [[maybe_unused]] vex::greater<> compare;
};

class with_private_combiner : compose_by_piece {};

using vex::detail::mapreduce::hides_a_member;
static_assert(hides_a_member<with_private_order> && hides_a_member<with_private_combiner> &&
              !hides_a_member<by_length_alone> && !hides_a_member<pass_through>);

/// The strings are in the order of their numbers.
struct spell_numbers {
    VEX_MAP(vex::bytes, affine, (std::uint32_t, number), {
        for (int shift = 16; shift >= 0; shift -= 8)
            put_key(number >> shift);
        affine map = {1, number};
        emit(no_bytes(), map);
    });
    compose combine;
};

/// Totals of reals take the way through number_strings() on every device.
struct spell_and_count {
    VEX_MAP(vex::bytes, float, (std::uint32_t, number), {
        for (int shift = 16; shift >= 0; shift -= 8)
            put_key(number >> shift);
        emit(no_bytes(), 1);
    });
    vex::plus<float> combine;
};

/// The total is narrower than a cell's alignment.
struct add_value_sizes {
    VEX_MAP(vex::bytes, std::uint8_t, (vex::bytes, key)(vex::bytes, value), emit(key, value.size););
    vex::plus<std::uint8_t> combine;
};

/// It drops a word at a digit, and rejects one at a `!`.
struct keep_plain_words {
    VEX_MAP(vex::bytes, vex::bytes, (vex::bytes, word)(vex::record_place, place), {
        for (ulong i = 0; i < word.size; ++i) {
            if (word.data[i] == '!') reject(place);
            if (word.data[i] < 'a') return;
            put_key(word.data[i]);
            put_value(word.data[i]);
        }
        emit(no_bytes(), no_bytes());
    });
};

struct repeat_records {
    VEX_MAP(int, affine, (int, key)(affine, map)(int, times), {
        for (int i = 0; i < (times < 0 ? key & 3 : times); ++i)
            emit(key + i, map);
    });
};

struct compose_by_key : repeat_records {
    compose combine;
};

struct by_lambdas : repeat_records {
    static constexpr auto compare = [](auto a, auto b) { return a % 10 > b % 10; };
    static constexpr auto combine = [](auto a, auto b) {
        return decltype(a){a.scale * 2 * b.scale, b.offset};
    };
};

struct sum_by_key {
    VEX_MAP(int, float, (int, key), emit(key, 0.1f););
    vex::plus<float> combine;
};

struct grow_each_time {
    VEX_MAP(vex::bytes, int,
            (vex::bytes, piece)(int*, calls)(int, first_pass)(int, more_records)(int, more_bytes), {
                const int is_late = atomic_inc(calls) >= first_pass;
                for (int i = 0; i < 20 + is_late * more_bytes; ++i)
                    put_key('x');
                for (int i = 0; i < 1 + is_late * more_records; ++i)
                    emit(piece, i);
            });
};

verdict has_gpu_and_cpu(boost::unit_test::test_unit_id) {
    const auto has = [](vex::Filter::Flag kind) {
        return !vex::backend::device_list(kind, driver()).empty();
    };
    return holds_or_skips(has(vex::Filter::GPU) && has(vex::Filter::CPU),
                          "it needs a GPU and a CPU on one backend");
}

} // namespace

BOOST_AUTO_TEST_SUITE(mapreduce)

BOOST_AUTO_TEST_CASE(records_of_any_size_keep_their_order) {
    for_each_layout([](const queue_list& queues) {
        for (const std::size_t size : {0, 1, 5, 3001}) {
            const auto host = awkward_records(size);
            const string_records records(queues, host);
            BOOST_TEST(has_records(records, host));
            BOOST_TEST(has_records(vex::map_records(pass_through(), records), host));
        }
    });
}

BOOST_AUTO_TEST_CASE(strings_group_exactly_in_byte_order) {
    for_each_layout([](const queue_list& queues) {
        for (const unsigned size : {0, 1, 2, 3, 257, 6000}) {
            const auto host = awkward_records(size, size);
            const string_records records(queues, host);
            const auto expected = serial::grouped(host);
            const auto groups = vex::map_group(pass_through(), records);
            BOOST_TEST(has_records(groups, expected));
            BOOST_TEST(groups.records().size() == size);
            BOOST_TEST(
                has_records(vex::map_group(in_reverse(), records), serial::grouped<std::greater<>>(host)));
            BOOST_TEST(has_records(records, host));
        }
    });
}

BOOST_AUTO_TEST_CASE(lambdas_combine_and_compare) {
    for (const std::size_t devices : {1, 3}) {
        const vex::record_set<int, affine> records(
            make_queues(devices), pairs<int, affine>{{3, {1, 1}}, {15, {3, 2}}, {13, {5, 3}}, {23, {7, 4}}});
        BOOST_TEST(has_records(vex::map_reduce(by_lambdas(), records, 1),
                               pairs<int, affine>{{15, {3, 2}}, {3, {140, 4}}}));
    }
}

// Enough distinct keys for a radix sort of their first bytes, of which many tie.
BOOST_AUTO_TEST_CASE(many_strings_sort_in_both_directions) {
    pairs<std::string, std::string> host = awkward_records(12'000);
    for (std::size_t i = 0; i < host.size(); ++i)
        host[i].first.insert(i % 2 == 0 ? 0 : host[i].first.size(), std::to_string(i % 9000));
    const string_records records(make_queues(), host);
    BOOST_TEST(has_records(vex::map_group(pass_through(), records), serial::grouped(host)));
    BOOST_TEST(has_records(vex::map_group(in_reverse(), records), serial::grouped<std::greater<>>(host)));
}

BOOST_AUTO_TEST_CASE(more_distinct_strings_than_the_first_hash_map_holds) {
    constexpr std::uint32_t distinct = 1'400'000;
    const auto number_of = [](std::size_t i) { return static_cast<std::uint32_t>(i * 7919 % distinct); };
    const std::vector<std::uint32_t> numbers = tabulate(distinct + 1000, number_of);
    std::vector<affine> expected(distinct, {1, 0});
    std::vector<float> counts(distinct);
    for (const std::uint32_t number : numbers) {
        expected[number].offset += number;
        ++counts[number];
    }
    const vex::vector on_device(make_queues(), numbers);
    BOOST_TEST(holds(vex::map_reduce(spell_numbers(), on_device).values(), expected));
    BOOST_TEST(holds(vex::map_reduce(spell_and_count(), on_device).values(), counts));
}

BOOST_AUTO_TEST_CASE(a_combiner_tells_awkward_strings_apart) {
    const auto host = awkward_records(6000);
    std::map<std::string, std::uint8_t> expected;
    for (const auto& [key, value] : host)
        expected[key] += value.size();
    BOOST_TEST(expected.contains(""));
    BOOST_TEST(
        has_records(vex::map_reduce(add_value_sizes(), string_records(make_queues(), host)), expected));
}

BOOST_AUTO_TEST_CASE(a_combiner_folds_in_the_order_of_emission) {
    for_each_layout([](const queue_list& queues) {
        for (const std::string& words :
             {""s, " \n "s, "x"s, std::string(2000, 'x') + " y", random_words(20'000, 5000)}) {
            const vex::text text(queues, words, vex::split_at::words);
            BOOST_TEST(
                has_records(vex::map_reduce(compose_by_piece(), text), serial::composed_by_piece({words})));
        }
    });
}

BOOST_AUTO_TEST_CASE(text_may_be_a_vector) {
    const std::string words = random_words(1000, 100);
    for_each_layout([&](const queue_list& queues) {
        const vex::vector<char> content(queues, words.size(), words.data());
        BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), vex::text(content, vex::split_at::words)),
                               serial::composed_by_piece({words})));
    });
}

BOOST_AUTO_TEST_CASE(a_comparator_makes_one_key_of_those_that_it_cannot_tell_apart) {
    const std::string words = random_words(9000, 5000);
    std::map<std::size_t, std::pair<std::string, affine>> by_length;
    for (const auto& [word, at] : serial::words_of(words)) {
        affine& total = by_length.try_emplace(word.size(), word, affine{1, 0}).first->second.second;
        total = compose()(total, {2 * static_cast<std::uint32_t>(at) + 1, 1});
    }
    pairs<std::string, affine> expected;
    for (const auto& [length, record] : by_length)
        expected.push_back(record);

    for_each_layout([&](const queue_list& queues) {
        BOOST_TEST(has_records(
            vex::map_reduce(by_length_alone(), vex::text(queues, words, vex::split_at::words)), expected));
    });
}

BOOST_AUTO_TEST_CASE(a_reduce_indexes_its_values_and_builds_strings) {
    const std::string words = random_words(9000, 300);
    for_each_layout([&](const queue_list& queues) {
        const vex::text text(queues, words, vex::split_at::words);
        BOOST_TEST(
            has_records(vex::map_reduce(join_by_initial(), text, '+'), serial::joined_by_initial(words)));
    });
}

// With one record for each item, the map is fused into the primitives.
BOOST_AUTO_TEST_CASE(fixed_size_records_come_from_expressions_and_go_to_vectors) {
    const std::vector<int> keys = random_between(-900, 900, 10'001);
    const std::vector<affine> maps = random_maps(keys.size());
    for_each_layout([&](const queue_list& queues) {
        const vex::vector<int> on_keys(queues, keys);
        const vex::vector<affine> on_maps(queues, maps);
        for (const int times : {0, 1, -1}) {
            pairs<int, affine> emitted;
            std::map<int, affine> totals;
            for (std::size_t n = 0; n < keys.size(); ++n) {
                for (int key = keys[n] + 1, i = 0; i < (times < 0 ? key & 3 : times); ++i) {
                    emitted.emplace_back(key + i, maps[n]);
                    affine& total = totals.try_emplace(key + i, affine{1, 0}).first->second;
                    total = compose()(total, maps[n]);
                }
            }
            const auto records = vex::map_records(repeat_records(), on_keys + 1, on_maps, times);
            BOOST_TEST(
                holds(records.keys(), tabulate(emitted.size(), [&](auto n) { return emitted[n].first; })));
            BOOST_TEST(
                holds(records.values(), tabulate(emitted.size(), [&](auto n) { return emitted[n].second; })));
            BOOST_TEST(has_records(vex::map_reduce(compose_by_key(), on_keys + 1, on_maps, times), totals));
        }
    });
}

BOOST_AUTO_TEST_CASE(float_totals_repeat_bit_for_bit) {
    const vex::vector<int> keys(make_queues(2), random_between(0, 9, 100'000));
    const std::vector<float> first = download(vex::map_reduce(sum_by_key(), keys).values());
    BOOST_TEST(first.size() == 10U);
    for (int run = 0; run < repetitions(10); ++run)
        BOOST_TEST(holds(vex::map_reduce(sum_by_key(), keys).values(), first));
}

BOOST_AUTO_TEST_CASE(random_records_depend_on_their_seed_alone) {
    const auto draw = [](std::size_t devices, std::uint32_t seed) {
        const auto records = vex::random_records<vex::bytes, vex::bytes>(make_queues(devices), 999, seed, 3);
        return pairs<std::string, std::string>(records.begin(), records.end());
    };
    const auto records = draw(1, 5);
    BOOST_TEST((records == draw(3, 5) && records != draw(1, 6)));
    std::set<std::size_t> sizes;
    std::set<char> letters;
    for (const auto& [key, value] : records) {
        sizes.insert({key.size(), value.size()});
        letters.insert(key.begin(), key.end());
    }
    BOOST_TEST((sizes == std::set<std::size_t>{1, 2, 3}));
    BOOST_TEST(std::string(letters.begin(), letters.end()) == "abcdefghijklmnopqrstuvwxyz");

    double sum = 0;
    for (const auto& [key, value] : vex::random_records<int, float>(make_queues(), 10'000))
        sum += value;
    BOOST_TEST(std::abs(sum - 5000) < 100);
}

BOOST_AUTO_TEST_CASE(records_and_groups_print_a_line_each) {
    string_records records(make_queues(), {{"b", "1\t2"}, {"a\\", "\r\n"}, {"b", ""}});
    std::ostringstream text;
    text << records << vex::map_group(pass_through(), records);
    BOOST_TEST(text.str() == "b\t1\\t2\na\\\\\t\\r\\n\nb\t\n"
                             "a\\\\\t\\r\\n\nb\t1\\t2\t\n");
    records = {};
    BOOST_TEST((records.empty() && records.begin() == records.end()));
    BOOST_TEST(vex::map_group(pass_through(), records).empty());
}

BOOST_AUTO_TEST_CASE(a_map_may_drop_what_it_has_put_or_reject_its_input) {
    for_each_layout([](const queue_list& queues) {
        const auto run = [&](const std::string& words) {
            return vex::map_records(keep_plain_words(), vex::text(queues, words, " "));
        };
        const std::string dropped(40, 'x'), kept(17, 'k'), gap(2000, ' ');
        BOOST_TEST(has_records(run("ab1 cd " + dropped + "1 " + kept),
                               pairs<std::string, std::string>{{"cd", "cd"}, {kept, kept}}));
        BOOST_TEST(throws<vex::rejected_input>([&] { run(gap + "a b! c!" + gap + "d!"); },
                                               {"the map rejected position 2002 of file 0"}));
    });
}

BOOST_AUTO_TEST_CASE(a_map_that_changes_its_mind_is_reported) {
    const queue_list queues = make_queues();
    const vex::text text(queues, "a\nb\nc");
    const auto run = [&](int more_records, int more_bytes) {
        const vex::vector<int> calls(queues, std::vector{0});
        return vex::map_records(grow_each_time(), text, vex::raw_pointer(calls), 3, more_records, more_bytes);
    };
    for (const auto& [records, bytes] : {std::pair{1'000'000, 0}, {0, 1'000'000}, {-1, 0}, {0, -20}})
        BOOST_TEST(throws([&] { run(records, bytes); }, {"map_records: the map emitted", "second pass"}));
    const std::string prefix(20, 'x');
    BOOST_TEST(has_records(run(0, 0),
                           pairs<std::string, int>{{prefix + "a", 0}, {prefix + "b", 0}, {prefix + "c", 0}}));
}

BOOST_AUTO_TEST_CASE(arguments_that_do_not_fit_are_named) {
    const queue_list queues = make_queues(2);
    const vex::text text(queues, "a");
    const vex::vector<int> keys(queues, 3);
    const vex::vector<affine> maps(queues, 4);
    struct wrong_group : compose_by_piece {
        VEX_REDUCE(int, int, (vex::bytes, key)(vex::value_group<int>, values), emit(0, 0););
    };
    BOOST_TEST(throws([&] { vex::map_reduce(join_by_initial(), text); }, {"0 arguments", "the reduce 1"}));
    BOOST_TEST(
        throws([&] { vex::map_records(join_by_initial(), text, 1); }, {"1 arguments", "the map takes 0"}));
    BOOST_TEST(throws([&] { vex::map_reduce(join_by_initial(), text, keys); }, {"inside replicate()"}));
    BOOST_TEST(throws([&] { vex::map_reduce(sum_by_key(), text); }, {"parameter 1 of the map", "bytes"}));
    BOOST_TEST(throws([&] { vex::map_reduce(wrong_group(), text); },
                      {"value_group<affine>, but it is value_group<int>"}));
    BOOST_TEST(throws([&] { vex::map_records(grow_each_time(), text, vex::replicate(maps), 1, 1, 1); },
                      {"parameter 2 of the map", "affine*, but it is int*"}));
    BOOST_TEST(
        throws([] { vex::type_name<holds_a_string>(); }, {"name is of type bytes", "cannot be stored"}));
    BOOST_TEST(throws([&] { vex::map_records(repeat_records(), keys, maps, 1); }, {"3 items", "but 4"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(mapreduce_on_gpu_and_cpu, *boost::unit_test::precondition(has_gpu_and_cpu))

BOOST_AUTO_TEST_CASE(both_kinds_share_a_job) {
    const auto one = [](vex::Filter::Flag kind) {
        return vex::backend::queue_list(kind && vex::Filter::Count(1), 0, driver()).second.at(0);
    };
    const std::string words = random_words(300'000, 50'000);
    const queue_list queues{one(vex::Filter::GPU), one(vex::Filter::CPU)};
    const vex::text text(queues, words, vex::split_at::words);
    BOOST_TEST(text.storage().shape().part_size(1) > 0U);
    BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), text), serial::composed_by_piece({words})));

    const scratch_folder folder;
    std::ofstream(folder.path() / "words") << words;
    const vex::text_files files(queues, {folder.path() / "words"}, vex::split_at::words,
                                {.memory = 16 << 20});
    BOOST_TEST(has_records(vex::map_reduce(compose_by_piece(), files), serial::composed_by_piece({words})));
}

BOOST_AUTO_TEST_SUITE_END()
