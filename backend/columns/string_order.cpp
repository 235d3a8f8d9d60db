#include "columns/string_order.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/groups/key_numbers.hpp"
#include "base/text.hpp"
#include "columns/string_cell.hpp"
#include "generate/function_file.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/compiled/algorithms/order.hpp>

namespace vex::detail {
namespace {

using string_index = std::uint32_t;

// The hash map is sized for this many strings at first, and grows if they are more.
constexpr std::size_t first_guess_of_strings = std::size_t{5} << 18;
constexpr std::size_t growth_of_guess = 8;
constexpr std::size_t most_strings = std::size_t{1} << 30;

constexpr std::size_t fewest_radix_sorted = 4096;

constexpr function_file<string_cell, string_ref> comparing_functions{"strings/compare.cl"};

void require_few_strings(const device_column& strings) {
    if (strings.items.size() > most_strings)
        throw error(
            formatted("MapReduce: {} string keys on one device; the limit is {}; run the job from files",
                      strings.items.size(), most_strings));
}

untyped_vector all_indices(const device_column& strings) {
    require_few_strings(strings);
    return evaluated(strings.items.queue(),
                     converted(type_of<string_index>(), indices(strings.items.size())));
}

/// Sorts the `items` by the strings that they index.
void sort_by_strings(const untyped_vector& items, const device_column& strings, direction way) {
    const function_ref order =
        comparing_functions(way == direction::ascending ? "cell_before" : "cell_after");
    sort("MapReduce", {strings.gathered(items.items()).items.items(), items.items()},
         {order, {strings.heap.address()}});
}

} // namespace

function_ref string_order(direction way) {
    return comparing_functions(way == direction::ascending ? "string_before" : "string_after");
}

term string_hashes(const device_column& strings) {
    return formula(type_of<std::uint32_t>(), "return hash >> 32;",
                   {{"hash", apply_function(comparing_functions("hash_string"), {strings.view(ref_at())})}});
}

string_numbers number_strings(const device_column& strings) {
    require_few_strings(strings);
    const backend::command_queue& queue = strings.items.queue();
    const std::size_t size = strings.items.size();
    for (std::size_t guess = first_guess_of_strings;; guess *= growth_of_guess) {
        const key_numbers numbers(strings.view(ref_at()), layout::share({queue}, size), std::min(guess, size),
                                  {{comparing_functions("hash_string"), comparing_functions("same_string")}});
        if (numbers.most_numbers() > guess) continue;

        const untyped_vector first_items = evaluated(queue, numbers.item_of_number());
        sort("MapReduce", {first_items.items(), numbers.bucket_of_number()},
             make_order(direction::ascending, first_items.type()));
        numbers.renumber();
        return {evaluated(queue, numbers.number_of_item()), first_items};
    }
}

// A short string's bytes lie in its cell, so the function must see the cells where they are.
untyped_vector argsort_strings(const device_column& strings, const function_ref& before) {
    const untyped_vector items = all_indices(strings);
    const function_ref order =
        comparing_functions("index_before", {{"before", before}, {"string_at", string_at()}});
    sort("MapReduce", {items.items()},
         {order, tuple_term({strings.items.address(), strings.heap.address()})});
    return items;
}

// A radix sort by the first 8 bytes places most words. Those that tie are merged, and fill the same places.
untyped_vector argsort_strings(const device_column& strings, direction way) {
    const backend::command_queue& queue = strings.items.queue();
    const std::uint64_t size = strings.items.size();
    const untyped_vector items = all_indices(strings);
    if (size < fewest_radix_sorted) {
        sort_by_strings(items, strings, way);
        return items;
    }

    const untyped_vector places(items.type(), queue);
    {
        const term flipped = scalar_of(way == direction::ascending ? 0 : ~std::uint64_t{0});
        const untyped_vector heads = evaluated(
            queue, apply_function(comparing_functions("head_number"), {strings.items.items(), flipped}));
        sort("MapReduce", {heads.items(), items.items()}, make_order(direction::ascending, heads.type()));
        const term ties = apply_function(comparing_functions("has_equal_neighbour"),
                                         {heads.address(), scalar_of(size), indices(size)});
        if (copy_if(indices(size), ties, places.items()) == 0) return items;
    }
    const untyped_vector tied = evaluated(queue, gather_term(places.items(), items.items()));
    sort_by_strings(tied, strings, way);
    for_each({queue, 0, 0, tied.size()}, gather_term(places.items(), items.items()), tied.items());
    return items;
}

} // namespace vex::detail
