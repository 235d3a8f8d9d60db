#include "algorithms/order/radix_sort.hpp"

#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/fold/scan_engine.hpp"
#include "algorithms/order/key_sample.hpp"
#include "algorithms/order/sort_tuning.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>

namespace vex::detail {
namespace {

/// A number moves as the unsigned integer of its size, so that all of one size share their kernels.
term as_bits(const term& column) {
    static const immortal<std::array<expr, 4>> leaves{
        {make_leaf(node_kind::vector, type_of<std::uint8_t>()),
         make_leaf(node_kind::vector, type_of<std::uint16_t>()),
         make_leaf(node_kind::vector, type_of<std::uint32_t>()),
         make_leaf(node_kind::vector, type_of<std::uint64_t>())}};
    if (!computed_type(column.type())->is_arithmetic() || column.structure->kind != node_kind::vector)
        return column;
    term bits{(*leaves).at(std::countr_zero(column.type()->size)), column.operands};
    bits.operands.front().type = bits.type();
    return bits;
}

/// 0 for an integer.
std::uint64_t bits_of_infinity(const type_info& number) {
    if (number.kind == type_kind::narrow_real)
        return number.id == type_of<float16>()->id ? float16::infinity_bits : bfloat16::infinity_bits;
    if (number.kind != type_kind::real) return 0;
    return number.size == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
}

/// One column as the keys, and all the others as their values.
records keyed_by(const records& items, std::size_t column) {
    std::vector<term> columns = columns_of(items);
    std::ranges::transform(columns, columns.begin(), as_bits);
    std::swap(columns.front(), columns[column]);
    return join_records(columns, 1);
}

/// The passes over one column of keys. The first reads `from`, and they write to `to` and `other` in turn.
class column_sort {
public:
    column_sort(const work_range& where, const records& from, const records& to, const records& other,
                std::size_t column, direction way)
        : where_(where), from_(keyed_by(from, column)), sides_{keyed_by(to, column), keyed_by(other, column)},
          key_(from_.keys.type()), plan_(plan_radix(where, bytes_of(from_)).value()),
          tiles_(plan_.pass.blocks(where.size)),
          count_(make_scalar_type(type_kind::unsigned_integer, plan_.count_bytes)),
          sum_(plain_operator(count_, make_operator(standard_operator::sum, count_))) {
        const type_ref number = column_types(from.keys.type())[column];
        digits_.constant("KEY_IS_SIGNED", number->kind == type_kind::signed_integer)
            .constant("KEY_INFINITY", bits_of_infinity(*number))
            .constant("DESCENDING", way == direction::descending)
            .alias("count_t", count_)
            .alias("origin_t", make_scalar_type(type_kind::signed_integer, plan_.count_bytes));
    }

    enum class side { first, last };

    /// Returns the number of passes. `to_side` is the one of them that writes to `to`.
    std::size_t run(side to_side) {
        to_side_ = to_side;
        return plan_.pass.order == schedule::look_back ? one_sweep() : count_then_move();
    }

private:
    /// The bit offsets of the digits that need a pass.
    using shifts = std::vector<std::uint32_t>;

    template <class Varies>
    shifts shifts_where(Varies varies) const {
        shifts found;
        for (std::uint32_t place = 0; place < key_->size; ++place)
            if (varies(place)) found.push_back(8 * place);
        return found;
    }

    /// A recorded sort cannot look at its keys, which may be others in each replay.
    shifts all_digits() const {
        return shifts_where([](std::size_t) { return true; });
    }

    const records& source_of(std::size_t pass) const { return pass == 0 ? from_ : sides_.at(1 - pass % 2); }

    void arrange_sides(std::size_t passes) {
        if (to_side_ == side::last && passes % 2 == 0) std::swap(sides_[0], sides_[1]);
    }

    bound_recipe key_reader(std::size_t pass) const {
        bound_recipe code = digits_;
        code.alias("key_t", key_).reader("key", key_, source_of(pass).keys);
        return code;
    }

    bound_recipe mover(std::size_t pass) const {
        bound_recipe code = record_hooks(source_of(pass), sides_.at(pass % 2));
        code.append(digits_)
            .append(sum_.code)
            .constant("STAGES_VALUES", plan_.stages_values)
            .constant("LINE_ROWS", plan_.line_rows);
        return code;
    }

