#include "sparse/matrix.hpp"

#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "sparse/row_checks.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Returns nothing if an offset or a column is wrong. Patterns have been checked already.
std::optional<lane_source> bound_rows(const sparse_matrix& matrix, std::size_t part,
                                      const partition_rows& given) {
    const workbench bench = matrix.bench(part);
    const std::size_t count = matrix.rows.part_size(part);
    lane_source rows{count,         bench.numbers(count),  bench.numbers(count),
                     given.columns, matrix.columns.size(), given.patterns.bytes() > 0};
    if (count == 0) return rows;

    const std::size_t checked = rows.follows_patterns ? 0 : matrix.entries.part_size(part);
    std::uint32_t is_refused = 0;
    const buffer flag = bench.zeros(sizeof is_refused);
    argument_list arguments = argument_list().add(count).add(checked).add(rows.column_end).add(given.offsets);
    arguments.add(given.patterns).add(rows.columns).add(rows.firsts).add(rows.counts).add(flag);
    bench.run(band_builder(bench, rows.column_end), "bound_rows", std::max(count, checked), 1, arguments);
    flag.read_bytes(bench.queue, 0, sizeof is_refused, &is_refused, completion::blocking);
    return is_refused != 0 ? std::nullopt : std::optional(rows);
}

void fill_entries(const sparse_matrix& matrix, const vector_storage& values) {
    for_each_own_part(matrix.rows.queues, [&](std::size_t part) {
        if (matrix.entries.part_size(part) == 0) return;
        const bands& lanes = matrix.parts[part].levels.front();
        const std::size_t tasks = round_up(lanes.rows, band_lanes);
        matrix.bench(part).run(
            entry_mover(matrix, part), "fill_entries", tasks, lanes.steps * band_lanes / tasks,
            stored_arguments(matrix, part).add(lanes.twins).add(values.part(part)).add(lanes.entries));
    });
}

/// Gives each partition new room for its entries.
void allocate_entries(sparse_matrix& matrix) {
    for_each_own_part(matrix.rows.queues, [&](std::size_t part) {
        if (matrix.parts[part].levels.empty()) return;
        bands& lanes = matrix.parts[part].levels.front();
        lanes.entries = {matrix.rows.queues[part],
                         byte_count(lanes.steps * band_lanes, matrix.setting.entry->size)};
    });
}

} // namespace

vector_storage value_route::follow(vector_storage values, std::size_t first_step) const {
    for (const step& each : std::span(steps).subspan(first_step))
        values = each(values);
    return values;
}

sparse_matrix sparse_matrix::begin(const queue_list& queues, const matrix_setting& setting,
                                   std::size_t most_entries) {
    layout rows = layout::share(queues, setting.rows);

    // The sums of all levels are counted too, and a column from the diagonal may be twice too large.
    const std::size_t most =
        std::max(most_entries + most_entries / 16 + 2 * setting.rows + 1024, 2 * setting.columns);
    return {setting, index_type_for(queues.front(), most), std::move(rows),
            layout::share(queues, setting.columns)};
}

bool build_formats(sparse_matrix& matrix, std::vector<partition_rows> rows) {
    const queue_list& queues = matrix.rows.queues;
    const std::size_t parts = queues.size();
    std::vector<buffer> wanted(parts);
    std::vector<std::size_t> counts(parts * parts);
    std::vector<std::size_t> refusals(parts);
    std::vector<std::size_t> splits(parts);
    matrix.parts.resize(parts);
    for_each_own_part(queues, [&](std::size_t part) {
        const rehearsal scan_of_widths([&] {
            const workbench bench = matrix.bench(part);
            bench.sum_up(bench.numbers(divide_up(matrix.rows.part_size(part), band_lanes) + 1));
        });
        std::optional<lane_source> own = bound_rows(matrix, part, std::exchange(rows[part], {}));
        refusals[part] = own ? 0 : 1;
        if (!own) return;
        const partition_format& format = matrix.parts[part] =
            make_partition_format(matrix.bench(part), std::move(*own),
                                  {matrix.columns, part, matrix.entries.part_size(part),
                                   matrix.setting.entry->size, matrix.setting.splitting});
        splits[part] = format.splits_rows() ? 1 : 0;
        wanted[part] = format.columns.copied;
        std::ranges::copy(format.columns.copies_by_holder, &counts[part * parts]);
    });
    complete_rows(queues, refusals);
    if (std::ranges::max(refusals) != 0) return false;

    matrix.copies = halo(matrix.columns, matrix.number, std::move(wanted), std::move(counts));
    complete_rows(queues, splits);
    matrix.has_split_rows = std::ranges::max(splits) != 0;
    return true;
}

sparse_handle finish_matrix(sparse_matrix matrix, const vector_storage& values) {
    allocate_entries(matrix);
    fill_entries(matrix, values);
    const queue_list queues = matrix.rows.queues;
    return {matrix.rows.size(),
            matrix.columns.size(),
            matrix.entries.size(),
            queues.size(),
            queues.front().device().traits().language,
            std::make_shared<sparse_matrix>(std::move(matrix))};
}

