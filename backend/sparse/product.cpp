#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/deferred.hpp"
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "sparse/fold_bands.hpp"
#include "sparse/matrix.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

constexpr const char* product_name = "sparse product";

class deferred_product final : public deferred_vector {
public:
    deferred_product(std::shared_ptr<const sparse_matrix> matrix, term items,
                     const row_arithmetic& arithmetic)
        : matrix_(std::move(matrix)), items_(std::move(items)), arithmetic_(arithmetic) {}

    void assign(const layout& shape, const term& target, const term& value, std::size_t slot) const override {
        if (shape.size() == 0) return;
        require_same_contexts(product_name, matrix_->rows.queues, shape.queues);

        // An expression is evaluated once per item, not once per entry.
        vector_storage evaluated(items_.type()->size);
        term items = items_;
        if (!is_ready(items)) {
            evaluated.allocate({shape.queues, matrix_->columns.offsets});
            items = vector_term(items_.type(), evaluated);
            detail::assign(items, items_, shape.queues);
        }
        alias_guard aliases(shape.queues);
        aliases.add_output(target, reach::own_index);
        aliases.protect(items, reach::elsewhere);

        const vector_storage copies = matrix_->copies.exchange(items, shape.queues);
        for_each_own_part(shape.queues, [&](std::size_t part) {
            if (shape.part_size(part) == 0) return;
            const partition_format& format = matrix_->parts[part];
            const work_range where = work_range::of(shape, part);
            if (format.own_columns > 0)
                multiply(where, {items, format.own_columns, copies.part(part)}, {target, value, slot});
            else
                multiply(where, {vector_term(items.type(), copies), copies.shape().part_size(part)},
                         {target, value, slot});
        });
    }

private:
    const type_ref& type() const { return arithmetic_.zero->type; }

    bool is_ready(const term& items) const {
        return items.structure->kind == node_kind::vector && !items.operands.front().pending &&
               vector_of(items).shape().offsets == matrix_->columns.offsets;
    }

    void multiply(const work_range& where, const band_items& items, const band_sink& sink) const {
        const partition_format& format = matrix_->parts[where.part];
        const band_fold multiplying{arithmetic_.zero, arithmetic_.add_product, matrix_->entry};
        if (!format.place_type) return fold_bands(where, format.levels.front(), items, multiplying, sink);

        std::size_t count = 0;
        for (const bands& level : format.levels)
            count += level.rows;
        const buffer scratch(where.queue, byte_count(count, type()->size));
        const term sums = buffer_term(type(), scratch);

        std::size_t done = 0;
        for (const bands& level : format.levels) {
            const buffer window = scratch.window(done * type()->size, level.rows * type()->size);
            const term own = buffer_term(type(), window);
            if (done == 0)
                fold_bands(where, level, items, multiplying, {own, own, 0});
            else
                fold_bands(where, level, {sums, done}, {arithmetic_.zero, arithmetic_.add}, {own, own, 0});
            done += level.rows;
        }
        const term row_sums = gather_term(buffer_term(format.place_type, format.places), sums);
        for_each(where, sink.target, with_leaf_replaced(sink.value, sink.slot, row_sums));
    }

    std::shared_ptr<const sparse_matrix> matrix_;
    term items_;
    const row_arithmetic& arithmetic_;
};

/// Those of the vector, so that the product follows the work that fills it.
queue_list queues_for_product(const sparse_matrix& matrix, const term& items) {
    for (const operand& bound : items.operands) {
        if (bound.vector() == nullptr || bound.vector()->shape().parts() == 0) continue;
        require_same_contexts(product_name, matrix.rows.queues, bound.vector()->shape().queues);
        return bound.vector()->shape().queues;
    }
    return matrix.rows.queues;
}

} // namespace

void add_sparse_product(const collector& into, const sparse_handle& handle, term items,
                        const row_arithmetic& arithmetic) {
    if (!handle.matrix)
        throw error(formatted("{}: the matrix has no devices; construct it from arrays first", product_name));
    layout_finder(product_name).size("columns of the matrix", handle.columns).input("vector", items);
    if (!arithmetic.add && handle.matrix->has_split_rows)
        throw error(formatted("{}: the matrix has long rows, whose partial sums of type {} must be added; "
                              "give spmv_ops_impl an append()",
                              product_name, arithmetic.zero->type->name));

    const type_ref& sum = arithmetic.zero->type;
    into.add_vector(sum,
                    {sum->size, {queues_for_product(*handle.matrix, items), handle.matrix->rows.offsets}});
    into.operands.back().pending =
        std::make_shared<deferred_product>(handle.matrix, std::move(items), arithmetic);
}

} // namespace vex::detail
