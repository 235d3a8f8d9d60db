// Blocks that run in turn never meet a neighbour that is still at work. These cases put one tile before a
// status board in each state that its neighbours can leave.
#include "engines/status_board.hpp"
#include "generate/recipe.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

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
    const board_t board = {words, epoch};
    const carry_t carry = look_back(board, tile, tiles, total);
    if (thread_index() == 0 && carry.exists) *before = carry.value;
}

KERNEL void probe_peek(GLOBAL ulong* words, uint epoch, GLOBAL uint* statuses) {
    const board_t board = {words, epoch};
    acc_t fold;
    statuses[thread_index()] = peek(board, thread_index(), &fold);
}
)";

/// One warp, with affine maps as the folds.
vex::backend::kernel make_probe(const vex::command_queue& queue, const std::string& name) {
    namespace detail = vex::detail;
    const detail::type_ref& type = detail::type_of<affine>();
    detail::recipe parts;
    parts.constant("THREADS", span_tiles).constant("ROWS", 1).constant("PACK", 1).constant("WORD_BYTES", 16);
    parts.constant("PREFETCH_TILES", 0).constant("ON_HOST", 0).constant("STREAM_STORES", 0);
    parts.constant("STARTS_FROM_ZERO", 0);
    parts.alias("acc_t", type).function("combine_values", type, detail::function_of<compose>());
    parts.reader("value", type, detail::make_leaf(detail::node_kind::vector, type));
    parts.include("thread/plain_operator.cl").include("thread/value_source.cl").include("warp/look_back.cl");

    const detail::device_traits& device = queue.device().traits();
    const bool is_nvidia = device.has_ptx() && !detail::overrides_of(queue).portable;
    const auto variant = is_nvidia ? detail::file_variant::nvidia : detail::file_variant::portable;
    return vex::backend::kernel(queue, detail::write_program(parts, {device, variant, "", ""}) + probes, name)
        .config(1, span_tiles);
}

/// The host's copy of a board.
struct board {
    static std::size_t word_of(std::uint32_t slot) {
        return status_board::header_words + 2 * std::size_t{slot};
    }

    void post(std::uint32_t slot, posted status, affine fold, std::uint32_t in_epoch = epoch) {
        const std::uint64_t tag = std::uint64_t{in_epoch << 2 | static_cast<std::uint32_t>(status)} << 32;
        words.at(word_of(slot)) = tag | fold.scale;
        words.at(word_of(slot) + 1) = tag | fold.offset;
    }

    std::vector<std::uint64_t> words = std::vector<std::uint64_t>(word_of(tiles + tiles / span_tiles));
};

/// The fold of the totals of tiles [begin, end).
affine fold_tiles(std::uint32_t begin, std::uint32_t end) {
    static const std::vector<affine> totals = random_maps(tiles);
    return serial::fold<affine>({totals.begin() + begin, totals.begin() + end}, {1, 0}, compose{});
}

/// The board once `tile` has posted, if the `unfinished` spans before its own have posted only their totals.
/// Slots that it has no need of hold what an earlier launch left.
board board_before(std::uint32_t tile, std::uint32_t unfinished) {
    board state;
    for (std::uint32_t slot = 0; slot < tiles + tiles / span_tiles; ++slot)
        state.post(slot, posted::prefix, first_map, epoch - 1);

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

plan_list look_back_plans() {
    plan_list plans = small_shapes();
    std::erase_if(plans, [&](const plan& each) {
        return each.choices.forced_schedule != vex::detail::schedule::look_back;
    });
    return plans;
}

} // namespace

BOOST_AUTO_TEST_SUITE(look_back)

BOOST_AUTO_TEST_CASE(a_tile_folds_the_totals_since_the_nearest_prefix) {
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

BOOST_AUTO_TEST_CASE(an_earlier_prefix_does_not_enter_twice) {
    for_each_plan(look_back_plans(), [](const queue_list& queues) {
        constexpr std::uint32_t tile = 10 * span_tiles + 3;
        board state = board_before(tile, 8);
        state.post(tiles + 6, posted::prefix, fold_tiles(0, 7 * span_tiles));
        check_look_back(queues, tile, state);
    });
}

BOOST_AUTO_TEST_CASE(stale_and_half_written_slots_read_as_nothing) {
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
