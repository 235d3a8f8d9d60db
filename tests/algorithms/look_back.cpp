// Blocks that run in turn never meet a neighbour that is still at work. These cases put one tile before a
// status board in each state that its neighbours can leave, and show that the state changes no bit.
#include "generate/recipe.hpp"
#include "launch/status_board.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/rotations.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

using namespace test;
using vex::detail::status_board;

namespace {

constexpr std::uint32_t span_tiles = 32;
constexpr std::uint32_t tiles = 40 * span_tiles;
constexpr std::uint32_t epoch = 7;

enum class posted : std::uint32_t { nothing, total, prefix };

constexpr const char* probes = R"(
KERNEL void probe_look_back(GLOBAL ulong* words, uint epoch, uint tile, uint tiles, acc_t total,
                            GLOBAL acc_t* before) {
    const operands io = {0};
    const board_t board = {words, epoch};
    const carry_t carry = look_back(&io, board, tile, tiles, total);
    if (thread_index() == 0 && carry.exists) *before = carry.value;
}

KERNEL void probe_peek(GLOBAL ulong* words, uint epoch, GLOBAL uint* statuses) {
    const board_t board = {words, epoch};
    acc_t fold;
    statuses[thread_index()] = peek(board, thread_index(), &fold);
}
)";

/// One warp.
template <class T = affine, class Op = compose>
vex::backend::kernel make_probe(const vex::command_queue& queue, const std::string& name) {
    namespace detail = vex::detail;
    const detail::type_ref& type = detail::type_of<T>();
    detail::recipe parts;
    parts.constant("THREADS", span_tiles).constant("ROWS", 1).constant("PACK", 1).constant("WORD_BYTES", 16);
    parts.constant("PREFETCH_TILES", 0).constant("ON_HOST", 0).constant("STREAM_STORES", 0);
    parts.constant("STARTS_FROM_ZERO", 0);
    parts.alias("acc_t", type).function("combine_values", type, detail::function_of<Op>());
    parts.reader("value", type, detail::make_leaf(detail::node_kind::vector, type));
    parts.include("parts/plain_operator.cl").include("parts/value_source.cl").include("warp/look_back.cl");

    const detail::device_traits& device = queue.device().traits();
    const bool is_nvidia = device.has_ptx() && !detail::overrides_of(queue).portable;
    const auto variant = is_nvidia ? detail::file_variant::nvidia : detail::file_variant::portable;
    return vex::backend::kernel(queue, detail::write_program(parts, {device, variant, "", ""}) + probes, name)
        .config(1, span_tiles);
}

/// The host's copy of a board.
template <class T>
struct board_of {
    using halves = std::array<std::uint32_t, sizeof(T) / 4>;

    static std::size_t word_of(std::uint32_t entry) {
        return status_board::header_words + sizeof(T) / 4 * entry;
    }

    void post(std::uint32_t entry, posted status, T fold, std::uint32_t in_epoch = epoch) {
        const std::uint64_t tag = std::uint64_t{in_epoch << 2 | static_cast<std::uint32_t>(status)} << 32;
        std::size_t word = word_of(entry);
        for (const std::uint32_t half : std::bit_cast<halves>(fold))
            words.at(word++) = tag | half;
    }

    T fold_in(std::uint32_t entry) const {
        halves fold{};
        std::size_t word = word_of(entry);
        for (std::uint32_t& half : fold)
            half = static_cast<std::uint32_t>(words.at(word++));
        return std::bit_cast<T>(fold);
    }

    std::vector<std::uint64_t> words = std::vector<std::uint64_t>(word_of(tiles + tiles / span_tiles));
};

using board = board_of<affine>;

/// The fold of the totals of tiles [begin, end).
affine fold_tiles(std::uint32_t begin, std::uint32_t end) {
    static const std::vector<affine> totals = random_maps(tiles);
    return serial::fold<affine>({totals.begin() + begin, totals.begin() + end}, {1, 0}, compose{});
}

/// The board once `tile` has posted, if the `unfinished` spans before its own have posted only their totals.
/// Entries that it has no need of hold what an earlier launch left.
board board_before(std::uint32_t tile, std::uint32_t unfinished) {
    board state;
    for (std::uint32_t entry = 0; entry < tiles + tiles / span_tiles; ++entry)
        state.post(entry, posted::prefix, first_map, epoch - 1);

    const std::uint32_t own_span = tile / span_tiles;
    for (std::uint32_t earlier = own_span * span_tiles; earlier <= tile; ++earlier)
        state.post(earlier, posted::total, fold_tiles(earlier, earlier + 1));
    for (std::uint32_t back = 1; back <= std::min(own_span, unfinished + 1); ++back) {
        const std::uint32_t span = own_span - back;
        const std::uint32_t end = (span + 1) * span_tiles;
        if (back <= unfinished)
            state.post(tiles + span, posted::total, fold_tiles(end - span_tiles, end));
        else
            state.post(tiles + span, posted::prefix, fold_tiles(0, end));
    }
    return state;
}

