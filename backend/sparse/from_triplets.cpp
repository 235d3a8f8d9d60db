// Builds a matrix from entries in any order, and so the transpose of another too. An entry's key is its row,
// and below it its column. Each device sorts its keys and sends them to the devices of their rows, which sort
// again. The sorts are stable, so repeats then lie side by side in the order in which they were given.
//
// Only the keys are sorted. Whatever is done to them becomes a step of the route that values follow.
#include "algorithms/each/for_each.hpp"
#include "algorithms/order/search_engine.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "sparse/matrix.hpp"
#include "sparse/row_checks.hpp"
#include "sparse/tuning.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/error.hpp>

#include <bit>

namespace vex::detail {
namespace {

std::uint32_t column_bits_of(const matrix_setting& matrix) {
    if (std::bit_width(matrix.rows) + std::bit_width(matrix.columns) > 64)
        throw error(
            formatted("{}: {} rows and {} columns are too many to sort; together they may take 64 bits",
                      matrix.name, matrix.rows, matrix.columns));
    return static_cast<std::uint32_t>(std::bit_width(matrix.columns));
}

/// Value i of each partition becomes the sum of a run of its values, or one of them if there are no `starts`.
/// They are first put in the `order`, if there is one.
struct regrouping {
    vector_storage operator()(const vector_storage& values) const {
        const vector_storage results(value->size, shape);
        for_each_own_part(shape.queues, [&](std::size_t part) {
            const workbench bench{shape.queues[part], number};
            const std::size_t size = shape.part_size(part);
            if (size == 0) return;
            term ordered = buffer_term(value, values.part(part));
            if (!order.empty()) ordered = gather_term(buffer_term(number, order[part]), ordered);
            if (starts.empty())
                return for_each(bench.range(size), buffer_term(value, results.part(part)), ordered);

            bound_recipe code = bench.program("device/sum_runs.cl");
            code.alias("value_t", value)
                .reader("value", value, ordered)
                .function("add", value, addition_of(value));
            const std::size_t count = values.shape().part_size(part);
            bench.run(code, "sum_runs", size, count / size,
                      argument_list().add(size).add(count).add(starts[part]).add(results.part(part)));
        });
        return results;
    }

    type_ref value;
    type_ref number;
    layout shape;
    std::vector<buffer> order;
    std::vector<buffer> starts{};
};

class entry_sorter {
public:
    /// The matrix has the route that brings values to where `keys` lie.
    entry_sorter(sparse_matrix& matrix, const vector_storage& keys)
        : matrix_(matrix), queues_(matrix.rows.queues), bits_(column_bits_of(matrix.setting)), keys_(keys) {
        sort_each();
    }

    /// Sends the keys to their rows' devices. If any lies beyond the last row, it instead returns the place
    /// at which the first such was given.
    std::optional<std::size_t> send_to_rows() {
        std::vector<std::size_t> first_keys = matrix_.rows.offsets;
        for (std::size_t& key : first_keys)
            key <<= bits_;
        const std::size_t width = first_keys.size();
        std::vector<std::size_t> starts(queues_.size() * width);
        for_each_own_part(queues_, [&](std::size_t part) {
            std::ranges::copy(matrix_.bench(part).count_below(key_type(), keys_.part(part), first_keys),
                              &starts[part * width]);
        });
        complete_rows(queues_, starts);

        for (std::size_t part = 0; part < queues_.size(); ++part)
            if (const std::size_t good = starts[(part + 1) * width - 1]; good < keys_.shape().part_size(part))
                return given_place(part, good);
        if (queues_.size() > 1) exchange(starts);
        return std::nullopt;
    }

    /// A thread adds up a run, so long ones are cut, and their parts' sums are the runs of a further step.
    void add_up_repeats() {
        while (true) {
            std::vector<buffer> starts(queues_.size());
            std::vector<std::size_t> sizes(queues_.size());
            for_each_own_part(queues_, [&](std::size_t part) {
                starts[part] = run_starts(part);
                sizes[part] = starts[part].bytes() / matrix_.number->size;
            });
            complete_rows(queues_, sizes);
            const layout runs = layout::from_sizes(queues_, sizes);
            if (runs.size() == keys_.size()) return;

            keys_ = regrouping{key_type(), matrix_.number, runs, starts}(keys_);
            add_regrouping(std::move(starts));
        }
    }