    std::size_t one_sweep() {
        constexpr std::size_t ticket_bytes = 128; // as in thread/digit_board.cl
        const buffer board(where_.queue, key_->size * radix * sizeof(std::uint64_t) + ticket_bytes +
                                             tiles_ * radix * count_->size);
        fill_zero(where_.queue, board);

        const digit_count_plan counting = plan_digit_count(where_, key_->size);
        bound_recipe counter = key_reader(0);
        counter.append(sum_.code).constant("COPIES", counting.copies).include("device/count_all_digits.cl");
        counter.launch(where_, counting.launch, "count_all_digits", counting.blocks,
                       argument_list().add(where_.size).add(board));

        const shifts passes = varying_digits(board);
        arrange_sides(passes.size());
        for (std::uint32_t pass = 0; pass < passes.size(); ++pass) {
            bound_recipe code = mover(pass);
            code.include("block/digits_look_back.cl").include("device/radix_tiles.cl");
            code.launch(where_, plan_.pass, "radix_tiles", tiles_,
                        argument_list().add(where_.size).add(passes[pass]).add(board).add(pass));
        }
        return passes.size();
    }

    shifts varying_digits(const buffer& board) const {
        // Waiting for the counts would cost a short sort of narrow keys more than it is likely to save.
        constexpr std::size_t worth_waiting = std::size_t{1} << 21;
        if (records_work() || (key_->size <= 4 && where_.size < worth_waiting)) return all_digits();

        std::vector<std::array<std::uint64_t, radix>> starts(key_->size);
        board.read_bytes(where_.queue, 0, starts.size() * sizeof starts[0], starts.data(),
                         completion::blocking);
        return shifts_where([&](std::size_t place) {
            return std::ranges::any_of(
                starts[place], [&](std::uint64_t lower) { return lower != 0 && lower != where_.size; });
        });
    }

    enum class finding : std::uint32_t { differences, descents };

    /// Compares neighbours among the first `count` keys, and returns all the bits that it finds.
    std::uint64_t compare_neighbours(finding sought, std::size_t count, std::size_t pass = 0) const {
        const function_ref either = make_function({.name = "either",
                                                   .result = key_,
                                                   .parameters = {{key_, "a"}, {key_, "b"}},
                                                   .body = "return a | b;",
                                                   .facts = {.commutes = true}});
        const type_ref& flag = type_of<std::uint32_t>();
        fold found{plain_operator(key_, either), key_reader(pass), key_->size, key_->size};
        found.source.alias("value_t", key_)
            .reader("seeks_descents", flag, scalar_term(flag, &sought))
            .include("parts/neighbours_source.cl");
        std::uint64_t bits = 0;
        reduce_range(found, where_.prefix(count))
            .read_bytes(where_.queue, 0, key_->size, &bits, completion::blocking);
        return bits;
    }

    shifts needed_digits() const {
        // Keys that are not sorted nearly always show it early.
        constexpr std::size_t glance = 4096;
        if (compare_neighbours(finding::descents, std::min(glance, where_.size)) == 0 &&
            (where_.size <= glance || compare_neighbours(finding::descents, where_.size) == 0))
            return {};
        const std::uint64_t bits = compare_neighbours(finding::differences, where_.size);
        return shifts_where([&](std::size_t place) { return (bits >> 8 * place) % radix != 0; });
    }

    void count_and_move(std::size_t pass, std::uint32_t shift) const {
        const buffer counts(where_.queue, tiles_ * radix * count_->size);
        const bool in_chunks = plan_.pass.order == schedule::chunks;
        const std::size_t tile_items = in_chunks ? plan_.pass.chunk_items : plan_.pass.shape.items();
        argument_list arguments = argument_list().add(where_.size).add(shift).add(counts);
        bound_recipe counter = key_reader(pass);
        counter.include("device/count_digits.cl");
        counter.launch(where_, plan_.pass, "count_digits", tiles_, argument_list(arguments).add(tile_items));

        const term starts = buffer_term(count_, counts);
        const std::uint64_t zero = 0;
        scan(fold_of_values(sum_, starts), scan_sink(scan_kind::exclusive, starts), &zero,
             layout::share({where_.queue}, tiles_ * radix));

        bound_recipe code = mover(pass);
        if (in_chunks) {
            code.include("device/radix_chunks.cl");
            arguments.add(tile_items);
        } else {
            code.include("block/digits_two_pass.cl").include("device/radix_tiles.cl");
        }
        code.launch(where_, plan_.pass, in_chunks ? "radix_chunks" : "radix_tiles", tiles_, arguments);
    }

    std::size_t count_then_move() {
        const shifts digits = records_work() ? all_digits() : needed_digits();
        std::size_t telling = digits.size();
        if (plan_.pass.order == schedule::chunks && digits.size() > 1 && !records_work()) {
            const key_sample sample(key_reader(0), where_);
            if (!from_.values && sort_by_counting(sample.few_keys())) return 2;

            // Settling and checking the ties costs about as much as a pass.
            if (const std::size_t fewer = sample.telling_digits(digits); fewer + 1 < telling) telling = fewer;
        }

        arrange_sides(telling);
        std::size_t pass = 0;
        for (const std::uint32_t shift : std::span(digits).last(telling))
            count_and_move(pass++, shift);
        if (telling == digits.size() || settle_ties(pass)) return pass;

        // The sample misled. Equal keys are still in their order, and the passes must end on the same side.
        for (const std::uint32_t shift : digits)
            count_and_move(pass++, shift);
        if (digits.size() % 2 != 0) count_and_move(pass++, digits.back());
        return pass;
    }

