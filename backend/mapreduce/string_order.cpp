#include "mapreduce/string_order.hpp"

#include "core/arithmetic.hpp"
#include "core/concat.hpp"
#include "engines/for_each.hpp"
#include "engines/key_numbers.hpp"
#include "mapreduce/string_cell.hpp"
#include "runtime/formula.hpp"

#include <vexil/detail/compaction_primitives.hpp>
#include <vexil/detail/sort_primitives.hpp>

namespace vex::detail::mapreduce {
namespace {

using string_index = std::uint32_t;

// The hash table is sized for this many strings at first, and grows if they are more.
constexpr std::size_t first_guess_of_strings = std::size_t{5} << 18;
constexpr std::size_t growth_of_guess = 8;
constexpr std::size_t most_strings = std::size_t{1} << 30;

constexpr std::size_t fewest_radix_sorted = 4096;

// The outputs of a merge that one task writes.
constexpr std::uint64_t cpu_strip = 256;
constexpr std::uint64_t gpu_strip = 8;

// A word after the first, which the string must reach.
VEX_FUNCTION(std::uint64_t, later_word, (string_ref, string)(std::uint64_t, k), //
             return string.cell.size <= 12 ? string.cell.rest : string.heap[string.cell.rest + k];);

VEX_FUNCTION(std::uint64_t, hash_string, (string_ref, string), {
    const string_cell cell = string.cell;
    ulong bits = cell.head + (cell.size <= 12 ? cell.rest : 0) * 0xd6e8feb86659fd93ul + cell.size;
    for (ulong k = 1; cell.size > 12 && k * 8 < cell.size; ++k)
        bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ul + string.heap[cell.rest + k];
    return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15ul;
});

VEX_FUNCTION(bool, same_string, (string_ref, a)(string_ref, b), {
    if (a.cell.head != b.cell.head || a.cell.size != b.cell.size) return false;
    if (a.cell.size <= 12) return a.cell.rest == b.cell.rest;
    for (ulong k = 1; k * 8 < a.cell.size; ++k)
        if (a.heap[a.cell.rest + k] != b.heap[b.cell.rest + k]) return false;
    return true;
});

// The padding is zeros, so it can only tie, and then the shorter string comes first.
VEX_FUNCTION_D(bool, string_before, (string_ref, a)(string_ref, b), (later_word), {
    ulong x = a.cell.head, y = b.cell.head;
    for (ulong k = 1; x == y; ++k) {
        if (k * 8 >= min(a.cell.size, b.cell.size)) return a.cell.size < b.cell.size;
        x = later_word(a, k);
        y = later_word(b, k);
    }
    const ulong first_byte = 0xfful << ((63 - clz((x ^ y) & (0 - (x ^ y)))) & 56);
    return (x & first_byte) < (y & first_byte);
});

VEX_FUNCTION_D(bool, string_after, (string_ref, a)(string_ref, b), (string_before),
               return string_before(b, a););

// The first 8 bytes, as a number in their order.
VEX_FUNCTION(std::uint64_t, head_number, (string_cell, cell)(std::uint64_t, flipped), {
    ulong number = 0;
    for (uint k = 0; k < 8; ++k)
        number = number << 8 | (cell.head >> 8 * k & 0xff);
    return number ^ flipped;
});

VEX_FUNCTION(int, has_equal_neighbour, (const std::uint64_t*, heads)(std::uint64_t, size)(std::uint64_t, i),
             return (i > 0 && heads[i - 1] == heads[i]) || (i + 1 < size && heads[i + 1] == heads[i]););

// How many of the first `taken` outputs of a merge come from the left run. `before` and `view` are bound
// later.
VEX_FUNCTION(std::uint64_t, merge_split,
             (const string_cell*, cells)(const std::uint64_t*, heap)(std::uint64_t, left)(
                 std::uint64_t, right)(std::uint64_t, end)(std::uint64_t, taken),
             {
                 ulong low = taken > end - right ? taken - (end - right) : 0, high = min(taken, right - left);
                 while (low < high) {
                     const ulong middle = (low + high) / 2;
                     if (before(view(cells, heap, right + taken - 1 - middle),
                                view(cells, heap, left + middle)))
                         high = middle;
                     else
                         low = middle + 1;
                 }
                 return low;
             });

// Writes one strip of the outputs of a round, which merges runs of `width`.
VEX_FUNCTION(int, merge_strip,
             (const string_cell*, cells)(const string_index*, items)(const std::uint64_t*, heap)(
                 string_cell*, merged_cells)(string_index*, merged_items)(std::uint64_t, size)(
                 std::uint64_t, width)(std::uint64_t, strip)(std::uint64_t, task),
             {
                 const ulong stop = min((task + 1) * strip, size);
                 for (ulong to = task * strip; to < stop;) {
                     const ulong left = to / (2 * width) * (2 * width);
                     const ulong right = min(left + width, size), end = min(right + width, size);
                     ulong a = left + merge_split(cells, heap, left, right, end, to - left);
                     ulong b = right + to - a;
                     for (; to < min(stop, end); ++to) {
                         const bool takes_right =
                             a == right || (b < end && before(view(cells, heap, b), view(cells, heap, a)));
                         const ulong from = takes_right ? b++ : a++;
                         merged_cells[to] = cells[from];
                         merged_items[to] = items[from];
                     }
                 }
                 return 0;
             });

function_ref bound_to(const function_ref& function, std::vector<function_info::dependency> dependencies) {
    function_info bound = *function;
    bound.dependencies = std::move(dependencies);
    return make_function(std::move(bound));
}

void require_few_strings(const column& strings) {
    if (strings.items.size() > most_strings)
        throw error(concat("MapReduce: ", strings.items.size(), " string keys on one device; the limit is ",
                           most_strings, "; run the job from files"));
}

} // namespace

const function_ref& string_order(direction way) {
    return way == direction::ascending ? string_before.description() : string_after.description();
}

term string_hashes(const column& strings) {
    return formula(
        type_of<std::uint32_t>(), "return hash >> 32;",
        {{"hash", apply_function(hash_string.description(), {strings.view(ref_at.description())})}});
}

string_numbers number_strings(const column& strings) {
    require_few_strings(strings);
    const backend::command_queue& queue = strings.items.queue();
    const std::size_t size = strings.items.size();
    for (std::size_t guess = first_guess_of_strings;; guess *= growth_of_guess) {
        const key_numbers numbers(strings.view(ref_at.description()), layout::share({queue}, size),
                                  std::min(guess, size),
                                  {{hash_string.description(), same_string.description()}});
        if (numbers.most_numbers() > guess) continue;

        const untyped_vector first_items(queue, numbers.item_of_number());
        sort("MapReduce", {first_items.items(), numbers.cell_of_number()},
             make_order(direction::ascending, first_items.type()));
        numbers.renumber();
        return {{queue, numbers.number_of_item()}, first_items};
    }
}

// The merge engine cannot compare what lies behind a pointer.
untyped_vector argsort_strings(const column& strings, const function_ref& view, const function_ref& before) {
    require_few_strings(strings);
    const backend::command_queue& queue = strings.items.queue();
    const std::uint64_t size = strings.items.size();
    const std::uint64_t strip = schedule_of(queue) == schedule::chunks ? cpu_strip : gpu_strip;
    const function_ref split = bound_to(merge_split.description(), {{"before", before}, {"view", view}});
    const function_ref merge = bound_to(merge_strip.description(), {{"merge_split", split}});

    untyped_vector cells = strings.items;
    untyped_vector items(queue, converted(type_of<string_index>(), indices(size)));
    for (std::uint64_t width = 1; width < size; width *= 2) {
        const untyped_vector merged_cells(cells.type(), queue, size);
        const untyped_vector merged_items(items.type(), queue, size);
        const std::size_t strips = divide_up(size, strip);
        for_each({queue, 0, 0, strips},
                 apply_function(merge, {cells.address(), items.address(), strings.heap.address(),
                                        merged_cells.address(), merged_items.address(), held(size),
                                        held(width), held(strip), indices(strips)}),
                 item_weight::heavy);
        cells = merged_cells;
        items = merged_items;
    }
    return items;
}

// A radix sort by the first 8 bytes places most words. Those that tie are merged, and fill the same places.
untyped_vector argsort_strings(const column& strings, direction way) {
    const backend::command_queue& queue = strings.items.queue();
    const std::uint64_t size = strings.items.size();
    if (size < fewest_radix_sorted) return argsort_strings(strings, ref_at.description(), string_order(way));

    require_few_strings(strings);
    const untyped_vector items(queue, converted(type_of<string_index>(), indices(size)));
    const untyped_vector places(items.type(), queue);
    {
        const term flipped = held(way == direction::ascending ? 0 : ~std::uint64_t{0});
        const untyped_vector heads(
            queue, apply_function(head_number.description(), {strings.items.items(), flipped}));
        sort("MapReduce", {heads.items(), items.items()}, make_order(direction::ascending, heads.type()));
        const term ties =
            apply_function(has_equal_neighbour.description(), {heads.address(), held(size), indices(size)});
        if (copy_if(indices(size), ties, places.items()) == 0) return items;
    }
    const untyped_vector tied(queue, gather_term(places.items(), items.items()));
    const untyped_vector order =
        argsort_strings(strings.gathered(tied.items()), ref_at.description(), string_order(way));
    for_each({queue, 0, 0, tied.size()}, gather_term(places.items(), items.items()),
             gather_term(order.items(), tied.items()));
    return items;
}

} // namespace vex::detail::mapreduce
