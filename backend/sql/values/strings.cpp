#include "sql/values/strings.hpp"

#include "algorithms/each/for_each.hpp"
#include "columns/host_column.hpp"
#include "columns/string_order.hpp"
#include "sql/values/storing.hpp"
#include "terms/formula.hpp"

namespace vex::detail::sql {
namespace {

using pool_ref = std::shared_ptr<const string_pool>;

device_column upload_strings(const backend::command_queue& queue, const std::vector<std::string>& strings) {
    host_column packed(type_of<bytes>());
    for (const std::string& each : strings)
        packed.push_back(each);
    return packed.upload(queue);
}

std::string constant_bytes(const column& constant) {
    return std::string(view_of(*constant.constant).bytes);
}

/// A constant gets a pool of one string.
column pooled(const work_range& rows, const column& strings) {
    if (strings.strings) return strings;
    return with_codes(strings.holds, strings,
                      std::make_shared<string_pool>(rows.queue, std::vector{constant_bytes(strings)}));
}

row_index place_among(const std::vector<std::string>& sorted, const std::string& entry) {
    return static_cast<row_index>(std::ranges::lower_bound(sorted, entry) - sorted.begin());
}

column recoded(const column& strings, const untyped_vector& new_codes, pool_ref pool) {
    return with_codes(strings.holds, looked_up(strings, {kind::integer, items_of(new_codes), false}),
                      std::move(pool));
}

void merge_dictionaries(const work_range& rows, const std::vector<column*>& columns) {
    std::vector<std::string> all;
    for (const column* each : columns) {
        if (each->constant)
            all.push_back(constant_bytes(*each));
        else
            all.insert(all.end(), each->strings->dictionary()->begin(), each->strings->dictionary()->end());
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    const pool_ref pool = std::make_shared<string_pool>(rows.queue, all);

    for (column* each : columns) {
        if (each->constant) {
            *each =
                with_codes(each->holds,
                           {kind::integer, scalar_of(place_among(all, constant_bytes(*each))), false}, pool);
            continue;
        }
        std::vector<row_index> codes;
        for (const std::string& entry : *each->strings->dictionary())
            codes.push_back(place_among(all, entry));
        *each = recoded(*each, uploaded(rows.queue, codes), pool);
    }
}

void concatenate_pools(const work_range& rows, const std::vector<column*>& columns) {
    std::vector<device_column> pools;
    std::vector<std::int64_t> starts{0};
    for (const column* each : columns) {
        pools.push_back(pooled(rows, *each).strings->on_device());
        starts.push_back(starts.back() + static_cast<std::int64_t>(pools.back().items.size()));
    }
    if (std::cmp_greater(starts.back(), most_rows)) decline("there are too many strings for one device");
    const pool_ref pool = std::make_shared<string_pool>(joined(pools));

    for (std::size_t n = 0; n < columns.size(); ++n) {
        column& each = *columns[n];
        const term codes = unless_null(type_of<row_index>(), "a + b", {each, constant_column(starts[n])});
        each = with_codes(each.holds, {kind::integer, codes, each.nullable}, pool);
    }
}

bool is_on_host(const column* strings) {
    return strings->constant || strings->strings->dictionary() != nullptr;
}

/// The constant gets an odd number if it lies between two entries.
std::pair<column, column> codes_beside_constant(const column& coded, const column& constant) {
    const std::vector<std::string>& entries = *coded.strings->dictionary();
    const std::string wanted = constant_bytes(constant);
    const row_index place = place_among(entries, wanted);
    const bool is_there = place < std::ssize(entries) && entries[place] == wanted;
    const range bounds{-1, 2 * std::ssize(entries)};
    return {{kind::integer, unless_null(type_of<int>(), "2 * a", {coded}), coded.nullable, bounds},
            {kind::integer, scalar_of(2 * place - (is_there ? 0 : 1)), false, bounds}};
}

} // namespace

string_pool::string_pool(const backend::command_queue& queue, std::vector<std::string> sorted)
    : on_device_(upload_strings(queue, sorted)), entries_(std::move(sorted)), is_ordered_(true) {}

term string_pool::at(const function_ref& view, const term& codes) const {
    const term index = formula(type_of<std::uint64_t>(), "return code < 0 ? 0 : code;", {{"code", codes}});
    return apply_function(view, {on_device_.items.address(), on_device_.heap.address(), index});
}

const string_pool::ordering& string_pool::ordered() const {
    if (ordering_) return *ordering_;
    const backend::command_queue& queue = on_device_.items.queue();
    const string_numbers numbers = number_strings(on_device_);
    const device_column distinct = on_device_.gathered(numbers.first_items.items());
    const untyped_vector order = argsort_strings(distinct, direction::ascending);

    const untyped_vector places(type_of<row_index>(), queue, order.size());
    for_each({queue, 0, 0, order.size()}, gather_term(order.items(), places.items()),
             row_numbers(order.size()));
    const auto sorted = std::make_shared<string_pool>(distinct.gathered(order.items()));
    sorted->is_ordered_ = true;
    return ordering_.emplace(
        ordering{sorted, evaluated(queue, gather_term(numbers.of_item.items(), places.items()))});
}

column with_codes(kind holds, const column& codes, std::shared_ptr<const string_pool> pool) {
    column strings(holds, codes.items, codes.nullable, {0, static_cast<std::int64_t>(pool->size()) - 1});
    strings.strings = std::move(pool);
    return strings;
}

column ordered(const column& strings) {
    if (!strings.strings || strings.strings->is_ordered()) return strings;
    const auto& [pool, ordinals] = strings.strings->ordered();
    return recoded(strings, ordinals, pool);
}

column as_varying(const work_range& rows, column items) {
    if (items.is_string()) items = pooled(rows, items);
    items.constant.reset();
    return items;
}

column one_for_each_row(const work_range& rows, const column& strings) {
    device_column own = pooled(rows, strings).strings->on_device();
    const term codes =
        formula(type_of<row_index>(), "return code < 0 ? 0 : code;", {{"code", strings.items}});
    own.items = stored(rows, gather_term(codes, own.items.items()));
    return with_codes(strings.holds, null_with(strings, {kind::integer, row_numbers(rows.size), false}),
                      std::make_shared<string_pool>(own));
}

column narrowed(const work_range& rows, const column& strings) {
    constexpr std::size_t negligible_strings = 1024;
    const column coded = pooled(rows, strings);
    return coded.strings->size() > std::max(rows.size, negligible_strings) ? one_for_each_row(rows, coded)
                                                                           : coded;
}

void share_pool(const work_range& rows, const std::vector<column*>& columns) {
    std::vector<column*> strings = columns;
    std::erase_if(strings, [](const column* each) { return !each->is_string(); });
    const auto has_same_pool = [&](const column* each) {
        return each->strings && each->strings == strings[0]->strings;
    };
    if (std::ranges::all_of(strings, has_same_pool)) return;
    (std::ranges::all_of(strings, is_on_host) ? merge_dictionaries : concatenate_pools)(rows, strings);
}

std::pair<column, column> comparable_codes(const work_range& rows, column a, column b) {
    if (is_on_host(&a) && is_on_host(&b)) {
        if (b.constant && !a.constant) return codes_beside_constant(a, b);
        share_pool(rows, {&a, &b});
        a.holds = b.holds = kind::integer;
        return {a, b};
    }

    const auto strings = [&](const column& each) {
        return pooled(rows, each).strings->at(ref_at(), each.items);
    };
    const term x = strings(lightened(rows, a));
    const term y = strings(lightened(rows, b));
    const function_ref order =
        make_function({.name = "compare_strings",
                       .result = type_of<int>(),
                       .parameters = {{x.type(), "x"}, {y.type(), "y"}},
                       .body = "return before(x, y) ? -1 : before(y, x);",
                       .dependencies = {{"before", string_order(direction::ascending)}}});
    const auto or_null = [&](const column& each, const term& number) {
        const column known(kind::integer, number, false, {-1, 1});
        return lightened(rows, {kind::integer, unless_null(type_of<int>(), "b", {each, known}), each.nullable,
                                known.bounds});
    };
    return {or_null(a, lightened(rows, apply_function(order, {x, y}))), or_null(b, scalar_of(0))};
}

} // namespace vex::detail::sql
