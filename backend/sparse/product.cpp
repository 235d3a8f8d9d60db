#include "core/concat.hpp"
#include "engines/for_each.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/deferred.hpp"
#include "primitives/operands.hpp"
#include "runtime/buffer.hpp"
#include "runtime/ranks.hpp"
#include "sparse/fold_slices.hpp"
#include "sparse/matrix.hpp"

#include <vexil/detail/primitives.hpp>
#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

constexpr const char* product_name = "sparse product";

class deferred_product final : public deferred_vector {
public:
    deferred_product(std::shared_ptr<const sparse_matrix> matrix, term items,
                     const row_arithmetic& arithmetic, const queue_list& queues)
        : matrix_(std::move(matrix)), items_(std::move(items)), arithmetic_(arithmetic),
          result_(arithmetic.zero->type->size, {queues, matrix_->rows.offsets}) {}

    const vector_storage& result() const { return result_; }
    const type_ref& type() const override { return arithmetic_.zero->type; }

    void assign(const layout& shape, const term& target, const term& value,
                std::size_t place) const override {
        if (shape.size() == 0) return;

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
        for (std::size_t part = 0; part < shape.parts(); ++part) {
            if (shape.part_size(part) == 0 || is_remote(shape.queues[part])) continue;
            const partition_format& format = matrix_->parts[part];
            const site where = site::of(shape, part);
            if (format.own_columns > 0)
                multiply(where, {items, format.own_columns, copies.part(part)}, {target, value, place});
            else
                multiply(where, {vector_term(items.type(), copies), copies.shape().part_size(part)},
                         {target, value, place});
        }
    }

private:
    bool is_ready(const term& items) const {
        return items.structure->kind == node_kind::vector && items.operands.front().deferred == nullptr &&
               vector_of(items).shape().offsets == matrix_->columns.offsets;
    }

    void multiply(const site& where, const slice_items& items, const slice_sink& sink) const {
        const partition_format& format = matrix_->parts[where.part];
        const slice_fold multiplying{arithmetic_.zero, arithmetic_.add_product, matrix_->entry};
        if (!format.place_type) return fold_slices(where, format.levels.front(), items, multiplying, sink);

        std::size_t count = 0;
        for (const slices& level : format.levels)
            count += level.rows;
        const buffer scratch(where.queue, byte_count(count, type()->size));
        const term sums = buffer_term(type(), scratch);

        std::size_t done = 0;
        for (const slices& level : format.levels) {
            const buffer window = scratch.window(done * type()->size, level.rows * type()->size);
            const term own = buffer_term(type(), window);
            if (done == 0)
                fold_slices(where, level, items, multiplying, {own, own, 0});
            else
                fold_slices(where, level, {sums, done}, {arithmetic_.zero, arithmetic_.add}, {own, own, 0});
            done += level.rows;
        }
        const term row_sums = gather_term(buffer_term(format.place_type, format.places), sums);
        for_each(where, sink.target, with_leaf_replaced(sink.value, sink.place, row_sums));
    }

    std::shared_ptr<const sparse_matrix> matrix_;
    term items_;
    const row_arithmetic& arithmetic_;
    vector_storage result_;
};

/// Those of the vector, so that the product follows the work that fills it.
queue_list queues_for_product(const sparse_matrix& matrix, const term& items) {
    for (const operand& bound : items.operands) {
        if (bound.vector == nullptr || bound.vector->shape().parts() == 0) continue;
        require_same_contexts(product_name, matrix.rows.queues, bound.vector->shape().queues);
        return bound.vector->shape().queues;
    }
    return matrix.rows.queues;
}

} // namespace

operand sparse_product(const sparse_handle& handle, term items, const row_arithmetic& arithmetic,
                       bool is_assigned) {
    if (!handle.matrix)
        throw error(concat(product_name, ": the matrix has no devices; construct it from arrays first"));
    layout_finder(product_name).size("columns of the matrix", handle.columns).input("vector", items);
    if (!arithmetic.add && handle.matrix->has_split_rows)
        throw error(concat(product_name, ": the matrix has long rows, whose partial sums of type ",
                           arithmetic.zero->type->name, " must be added; give spmv_ops_impl an append()"));

    const queue_list queues = queues_for_product(*handle.matrix, items);
    const auto product =
        std::make_shared<deferred_product>(handle.matrix, std::move(items), arithmetic, queues);
    operand result{.vector = &product->result(), .owner = product, .deferred = product.get()};
    if (!is_assigned) compute(result, queues);
    return result;
}

} // namespace vex::detail
