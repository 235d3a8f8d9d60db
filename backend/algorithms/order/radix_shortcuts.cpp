#include "algorithms/order/radix_shortcuts.hpp"

#include "algorithms/fold/reduce_engine.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <numeric>

namespace vex::detail {
namespace {

enum class finding : std::uint32_t { differences, descents };

/// Compares neighbours among the first `count` keys, and returns all the bits that it finds.
std::uint64_t compare_neighbours(const radix_passes& sort, finding sought, std::size_t count) {
    const type_ref& key = sort.key();
    const function_ref either = make_function({.name = "either",
                                               .result = key,
                                               .parameters = {{key, "a"}, {key, "b"}},
                                               .body = "return a | b;",
                                               .facts = {.commutes = true}});
    const type_ref& flag = type_of<std::uint32_t>();
    fold found{plain_operator(key, either), sort.key_reader(), key->size, key->size};
    found.source.alias("value_t", key)
        .reader("seeks_descents", flag, scalar_term(flag, &sought))
        .include("parts/neighbours_source.cl");
    std::uint64_t bits = 0;
    reduce_range(found, sort.where().prefix(count))
        .read_bytes(sort.where().queue, 0, key->size, &bits, completion::blocking);
    return bits;
}

bool begins_in_order(const radix_passes& sort, std::size_t count) {
    return compare_neighbours(sort, finding::descents, count) == 0;
}

bound_recipe hooks_in_place(const radix_passes& sort) {
    bound_recipe code = record_hooks(sort.current(), sort.current());
    code.append(sort.digit_rules());
    return code;
}

bool settle_in_chunks(const radix_passes& sort) {
    const work_range& where = sort.where();
    const launch_plan& plan = sort.plan().pass;
    const std::size_t chunks = plan.blocks(where.size);
    const std::size_t pitch = plan.chunk_items;
    const std::size_t reach = std::min<std::size_t>(32, pitch / 2);
    bound_recipe code = hooks_in_place(sort);
    code.include("device/settle_tie_chunks.cl");
    const auto launch = [&](std::size_t blocks, std::size_t offset, std::size_t length) {
        code.launch(where, plan, "settle_tie_chunks", blocks,
                    argument_list().add(where.size).add(offset).add(pitch).add(length).add(reach));
    };
    launch(chunks, 0, pitch);
    if (chunks > 1) launch(chunks - 1, pitch - reach, 2 * reach);
    return begins_in_order(sort, where.size);
}

bool settle_in_tiles(const radix_passes& sort, std::uint32_t shift) {
    const work_range& where = sort.where();
    const launch_plan plan = plan_tie_tiles(where, bytes_of(sort.current()));
    const std::size_t tiles = plan.blocks(where.size);
    std::uint32_t has_failed = 0;
    const buffer failed(where.queue, sizeof has_failed);
    fill_zero(where.queue, failed);

    bound_recipe code = hooks_in_place(sort);
    code.include("device/settle_tie_tiles.cl");
    for (std::uint32_t at_seams = 0; at_seams < 2 && at_seams < tiles; ++at_seams)
        code.launch(where, plan, "settle_tie_tiles", tiles - at_seams,
                    argument_list().add(where.size).add(shift).add(at_seams).add(failed));
    failed.read_bytes(where.queue, 0, sizeof has_failed, &has_failed, completion::blocking);
    return has_failed == 0;
}

} // namespace

digit_shifts unsorted_digits(const radix_passes& sort) {
    // Keys that are not sorted nearly always show it early.
    constexpr std::size_t glance = 4096;
    const std::size_t size = sort.where().size;
    if (begins_in_order(sort, std::min(glance, size)) && (size <= glance || begins_in_order(sort, size)))
        return {};
    return sort.digits_among(compare_neighbours(sort, finding::differences, size));
}

bool sort_by_counting(radix_passes& sort, const std::vector<std::uint64_t>& listed) {
    if (listed.empty()) return false;
    const work_range& where = sort.where();
    const launch_plan& plan = sort.plan().pass;
    const records& input = sort.current();
    const buffer keys(where.queue, listed.size() * sizeof listed[0], listed.data());
    const auto launch = [&](const char* kernel, const records& output, const buffer& numbers) {
        bound_recipe code = record_hooks(input, output);
        code.include("device/listed_keys.cl");
        code.launch(where, plan, kernel, plan.blocks(where.size),
                    argument_list()
                        .add(where.size)
                        .add(plan.chunk_items)
                        .add(static_cast<std::uint32_t>(listed.size()))
                        .add(keys)
                        .add(numbers));
    };

    std::vector<std::uint64_t> totals(plan.blocks(where.size) * listed.size());
    const buffer counted(where.queue, totals.size() * sizeof totals[0]);
    launch("count_listed", sort.after(2), counted);
    counted.read_bytes(where.queue, 0, counted.bytes(), totals.data(), completion::blocking);
    std::vector<std::uint64_t> ends(listed.size());
    for (std::size_t n = 0; n < totals.size(); ++n)
        ends[n % listed.size()] += totals[n];
    std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
    if (ends.back() != where.size) return false;

    sort.expect(2);
    launch("write_listed", sort.after(2), buffer(where.queue, keys.bytes(), ends.data()));
    return true;
}

bool settle_ties(const radix_passes& sort, std::uint32_t shift) {
    return sort.plan().pass.order == schedule::chunks ? settle_in_chunks(sort) : settle_in_tiles(sort, shift);
}

} // namespace vex::detail