/// Checks the fold that the tile gets, and all that it posts.
void check_look_back(const queue_list& queues, std::uint32_t tile, board state) {
    const affine total = fold_tiles(tile, tile + 1);
    vex::vector<std::uint64_t> words(queues, state.words);
    vex::vector<affine> before(queues, std::vector<affine>{first_map});
    make_probe(queues[0], "probe_look_back")(queues[0], words(0), epoch, tile, tiles, total, before(0));
    BOOST_TEST(download(before)[0] == (tile == 0 ? first_map : fold_tiles(0, tile)));

    if (tile % span_tiles == span_tiles - 1)
        state.post(tiles + tile / span_tiles, posted::prefix, fold_tiles(0, tile + 1));
    BOOST_TEST(holds(words, state.words));
}

plan_list plans_of(vex::detail::schedule order) {
    plan_list plans = small_shapes();
    std::erase_if(plans, [&](const plan& each) { return each.choices.forced_schedule != order; });
    return plans;
}

plan_list look_back_plans() {
    return plans_of(vex::detail::schedule::look_back);
}

/// The next launch acts as if the workers that drew the first `count` chunks slept from then on.
void put_workers_to_sleep(const vex::command_queue& queue, std::uint32_t count) {
    const status_board::lease lease = status_board::of(queue).take(queue, 1, sizeof count);
    vex::vector(queue, vex::device_vector<std::uint32_t>(lease.words))[0] = count;
}

} // namespace

BOOST_AUTO_TEST_SUITE(look_back)

