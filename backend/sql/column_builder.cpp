#include "sql/column_builder.hpp"

#include "runtime/buffer.hpp"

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
column column_builder::gather_blocks(const std::vector<row_index>& new_codes) {
    const auto recode = [&](std::vector<number_cell> numbers) {
        for (number_cell& number : numbers)
            if (!new_codes.empty() && number.type != storage_class::null)
                number.bits = new_codes[number.bits];
        return numbers;
    };
    const column whole = allocate_like(layout(), {queue_, 0, 0, sent_.size() * block_rows + waiting_.size()});
    const std::size_t block_bytes = block_rows * whole.items.type()->size;
    for (std::size_t n = 0; n < sent_.size(); ++n) {
        const column block = std::move(sent_[n]);
        if (!lie_alike(block, whole))
            write_numbers(recode(read_numbers(block, 0, block_rows)), whole, n * block_rows);
        else if (!new_codes.empty())
            copy_recoded(block, new_codes, whole, n * block_rows);
        else
            copy_bytes(queue_, vector_of(block.items).part(0), 0, vector_of(whole.items).part(0),
                       n * block_bytes, block_bytes);
    }
    write_numbers(recode(std::move(waiting_)), whole, sent_.size() * block_rows);
    return whole;
}

column column_builder::finish() {
    facts_.add(waiting_);
    if (layout().is_null()) return {};
    if (!has(storage_class::text) && !has(storage_class::blob)) return gather_blocks({});
    const auto [pool, new_codes] = strings_.finish();
    return with_codes(has(storage_class::text) ? kind::text : kind::blob, gather_blocks(new_codes), pool);
}

std::size_t bytes_of(const column& built) {
    if (built.items.operands.empty()) return 0;
    const std::size_t row_bytes = built.items.type()->size + (built.wholes ? built.wholes->type()->size : 0);
    return vector_of(built.items).size() * row_bytes + (built.strings ? built.strings->bytes() : 0);
}

} // namespace vex::detail::sql
