#include "sparse/tasks.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/fold/scan_engine.hpp"
#include "algorithms/order/search_engine.hpp"
#include "runtime/memory/buffer.hpp"
#include "sparse/bands.hpp"
#include "sparse/tuning.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

namespace vex::detail {

bound_recipe workbench::program(std::string_view file) const {
    bound_recipe code;
    code.constant("BAND_LANES", band_lanes).alias("number_t", number).include(file);
    return code;
}

void workbench::run(const bound_recipe& code, std::string_view kernel, std::size_t tasks, std::size_t weight,
                    const argument_list& arguments) const {
    if (tasks == 0) return;
    within_block_limits([&] {
        const launch_plan plan = plan_tasks(queue, weight);
        code.launch(range(tasks), plan, kernel, plan.blocks(tasks), arguments);
    });
}

buffer workbench::zeros(std::size_t bytes) const {
    buffer made(queue, bytes);
    fill_zero(queue, made);
    return made;
}

term workbench::vector(const type_ref& item, const buffer& items) const {
    vector_storage whole(item->size);
    whole.adopt(layout::share({queue}, items.bytes() / item->size), {items});
    return vector_term(item, whole);
}

std::size_t workbench::sum_up(const buffer& counts) const {
    const term items = buffer_term(number, counts);
    std::uint64_t sum = 0;
    scan(fold_of_values(plain_operator(number, make_operator(standard_operator::sum, number)), items),
         scan_sink(scan_kind::exclusive, items), &sum, layout::share({queue}, counts.bytes() / number->size));
    counts.read_bytes(queue, counts.bytes() - number->size, number->size, &sum, completion::blocking);
    return sum;
}

buffer workbench::sort(const buffer& keys) const {
    const type_ref& key = type_of<std::uint64_t>();
    const std::size_t count = keys.bytes() / key->size;
    buffer order = numbers(count);
    for_each(range(count), buffer_term(number, order), position_term());
    detail::sort("sparse matrix", {vector(key, keys), vector(number, order)},
                 make_order(direction::ascending, key));
    return order;
}

buffer workbench::low_bits(const buffer& keys, unsigned bits) const {
    const std::size_t count = keys.bytes() / sizeof(std::uint64_t);
    buffer low = numbers(count);
    for_each(range(count), buffer_term(number, low),
             formula(number, "return key & mask;",
                     {{"key", buffer_term(type_of<std::uint64_t>(), keys)},
                      {"mask", scalar_of((std::uint64_t{1} << bits) - 1)}}));
    return low;
}

buffer workbench::places_where(const term& condition, std::size_t size) const {
    buffer room = numbers(size);
    const std::size_t count = copy_if_into(converted(number, indices(size)), condition, vector(number, room));
    if (count == size) return room;
    buffer places = numbers(count);
    copy_bytes(queue, room, 0, places, 0, places.bytes());
    return places;
}

std::vector<std::size_t> workbench::count_below(const type_ref& item, const buffer& ascending,
                                                const std::vector<std::size_t>& bounds) const {
    std::vector<std::size_t> counts(bounds.size());
    if (ascending.bytes() == 0) return counts;
    const type_ref& word = type_of<std::uint64_t>();
    const buffer needles(queue, bounds.size() * word->size, bounds.data());
    const buffer found = keys(bounds.size());
    const term sorted = converted(word, buffer_term(item, ascending));
    search(range(bounds.size()),
           {sorted, ascending.bytes() / item->size, make_order(direction::ascending, word)},
           bound_kind::lower, buffer_term(word, needles), scalar_of(std::uint64_t{0}),
           buffer_term(word, found));
    found.read_bytes(queue, 0, found.bytes(), counts.data(), completion::blocking);
    return counts;
}

function_ref addition_of(const type_ref& value) {
    if (value->component)
        return make_lanewise(value, make_operator(standard_operator::sum, value->component));
    return value->is_arithmetic() ? make_operator(standard_operator::sum, value) : nullptr;
}

} // namespace vex::detail
