#include "algorithms/order/radix_passes.hpp"

#include "algorithms/fold/scan_engine.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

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

} // namespace

bound_recipe radix_key_constants(const type_info& number, direction way) {
    bound_recipe code;
    code.constant("KEY_IS_SIGNED", number.kind == type_kind::signed_integer)
        .constant("KEY_INFINITY", bits_of_infinity(number))
        .constant("DESCENDING", way == direction::descending);
    return code;
}

records keyed_by(const records& items, std::size_t column) {
    std::vector<term> columns = columns_of(items);
    std::ranges::transform(columns, columns.begin(), as_bits);
    std::swap(columns.front(), columns[column]);
    return join_records(columns, 1);
}

radix_passes::radix_passes(const work_range& where, const records& from, const records& to,
                           const records& other, which_pass to_side, std::size_t column, direction way)
    : where_(where), from_(keyed_by(from, column)), sides_{keyed_by(to, column), keyed_by(other, column)},
      to_side_(to_side), plan_(plan_radix(where, bytes_of(from_)).value()),
      tiles_(plan_.pass.blocks(where.size)),
      count_(make_scalar_type(type_kind::unsigned_integer, plan_.count_bytes)),
      sum_(plain_operator(count_, make_operator(standard_operator::sum, count_))) {
    const type_ref number = column_types(from.keys.type())[column];
    digit_rules_.append(radix_key_constants(*number, way))
        .alias("count_t", count_)
        .alias("origin_t", make_scalar_type(type_kind::signed_integer, plan_.count_bytes));
}

bound_recipe radix_passes::key_reader() const {
    bound_recipe code = digit_rules_;
    code.alias("key_t", key()).reader("key", key(), current().keys);
    return code;
}

digit_shifts radix_passes::digits_among(std::uint64_t bits) const {
    digit_shifts found;
    for (std::uint32_t shift = 0; shift < 8 * key()->size; shift += 8)
        if ((bits >> shift) % radix != 0) found.push_back(shift);
    return found;
}

void radix_passes::count_all_digits() {
    constexpr std::size_t ticket_bytes = 128; // as in thread/digit_board.cl
    board_ = buffer(where_.queue, key()->size * radix * sizeof(std::uint64_t) + ticket_bytes +
                                      tiles_ * radix * count_->size);
    fill_zero(where_.queue, board_);

    const digit_count_plan counting = plan_digit_count(where_, key()->size);
    bound_recipe counter = key_reader();
    counter.append(sum_.code).constant("COPIES", counting.copies).include("device/count_all_digits.cl");
    counter.launch(where_, counting.launch, "count_all_digits", counting.blocks,
                   argument_list().add(where_.size).add(board_));
}

digit_shifts radix_passes::varying_digits() const {
    std::vector<std::array<std::uint64_t, radix>> starts(key()->size);
    board_.read_bytes(where_.queue, 0, starts.size() * sizeof starts[0], starts.data(), completion::blocking);
    const auto splits_keys = [&](std::uint64_t lower) { return lower != 0 && lower != where_.size; };
    digit_shifts found;
    for (std::uint32_t place = 0; place < starts.size(); ++place)
        if (std::ranges::any_of(starts[place], splits_keys)) found.push_back(8 * place);
    return found;
}

void radix_passes::expect(std::size_t passes) {
    if (to_side_ == which_pass::last && passes % 2 == 0) std::swap(sides_[0], sides_[1]);
}

void radix_passes::move_by(std::span<const std::uint32_t> shifts) {
    for (const std::uint32_t shift : shifts) {
        if (plan_.pass.order == schedule::look_back)
            sweep(shift);
        else
            count_and_move(shift);
        ++done_;
    }
}

bound_recipe radix_passes::mover() const {
    bound_recipe code = record_hooks(current(), after(done_ + 1));
    code.append(digit_rules_)
        .append(sum_.code)
        .constant("STAGES_VALUES", plan_.stages_values)
        .constant("HAS_TWO_LINES", plan_.has_two_lines)
        .constant("LINE_BYTES", plan_.line_bytes)
        .constant("SECTOR_ITEMS", plan_.sector_items);
    return code;
}

void radix_passes::sweep(std::uint32_t shift) const {
    bound_recipe code = mover();
    code.include("block/digits_look_back.cl").include("device/radix_tiles.cl");
    code.launch(where_, plan_.pass, "radix_tiles", tiles_,
                argument_list()
                    .add(where_.size)
                    .add(shift)
                    .add(board_)
                    .add(done_)
                    .add_shared_memory(plan_.line_bytes));
}

void radix_passes::count_and_move(std::uint32_t shift) const {
    const buffer counts(where_.queue, tiles_ * radix * count_->size);
    const bool in_chunks = plan_.pass.order == schedule::chunks;
    const std::size_t tile_items = in_chunks ? plan_.pass.chunk_items : plan_.pass.shape.items();
    argument_list arguments = argument_list().add(where_.size).add(shift).add(counts);
    bound_recipe counter = key_reader();
    counter.include("device/count_digits.cl");
    counter.launch(where_, plan_.pass, "count_digits", tiles_, argument_list(arguments).add(tile_items));

    const term starts = buffer_term(count_, counts);
    const std::uint64_t zero = 0;
    scan(fold_of_values(sum_, starts), scan_sink(scan_kind::exclusive, starts), &zero,
         layout::share({where_.queue}, tiles_ * radix));

    bound_recipe code = mover();
    if (in_chunks) {
        code.include("device/radix_chunks.cl");
        arguments.add(tile_items);
    } else {
        code.include("block/digits_two_pass.cl").include("device/radix_tiles.cl");
        arguments.add_shared_memory(plan_.line_bytes);
    }
    code.launch(where_, plan_.pass, in_chunks ? "radix_chunks" : "radix_tiles", tiles_, arguments);
}

} // namespace vex::detail
