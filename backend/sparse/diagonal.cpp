#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "sparse/matrix.hpp"

#include <vexil/error.hpp>

namespace vex::detail {
namespace {

/// Has an item for each of the partition's rows. It blocks only for values that cannot be added.
buffer diagonal_of_partition(const sparse_matrix& matrix, std::size_t part) {
    const workbench bench = matrix.bench(part);
    const partition_format& format = matrix.parts[part];
    const bands& lanes = format.levels.front();
    const type_ref& value = matrix.setting.entry;
    const function_ref add = addition_of(value);
    const std::vector<std::byte> zero(value->size);

    bound_recipe code = stored_program(matrix, part, "device/take_diagonal.cl");
    code.constant("CAN_ADD", add != nullptr).alias("value_t", value);
    code.reader("zero", value, scalar_term(value, zero.data()));
    if (add) code.function("add", value, add);

    std::uint32_t repeated = 0;
    const buffer report = add ? buffer() : bench.zeros(sizeof repeated);
    const buffer sums(bench.queue, lanes.rows * value->size);
    const buffer have_sums(bench.queue, lanes.rows);
    bench.run(code, "diagonal_of_lanes", lanes.rows, lanes.steps * band_lanes / lanes.rows,
              stored_arguments(matrix, part).add(lanes.entries).add(sums).add(have_sums).add(report));

    const std::size_t rows = matrix.rows.part_size(part);
    buffer diagonal = sums;
    if (format.place_type) {
        diagonal = {bench.queue, rows * value->size};
        argument_list arguments = argument_list().add(rows).add(matrix.rows.offsets[part]);
        arguments.add(format.first_pieces).add(format.lane_of_piece).add(sums).add(have_sums);
        bench.run(code, "diagonal_of_rows", rows, 4, arguments.add(diagonal).add(report));
    }
    report.read_bytes(bench.queue, 0, report.bytes(), &repeated, completion::blocking);
    if (repeated != 0)
        throw error(
            formatted("diagonal: row {} has several entries on the diagonal, and the library cannot add "
                      "values of type {}; add them up before the matrix is built",
                      ~repeated, value->name));
    return diagonal;
}

} // namespace

void take_diagonal(const sparse_handle& handle, vector_storage& diagonal) {
    const sparse_matrix& matrix = matrix_of("diagonal", handle);
    const queue_list& queues = matrix.rows.queues;
    std::vector<buffer> parts(queues.size());
    for_each_own_part(queues, [&](std::size_t part) {
        if (matrix.rows.part_size(part) > 0) parts[part] = diagonal_of_partition(matrix, part);
    });
    const vector_storage by_row = from_own_parts(diagonal.item_bytes(), matrix.rows, parts);
    if (handle.rows <= handle.columns) {
        for (std::size_t part = 0; part < queues.size(); ++part)
            parts[part] = by_row.part(part);
        return diagonal.adopt(matrix.rows, std::move(parts));
    }
    diagonal.allocate(matrix.columns);
    send_items(by_row, matrix.rows, diagonal);
}

} // namespace vex::detail
