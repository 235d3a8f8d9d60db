#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/deferred.hpp"
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "sparse/fold_bands.hpp"
#include "sparse/matrix.hpp"
#include "terms/call_signature.hpp"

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
        alias_guard outputs(shape.queues);
        outputs.add_output(target, reach::own_index);
        with_items(shape, outputs, [&](const work_range& where, const band_items& items) {
            multiply(where, items, {target, value, slot});
        });
    }

    void sign(const operand& bound, call_signature& call) const override {
        if (matrix_->parts.size() != 1 || !can_feed()) return call.refuse();
        const partition_format& format = matrix_->parts.front();
        if (format.levels.empty()) return call.refuse();
        const bands& rows = format.levels.front();
        call.add(bound.vector()->shape());
        for (const std::uint64_t word :
             {to_handle(&arithmetic_), format.columns.own, rows.index->size, rows.entries.bytes(),
              std::uint64_t{rows.kind == band_kind::diagonal}, std::uint64_t{rows.neighbours_share_items}})
            call.add(word);
        for (const buffer* memory : {&rows.spans, &rows.columns, &rows.entries})
            call.add(*memory);
        call.add(items_);
    }

    bool is_same_as(const deferred_vector& other) const override {
        const auto* product = dynamic_cast<const deferred_product*>(&other);
        return product != nullptr && product->matrix_ == matrix_ && &product->arithmetic_ == &arithmetic_ &&
               are_alike(product->items_, items_);
    }

    // Under MPI a rank knows only its own formats, and all must take the same steps.
    bool can_feed() const override {
        const auto is_even = [](const partition_format& format) { return !format.place_type; };
        return ranks_of(matrix_->rows.queues).size() == 1 && std::ranges::all_of(matrix_->parts, is_even);
    }

    void feed(const layout& shape, alias_guard& outputs,
              const std::function<void(const work_range&, const item_feed&)>& fold) const override {
        with_items(shape, outputs, [&](const work_range& where, const band_items& items) {
            fold(where,
                 band_feed(where.queue, matrix_->parts[where.part].levels.front(), items, multiplying()));
        });
    }

private:
    const type_ref& type() const { return arithmetic_.zero->type; }
    band_fold multiplying() const {
        return {arithmetic_.zero, arithmetic_.add_product, matrix_->setting.entry};
    }

    /// Calls `work` for each of this rank's partitions that has rows, with the items that they read.
    template <class Work>
    void with_items(const layout& shape, alias_guard& outputs, const Work& work) const {
        if (shape.size() == 0) return;
        require_same_contexts(product_name, matrix_->rows.queues, shape.queues);

        // An expression is evaluated once per item, not once per entry.
        term items = items_;
        if (!is_ready(items)) {
            items =
                vector_term(items_.type(), {items_.type()->size, {shape.queues, matrix_->columns.offsets}});
            detail::assign(items, items_, shape.queues);
        }
        outputs.protect(items, reach::elsewhere);

        if (shape.parts() == 1 && matrix_->copies.copies().size() == 0 &&
            matrix_->parts.front().columns.own > 0)
            return work(work_range::of(shape, 0), {items, matrix_->parts.front().columns.own});

        const vector_storage copies = matrix_->copies.exchange(items, shape.queues);
        for_each_own_part(shape.queues, [&](std::size_t part) {
            if (shape.part_size(part) == 0) return;
            const partition_format& format = matrix_->parts[part];
            const work_range where = work_range::of(shape, part);
            if (format.columns.own > 0)
                work(where, {items, format.columns.own, copies.part(part)});
            else
                work(where, {vector_term(items.type(), copies), copies.shape().part_size(part)});
        });
    }

    bool is_ready(const term& items) const {
        return items.structure->kind == node_kind::vector && !items.operands.front().pending &&
               vector_of(items).shape().offsets == matrix_->columns.offsets;
    }

    void multiply(const work_range& where, const band_items& items, const band_sink& sink) const {
        const partition_format& format = matrix_->parts[where.part];
        if (!format.place_type) return fold_bands(where, format.levels.front(), items, multiplying(), sink);
        if (format.has_teams()) return fold_teams(where, format, items, multiplying(), arithmetic_.add, sink);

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
                fold_bands(where, level, items, multiplying(), {own, own, 0});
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
    const sparse_matrix& matrix = matrix_of(product_name, handle);
    layout_finder(product_name).size("columns of the matrix", handle.columns).input("vector", items);
    if (!arithmetic.add && matrix.has_split_rows)
        throw error(formatted("{}: the matrix has long rows, whose partial sums of type {} must be added; "
                              "give spmv_ops_impl an append()",
                              product_name, arithmetic.zero->type->name));

    const type_ref& sum = arithmetic.zero->type;
    into.add_vector(sum, {sum->size, {queues_for_product(matrix, items), matrix.rows.offsets}});
    into.operands.back().pending =
        std::make_shared<deferred_product>(handle.matrix, std::move(items), arithmetic);
}

} // namespace vex::detail