BOOST_AUTO_TEST_CASE(a_tile_folds_the_totals_since_the_nearest_prefix,
                     *boost::unit_test::precondition(has_tiles)) {
    for_each_plan(look_back_plans(), [](const queue_list& queues) {
        for (const std::uint32_t span : {0, 1, 2, 31, 32, 39}) {
            for (const std::uint32_t place : {0, 1, 17, 31}) {
                for (const std::uint32_t unfinished : {0, 1, 5, 31}) {
                    // The first span has nothing to wait for, so it never posts a mere total.
                    if (unfinished > 0 && unfinished >= span) continue;
                    const std::uint32_t tile = span * span_tiles + place;
                    BOOST_TEST_INFO_SCOPE("tile " << tile << " after " << unfinished << " unfinished spans");
                    check_look_back(queues, tile, board_before(tile, unfinished));
                }
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(an_earlier_prefix_does_not_enter_twice, *boost::unit_test::precondition(has_tiles)) {
    for_each_plan(look_back_plans(), [](const queue_list& queues) {
        constexpr std::uint32_t tile = 10 * span_tiles + 3;
        board state = board_before(tile, 8);
        state.post(tiles + 6, posted::prefix, fold_tiles(0, 7 * span_tiles));
        check_look_back(queues, tile, state);
    });
}

BOOST_TEST_DECORATOR(*boost::unit_test::precondition(has_tiles))
BOOST_AUTO_TEST_CASE_TEMPLATE(a_prefix_has_the_same_bits_whichever_tile_folds_it, Product,
                              rotation_products) {
    using item = typename Product::item;
    const std::vector<item> totals = random_turns<Product>(span_tiles);
    for_each_plan(look_back_plans(), [&](const queue_list& queues) {
        auto probe = make_probe<item, Product>(queues[0], "probe_look_back");
        vex::vector<item> before(queues, 1);
        const auto look_back_from = [&](std::uint32_t tile, item total, board_of<item> state) {
            vex::vector<std::uint64_t> words(queues, state.words);
            probe(queues[0], words(0), epoch, tile, tiles, total, before(0));
            state.words = download(words);
            return state;
        };

        // Each span has its total in its last tile, which finds the prefix before it.
        board_of<item> state;
        for (std::uint32_t tile = 0; tile < tiles; ++tile)
            state.post(tile, posted::total, Product::turn(0));
        for (std::uint32_t span = 0; span < span_tiles; ++span)
            state = look_back_from((span + 1) * span_tiles - 1, totals[span], state);

        const item prefix = state.fold_in(tiles + span_tiles - 1);
        BOOST_TEST(prefix != item());
        for (std::uint32_t unfinished = span_tiles - 1; unfinished > 0; --unfinished) {
            state.post(tiles + unfinished, posted::total, totals[unfinished]);
            look_back_from(span_tiles * span_tiles, Product::turn(0), state);
            BOOST_TEST_INFO("spans from " << unfinished << " on are unfinished");
            BOOST_TEST(holds(before, {prefix}));
        }
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_chunk_has_the_same_bits_whichever_worker_folds_it, Product,
                              rotation_products) {
    using item = typename Product::item;
    for_each_plan(plans_of(vex::detail::schedule::chunks), [](const queue_list& queues) {
        const std::size_t chunk = vex::detail::overrides_of(queues[0]).forced_shape->items();
        const vex::vector<item> turns(queues, random_turns<Product>(70 * chunk + 5));
        vex::vector<item> output;
        vex::inclusive_scan(turns, output, Product());
        std::vector<item> expected = download(output);

        for (const std::uint32_t sleepers : {1, 2, 33, 69}) {
            vex::copy(std::vector<item>(output.size()), output);
            put_workers_to_sleep(queues[0], sleepers);
            vex::inclusive_scan(turns, output, Product());
            std::fill_n(expected.begin(), sleepers * chunk, item());
            BOOST_TEST(holds(output, expected));
        }
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(scans_of_products_repeat_to_the_bit, Product, rotation_products) {
    using item = typename Product::item;
    const queue_list queues = make_queues();
    const std::size_t size = std::size_t{1} << (queues[0].device().traits().is_gpu ? 25 : 20);
    const vex::vector<item> few(queues, random_turns<Product>(1009));
    const vex::vector<item> turns = vex::permutation(vex::element_index(0, size) % few.size())(few);

    vex::vector<item> output;
    vex::inclusive_scan(turns, output, Product());
    const std::vector<item> first = download(output);
    std::vector<item> again(size);
    for (int run = 1; run < repetitions(20); ++run) {
        vex::inclusive_scan(turns, output, Product());
        vex::copy(output, again);
        BOOST_TEST(std::memcmp(again.data(), first.data(), size * sizeof(item)) == 0);
    }
}

BOOST_AUTO_TEST_CASE(stale_and_half_written_entries_read_as_nothing,
                     *boost::unit_test::precondition(has_tiles)) {
    board state;
    state.post(0, posted::total, first_map);
    state.post(1, posted::prefix, first_map);
    state.post(2, posted::prefix, first_map, epoch - 1);
    state.post(3, posted::total, first_map, epoch + (1 << 29));

    // Writers that have got halfway: from a total to a prefix, and from an earlier epoch to this one.
    state.post(4, posted::total, first_map);
    state.words[board::word_of(4)] = state.words[board::word_of(1)];
    state.post(5, posted::prefix, first_map, epoch - 1);
    state.words[board::word_of(5)] = state.words[board::word_of(1)];

    std::vector<std::uint32_t> expected(span_tiles, static_cast<std::uint32_t>(posted::nothing));
    expected[0] = static_cast<std::uint32_t>(posted::total);
    expected[1] = static_cast<std::uint32_t>(posted::prefix);

    for_each_plan(look_back_plans(), [&](const queue_list& queues) {
        vex::vector<std::uint64_t> words(queues, state.words);
        vex::vector<std::uint32_t> statuses(queues, span_tiles);
        make_probe(queues[0], "probe_peek")(queues[0], words(0), epoch, statuses(0));
        BOOST_TEST(holds(statuses, expected));
    });
}

BOOST_AUTO_TEST_CASE(the_board_is_cleared_when_the_epochs_run_out) {
    const vex::command_queue queue = make_queues()[0];
    status_board& shared = status_board::of(queue);
    const auto take = [&] {
        const status_board::lease lease = shared.take(queue, 100, sizeof(affine));
        return std::pair(lease.epoch, vex::vector(queue, vex::device_vector<std::uint64_t>(lease.words)));
    };

    auto [first_epoch, words] = take();
    vex::copy(std::vector<std::uint64_t>(words.size(), 1), words);
    shared.skip_to_epoch(status_board::last_epoch - 1);
    BOOST_TEST(take().first == status_board::last_epoch);

    const auto [next_epoch, cleared] = take();
    BOOST_TEST(next_epoch == first_epoch);
    BOOST_TEST(holds(cleared, std::vector<std::uint64_t>(words.size(), 0)));
}

BOOST_AUTO_TEST_CASE(scans_stay_right_as_the_epoch_wraps_around) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        for (unsigned round = 0; round < 6; ++round) {
            if (round == 1) status_board::of(queues[0]).skip_to_epoch(status_board::last_epoch - 2);
            const std::vector<affine> maps = random_maps(round % 3 == 0 ? 100'000 : 2000, round);
            vex::vector<affine> scanned;
            vex::inclusive_scan(vex::vector<affine>(queues, maps), scanned, compose{});
            BOOST_TEST(holds(scanned, serial::inclusive_scan(maps, compose{})));
        }
    });
}

BOOST_AUTO_TEST_SUITE_END()