bound_recipe stored_program(const sparse_matrix& matrix, std::size_t part, std::string_view file) {
    return matrix.bench(part).program(file).alias("column_t", matrix.parts[part].levels.front().index);
}

argument_list stored_arguments(const sparse_matrix& matrix, std::size_t part) {
    const partition_format& format = matrix.parts[part];
    const bands& lanes = format.levels.front();
    const column_map& columns = format.columns;
    argument_list arguments;
    arguments.add(lanes.rows).add(std::uint32_t{lanes.kind == band_kind::diagonal}).add(lanes.spans);
    arguments.add(lanes.columns)
        .add(format.firsts)
        .add(format.team_sizes)
        .add(format.owners)
        .add(columns.order);
    return arguments.add(columns.copied)
        .add(columns.own)
        .add(columns.first_own)
        .add(matrix.rows.offsets[part]);
}

bound_recipe entry_mover(const sparse_matrix& matrix, std::size_t part) {
    const type_info& entry = *matrix.setting.entry;
    const std::size_t word = std::min(entry.alignment, sizeof(std::uint64_t));
    return stored_program(matrix, part, "device/move_entries.cl")
        .alias("word_t", make_scalar_type(type_kind::unsigned_integer, word))
        .constant("WORDS", entry.size / word);
}

const sparse_matrix& matrix_of(const char* operation, const sparse_handle& handle) {
    if (!handle.matrix)
        throw error(formatted("{}: the matrix has no devices; construct it from arrays first", operation));
    if (work_recorder* const log = work_recorder::current()) {
        const auto& assignments = handle.matrix->assignments;
        log->note_check([operation, assignments, seen = assignments->load()](const char* call) {
            if (*assignments != seen)
                throw error(
                    formatted("{}: a sparse matrix, which the recording uses in its {}, has been assigned "
                              "or swapped; change it with set_values(), or record after that",
                              call, operation));
        });
    }
    return *handle.matrix;
}

void set_sparse_values(const sparse_handle& handle, const given_array& values) {
    constexpr const char* operation = "set_values";
    const sparse_matrix& matrix = matrix_of(operation, handle);
    const value_route& route = matrix.route;
    shared_call(operation, matrix.rows.queues).list("entries", matrix.entries.offsets);
    if (const std::size_t length = measured(values).length;
        length != unknown_length && length != route.needed && length != route.supplied)
        throw error(
            formatted("{}: the matrix was built from {} values, and these are {}; the sizes must match",
                      operation, route.supplied, length));
    require_length(operation, "values", values, route.needed);
    const given_array ready =
        stored(operation, values, matrix.setting.entry, matrix.rows.queues, route.needed);
    fill_entries(matrix, route.follow(deal_out(ready, route.shares)));
}

sparse_handle copy_of(sparse_handle handle) {
    if (!handle.matrix) return handle;
    const sparse_matrix& original = *handle.matrix;
    const auto copy = std::make_shared<sparse_matrix>(original);
    copy->assignments = std::make_shared<std::atomic<std::size_t>>();
    allocate_entries(*copy);
    for_each_own_part(original.rows.queues, [&](std::size_t part) {
        if (original.parts[part].levels.empty()) return;
        const buffer& to = copy->parts[part].levels.front().entries;
        copy_bytes(original.rows.queues[part], original.parts[part].levels.front().entries, 0, to, 0,
                   to.bytes());
    });
    handle.matrix = copy;
    return handle;
}

void copy_into(sparse_handle& target, const sparse_handle& source) {
    if (records_work())
        throw error("record: a sparse matrix cannot be assigned in a recording; use set_values()");
    sparse_handle copy = copy_of(source);
    move_into(target, copy);
}

void move_into(sparse_handle& target, sparse_handle& source) noexcept {
    for (const sparse_handle* each : {&target, &source})
        if (each->matrix) ++*each->matrix->assignments;
    target = std::exchange(source, {});
}

void require_one_device(const char* name, std::size_t devices) {
    if (devices > 1)
        throw error(formatted("{}: it needs a matrix on one device, and this one is on {}; for several, use "
                              "the product of an SpMat or a sparse::distributed as it is",
                              name, devices));
}

expr call_on_parameters(std::string body, const type_ref& result,
                        std::vector<function_info::parameter> parameters) {
    std::vector<expr> leaves;
    leaves.reserve(parameters.size());
    for (const function_info::parameter& each : parameters)
        leaves.push_back(make_parameter(each.type, leaves.size()));
    const function_ref function = make_function({.name = "sparse_step",
                                                 .result = result,
                                                 .parameters = std::move(parameters),
                                                 .body = std::move(body),
                                                 .written_by = author::user});
    return make_call(function, result, std::move(leaves));
}

} // namespace vex::detail
