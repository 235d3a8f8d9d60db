#include "algorithms/axes/space_kernel.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <bit>

namespace vex::detail {

void coordinate_list::append(std::int64_t number) {
    const auto narrow = static_cast<std::int32_t>(number);
    const auto bytes =
        is_narrow_ ? std::as_bytes(std::span(&narrow, 1)) : std::as_bytes(std::span(&number, 1));
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

coordinate_list& coordinate_list::add_divisors(const length_list& lengths) {
    for (const std::size_t length : lengths) {
        const divisor by(length, is_narrow_ ? 32 : 64);
        add(length, by.reciprocal, by.shift);
    }
    return *this;
}

space_kernel::space_kernel(const strided_space& space, const work_range& range)
    : where(range), in_chunks(schedule_of(range.queue) == schedule::chunks),
      is_narrow(!in_chunks && !overrides_of(range.queue).wide_counts && space.fits_int()),
      is_large(range.size >= std::size_t{1} << 20 || overrides_of(range.queue).no_cache ||
               overrides_of(range.queue).forced_shape),
      plan{schedule_of(range.queue), {}, variant_of(range.queue)} {
    for (const strided_space::access& each : space.accesses)
        if (space.has_items(each)) widest = std::max(widest, space.operand_of(each).type->size);
    constexpr std::size_t cache_line = 64;
    if (in_chunks)
        plan.shape.pack = std::bit_floor(clamped(cache_line / std::max<std::size_t>(widest, 2), 1, 32));
}

unsigned space_kernel::pack_for(const tile_budget& budget) const {
    return is_large ? std::bit_floor(clamped(budget.pack_bytes / widest, 1, 8)) : 1;
}

tile_shape space_kernel::shape_for(const tile_budget& budget, unsigned pack) const {
    const auto& forced = overrides_of(where.queue).forced_shape;
    const unsigned threads = forced && forced->threads > 1 ? std::bit_floor(forced->threads) : budget.threads;
    const std::size_t rows = budget.thread_bytes / std::max<std::size_t>(pack * widest, 4);
    return narrowed({threads, std::bit_floor(clamped(rows, 1, 32)), pack}, where.queue);
}

void space_kernel::assign(strided_space& space, std::size_t lead) {
    space.commit(is_narrow, in_chunks && !plan.outgrows_cache ? 1 : plan.shape.pack, lead);
    const term& target = space.terms[0];
    const type_ref& coordinate = is_narrow ? type_of<std::int32_t>() : type_of<std::int64_t>();
    code.constant("AXES", space.lengths.size())
        .constant("IS_NARROW", is_narrow)
        .alias("coord_t", coordinate)
        .variable("place", coordinate, space.lengths.size())
        .alias("value_t", target.type())
        .reader("value", target.type(), space.terms[1])
        .writer("target", target.type(), target);
}

void space_kernel::stage(const type_ref& staged) {
    code.constant("STAGES", staged != nullptr).alias("staged_t", staged ? staged : type_of<int>());
    if (staged) code.variable("staged", staged, plan.shape.pack);
}

std::ptrdiff_t space_kernel::assign_rows(strided_space& space) {
    const std::optional<std::size_t> lead = lead_of(space.accesses.front().map, plan.shape.pack);
    const bool has_long_rows = space.lengths.back() >= std::size_t{8} * plan.shape.pack ||
                               (lead == 0 && space.lengths.back() % plan.shape.pack == 0);
    plan.outgrows_cache =
        lead && has_long_rows && outgrows_cache(where.queue, where.size * space.terms[0].type()->size);
    assign(space, lead.value_or(0));
    return plan.outgrows_cache ? static_cast<std::ptrdiff_t>(*lead) : -1;
}

std::size_t space_kernel::chunk_of(std::size_t units, std::size_t unit_items) const {
    workload work;
    code.measure(work);
    const std::size_t items =
        plan_launch(where.queue, engine::for_each, work, units * unit_items).chunk_items;
    return divide_up(items, unit_items);
}

void space_kernel::launch(std::string_view entry, std::size_t blocks, const length_list& digits,
                          const coordinate_list& grid, std::initializer_list<buffer> memory) const {
    argument_list arguments;
    coordinate_list(is_narrow).add_divisors(digits).add_to(arguments);
    grid.add_to(arguments);
    for (const buffer& each : memory)
        arguments.add(each);
    code.launch(where, plan, entry, blocks, arguments);
}

term staged_term(const type_ref& type, const std::string& member) {
    return variable_term(type, "staged[k]" + member);
}

} // namespace vex::detail