    void build() {
        if (!order_.empty()) add_regrouping();
        matrix_.entries = keys_.shape();
        std::vector<partition_rows> rows(queues_.size());
        for_each_own_part(queues_, [&](std::size_t part) {
            rows[part] = {row_offsets(part), matrix_.bench(part).low_bits(keys_.part(part), bits_)};
        });
        keys_ = vector_storage(1);
        if (!build_formats(matrix_, std::move(rows)))
            throw error(formatted("{}: the entries changed while they were read", matrix_.setting.name));
    }

private:
    static const type_ref& key_type() { return type_of<std::uint64_t>(); }

    void sort_each() {
        order_.resize(queues_.size());
        for_each_own_part(
            queues_, [&](std::size_t part) { order_[part] = matrix_.bench(part).sort(keys_.part(part)); });
    }

    /// The step also takes the values into the order of the last sort, if none has yet.
    void add_regrouping(std::vector<buffer> starts = {}) {
        matrix_.route.steps.emplace_back(regrouping{matrix_.setting.entry, matrix_.number, keys_.shape(),
                                                    std::exchange(order_, {}), std::move(starts)});
    }

    std::size_t given_place(std::size_t part, std::size_t sorted_place) const {
        const layout& shape = keys_.shape();
        const term order = vector_term(matrix_.number, from_own_parts(matrix_.number->size, shape, order_));
        return shape.offsets[part] +
               index_at({.type = matrix_.number, .device = order}, shape.offsets[part] + sorted_place);
    }

    /// `starts` has a row for each holder: where its keys for each partition begin, and then their number.
    void exchange(const std::vector<std::size_t>& starts) {
        const std::size_t parts = queues_.size();
        std::vector<transfer> transfers;
        layout received{queues_, {0}};
        for (std::size_t part = 0, arrived = 0; part < parts; ++part) {
            for (std::size_t holder = 0; holder < parts; ++holder) {
                const std::size_t* own = &starts[holder * (parts + 1) + part];
                transfers.push_back({holder, own[0], own[1] - own[0], arrived});
                arrived += own[1] - own[0];
            }
            received.offsets.push_back(arrived);
        }
        const auto send = [transfers, received](const vector_storage& items) {
            const vector_storage arrivals(items.item_bytes(), received);
            all_to_all(items, transfers, arrivals);
            return arrivals;
        };
        add_regrouping();
        matrix_.route.steps.emplace_back(send);
        keys_ = send(keys_);
        sort_each();
    }

    buffer run_starts(std::size_t part) const {
        const workbench bench = matrix_.bench(part);
        const std::size_t size = keys_.shape().part_size(part);
        if (size == 0) return {};
        return bench.places_where(formula(type_of<int>(),
                                          "return i == 0 || keys[i] != keys[i - 1] || ((i & (cut - 1)) == 0 "
                                          "&& keys[i] == keys[i - cut]);",
                                          {{"i", position_term()},
                                           {"keys", address_term(bench.vector(key_type(), keys_.part(part)))},
                                           {"cut", scalar_of(longest_serial_run())}}),
                                  size);
    }

    buffer row_offsets(std::size_t part) const {
        const workbench bench = matrix_.bench(part);
        const std::size_t count = matrix_.rows.part_size(part) + 1;
        const std::size_t size = keys_.shape().part_size(part);
        if (size == 0) return bench.zeros(count * bench.number->size);
        buffer offsets = bench.numbers(count);
        const term keys = buffer_term(key_type(), keys_.part(part));
        const term first_keys =
            formula(key_type(), "return row << bits;",
                    {{"row", position_term(matrix_.rows.offsets[part])}, {"bits", scalar_of(bits_)}});
        const std::uint64_t zero = 0;
        search(bench.range(count), {keys, size, make_order(direction::ascending, key_type())},
               bound_kind::lower, first_keys, scalar_term(bench.number, &zero),
               buffer_term(bench.number, offsets));
        return offsets;
    }