    /// Writes where a second pass would, unless some key is not listed.
    bool sort_by_counting(const std::vector<std::uint64_t>& keys) {
        if (keys.empty()) return false;
        const buffer listed(where_.queue, keys.size() * sizeof keys[0], keys.data());
        const auto launch = [&](const char* kernel, const buffer& numbers) {
            bound_recipe code = record_hooks(from_, sides_[1]);
            code.include("device/listed_keys.cl");
            code.launch(where_, plan_.pass, kernel, tiles_,
                        argument_list()
                            .add(where_.size)
                            .add(plan_.pass.chunk_items)
                            .add(static_cast<std::uint32_t>(keys.size()))
                            .add(listed)
                            .add(numbers));
        };

        std::vector<std::uint64_t> totals(tiles_ * keys.size());
        const buffer counted(where_.queue, totals.size() * sizeof totals[0]);
        launch("count_listed", counted);
        counted.read_bytes(where_.queue, 0, counted.bytes(), totals.data(), completion::blocking);
        std::vector<std::uint64_t> ends(keys.size());
        for (std::size_t n = 0; n < totals.size(); ++n)
            ends[n % keys.size()] += totals[n];
        std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
        if (ends.back() != where_.size) return false;

        arrange_sides(2);
        launch("write_listed", buffer(where_.queue, listed.bytes(), ends.data()));
        return true;
    }

    /// Orders the records whose leading digits tie, within each chunk and then across the seams. Returns
    /// whether that was enough.
    bool settle_ties(std::size_t pass) const {
        const std::size_t pitch = plan_.pass.chunk_items;
        const std::size_t reach = std::min<std::size_t>(32, pitch / 2);
        bound_recipe code = record_hooks(source_of(pass), source_of(pass));
        code.append(digits_).include("device/settle_ties.cl");
        const auto launch = [&](std::size_t blocks, std::size_t offset, std::size_t length) {
            code.launch(where_, plan_.pass, "settle_ties", blocks,
                        argument_list().add(where_.size).add(offset).add(pitch).add(length).add(reach));
        };
        launch(tiles_, 0, pitch);
        if (tiles_ > 1) launch(tiles_ - 1, pitch - reach, 2 * reach);
        return compare_neighbours(finding::descents, where_.size, pass) == 0;
    }

    const work_range& where_;
    records from_;
    std::array<records, 2> sides_;
    side to_side_ = side::first;
    type_ref key_;
    radix_plan plan_;
    std::size_t tiles_;
    type_ref count_;
    fold_operator sum_;
    bound_recipe digits_;
};

} // namespace

bool suits_radix_sort(const work_range& where, const records& items, const callable& order) {
    if (!order->facts.order || is_tiny_sort(where, bytes_of(items))) return false;
    const std::vector<type_ref> keys = column_types(items.keys.type());
    for (std::size_t c = 0; c < keys.size(); ++c)
        if (!computed_type(keys[c])->is_arithmetic() || keys[c]->id != order->parameters[c].type->id ||
            !plan_radix(where, bytes_of(keyed_by(items, c))))
            return false;
    return true;
}

void radix_sort(const work_range& where, const records& items, const records& spare, const callable& order) {
    const records* from = &items;
    const records* to = &spare;
    const direction way = order->facts.order.value();
    for (std::size_t column = key_columns_of(items); column-- > 0;) {
        const std::size_t passes = rehearsed(
            [&] { return column_sort(where, *from, *to, *from, column, way).run(column_sort::side::first); });
        if (passes % 2 != 0) std::swap(from, to);
    }
    if (from == &spare) copy_records(where, spare, items);
}

// An expression has no bits to reinterpret, and a tile unrolls it many times.
bool can_radix_sort_from(const records& input, const records& output) {
    const auto is_readable = [](const term& source, const term& target) {
        const expr_node& node = *source.structure;
        const bool is_plain =
            node.type->kind == type_kind::unsigned_integer && node.calls <= 2 && !node.has_effects;
        return node.type->id == target.type()->id && (node.kind == node_kind::vector || is_plain);
    };
    return key_columns_of(output) == 1 &&
           std::ranges::equal(columns_of(input), columns_of(output), is_readable);
}

void radix_sort(const work_range& where, const records& input, const records& output, const records& spare,
                const callable& order) {
    const direction way = order->facts.order.value();
    const std::size_t passes = rehearsed(
        [&] { return column_sort(where, input, output, spare, 0, way).run(column_sort::side::last); });
    if (passes == 0) copy_records(where, input, output);
}

} // namespace vex::detail
