#include "sql/load/column_builder.hpp"

#include "runtime/memory/buffer.hpp"

namespace vex::detail::sql {

column column_builder::layout() const {
    const bool has_numbers = has(storage_class::integer) || has(storage_class::real);
    if (int{has_numbers} + int{has(storage_class::text)} + int{has(storage_class::blob)} > 1)
        throw unfit_column(name_, "it mixes numbers, text or blobs");
    try {
        return facts_.layout();
    } catch (const declined& reason) {
        throw unfit_column(name_, reason.what());
    }
}

void column_builder::send_waiting() {
    facts_.add(waiting_);
    sent_.push_back(allocate_like(layout(), {queue_, 0, 0, waiting_.size()}));
    write_numbers(waiting_, sent_.back(), 0);
    sent_bytes_ += bytes_of(sent_.back());
    waiting_.clear();
}

// A block that must change goes through the host, which is quicker than compiling a kernel for it.
column column_builder::gather_blocks() {
    const column whole = allocate_like(layout(), {queue_, 0, 0, sent_.size() * block_rows + waiting_.size()});
    const std::size_t block_bytes = block_rows * whole.items.type()->size;
    for (std::size_t n = 0; n < sent_.size(); ++n) {
        const column block = std::move(sent_[n]);
        if (lie_alike(block, whole))
            copy_bytes(queue_, vector_of(block.items).part(0), 0, vector_of(whole.items).part(0),
                       n * block_bytes, block_bytes);
        else
            write_numbers(read_numbers(block, 0, block_rows), whole, n * block_rows);
    }
    write_numbers(waiting_, whole, sent_.size() * block_rows);
    return whole;
}

column column_builder::finish() {
    facts_.add(waiting_);
    if (layout().is_null()) return {};
    column whole = gather_blocks();
    if (!has(storage_class::text) && !has(storage_class::blob)) return whole;
    const auto [pool, new_codes] = strings_.finish();
    if (!new_codes.empty()) recode(whole, new_codes);
    return with_codes(has(storage_class::text) ? kind::text : kind::blob, whole, pool);
}

std::size_t bytes_of(const column& built) {
    if (built.items.operands.empty()) return 0;
    const std::size_t row_bytes = built.items.type()->size + (built.wholes ? built.wholes->type()->size : 0);
    return vector_of(built.items).size() * row_bytes + (built.strings ? built.strings->bytes() : 0);
}

} // namespace vex::detail::sql