    sparse_matrix& matrix_;
    const queue_list& queues_;
    std::uint32_t bits_;
    vector_storage keys_;
    std::vector<buffer> order_; ///< of the last sort, until a step of the route has it
};

std::size_t count_triplets(const char* name, const sparse_triplets& source) {
    const std::array lengths{source.rows.length, source.columns.length, source.values.length};
    const std::size_t count = std::ranges::min(lengths);
    if (count == unknown_length)
        throw error(formatted(
            "{}: nothing gives the number of triplets; use a vector, or element_index(0, size)", name));
    const auto length = [&](std::size_t n) {
        return lengths.at(n) == unknown_length ? count : lengths.at(n);
    };
    if (std::max({length(0), length(1), length(2)}) != count)
        throw error(formatted("{}: the triplets have {} rows, {} columns and {} values; the sizes must match",
                              name, length(0), length(1), length(2)));
    return count;
}

/// The key of a triplet that lies outside the matrix is the first beyond its last row.
vector_storage keys_of(const matrix_setting& matrix, const sparse_triplets& source,
                       const array_shares& shares) {
    const type_ref& word = type_of<std::uint64_t>();
    const auto dealt = [&](const given_array& items) {
        return vector_term(items.type, deal_out(items, shares));
    };
    const vector_storage keys(word->size, shares.sizes);
    assign(vector_term(word, keys), formula(word,
                                            "return (ulong)row < rows && (ulong)column < columns ? "
                                            "(ulong)row << bits | column : rows << bits;",
                                            {{"row", dealt(source.rows)},
                                             {"column", dealt(source.columns)},
                                             {"rows", scalar_of(matrix.rows)},
                                             {"columns", scalar_of(matrix.columns)},
                                             {"bits", scalar_of(column_bits_of(matrix))}}));
    return keys;
}

} // namespace

sparse_handle make_sparse_matrix(const queue_list& queues, const matrix_setting& setting,
                                 const sparse_triplets& source) {
    require_sizes(setting);
    sparse_triplets given{measured(source.rows), measured(source.columns), measured(source.values)};
    const std::size_t count = count_triplets(setting.name, given);
    for (given_array* each : {&given.rows, &given.columns})
        *each = stored(setting.name, *each, each->type, queues, count);

    sparse_matrix matrix = sparse_matrix::begin(queues, setting, count);
    matrix.route = {count, count, array_shares::of(layout::share(queues, count))};
    entry_sorter sorter(matrix, keys_of(setting, given, matrix.route.shares));
    if (const auto bad = sorter.send_to_rows())
        throw error(
            formatted("{}: triplet {} has row {} and column {}, but there are {} rows and {} columns, "
                      "numbered from 0",
                      setting.name, *bad, spell_index(given.rows, *bad), spell_index(given.columns, *bad),
                      setting.rows, setting.columns));
    if (addition_of(setting.entry)) sorter.add_up_repeats();
    sorter.build();

    const given_array values = stored(setting.name, given.values, setting.entry, queues, count);
    const vector_storage routed = matrix.route.follow(deal_out(values, matrix.route.shares));
    return finish_matrix(std::move(matrix), routed);
}

sparse_handle transpose_of(const sparse_handle& handle) {
    const sparse_matrix& given = matrix_of("transpose", handle);
    matrix_setting setting = given.setting;
    std::swap(setting.rows, setting.columns);
    sparse_matrix matrix = sparse_matrix::begin(given.rows.queues, setting, given.entries.size());
    matrix.route = given.route;

    const vector_storage keys(sizeof(std::uint64_t), given.entries);
    const vector_storage values(setting.entry->size, given.entries);
    const std::uint32_t bits = column_bits_of(setting);
    for_each_own_part(given.rows.queues, [&](std::size_t part) {
        if (given.entries.part_size(part) == 0) return;
        const bands& lanes = given.parts[part].levels.front();
        argument_list arguments = stored_arguments(given, part).add(lanes.entries).add(bits);
        given.bench(part).run(entry_mover(given, part), "list_transposed", lanes.rows,
                              lanes.steps * band_lanes / lanes.rows,
                              arguments.add(keys.part(part)).add(values.part(part)));
    });

    entry_sorter sorter(matrix, keys);
    sorter.send_to_rows();
    sorter.build();
    const vector_storage routed = matrix.route.follow(values, given.route.steps.size());
    return finish_matrix(std::move(matrix), routed);
}

} // namespace vex::detail
