#include "sql/run/pieces.hpp"

#include "sql/values/strings.hpp"

namespace vex::detail::sql {

void stretch_collector::append(const stretch& rows) {
    while (builders_.size() < rows.columns.size())
        builders_.emplace_back(whole_.queue, "a partial result");
    download(rows.all(), rows.columns,
             [&](std::size_t number, const value_view& item) { builders_[number].add(item); });
}

void stretch_collector::add(const stretch& rows) {
    if (rows.size == 0) return;
    if (rows.size > most_rows - whole_.size) decline("more than {} rows would meet on one device", most_rows);
    if (whole_.size == 0 && rows.queue == whole_.queue) {
        whole_ = rows;
        return;
    }
    append({whole_.queue, whole_.size, std::exchange(whole_.columns, {})});
    append(rows);
    whole_.size += rows.size;
}

stretch stretch_collector::take() {
    for (column& items : whole_.columns)
        items = as_varying(whole_.all(), items);
    for (column_builder& builder : std::exchange(builders_, {}))
        whole_.columns.push_back(builder.finish());
    return std::exchange(whole_, {whole_.queue});
}

bool piece_merger::add(const relation& piece) {
    if (later_.streams()) return stream(piece);
    if (pieces_++ == 0) {
        first_ = piece;
        return true;
    }
    if (first_) reduce(*std::exchange(first_, std::nullopt));
    reduce(piece);
    return true;
}

bool piece_merger::finish() {
    if (later_.streams()) return is_wanted_;
    if (pieces_ < 2) return deliver(later_.finish(first_.value_or(none_)));
    collect();
    return deliver(later_.finish_reduced(take_collected()));
}

bool piece_merger::stream(const relation& piece) {
    const relation kept = piece.compacted();
    const std::size_t end = std::min(kept.size, later_.end_row() - rows_);
    const std::size_t skipped = std::min(later_.first_row() - std::min(rows_, later_.first_row()), end);
    rows_ += end;
    return deliver(kept.part(skipped, end - skipped)) && rows_ < later_.end_row();
}

// The shares of the expected rows add up to a half. Those of any others add up to less, since the sum of each
// piece over the rows so far grows only as their logarithm.
void piece_merger::reduce(const relation& piece) {
    if (std::ranges::count(underway_, piece.queue, &relation::queue) > 0) collect();
    rows_ += piece.size;
    const auto all = rows_ <= limits_.expected_rows ? 2.0 * static_cast<double>(limits_.expected_rows)
                                                    : 128.0 * static_cast<double>(rows_);
    underway_.push_back(later_.reduce_piece(piece, static_cast<double>(piece.size) / all));
}

void piece_merger::collect() {
    const auto add_reduced = [&](const relation& reduced) {
        stretch rows{reduced.queue, reduced.size};
        names_.clear();
        for (const auto& [name, items] : reduced.columns) {
            names_.push_back(name);
            rows.columns.push_back(items);
        }
        collected_.add(rows);
    };
    std::ranges::for_each(std::exchange(underway_, {}), add_reduced);
    if (collected_.size() <= limits_.waiting_rows) return;
    if (later_.reduces()) add_reduced(later_.reduce_again(take_collected()));
    if (collected_.size() > limits_.lasting_rows) decline("a partial result would be over the memory budget");
    limits_.waiting_rows = std::max(limits_.waiting_rows, 2 * collected_.size());
}

relation piece_merger::take_collected() {
    const stretch all = collected_.take();
    relation named{all.queue, all.size};
    for (std::size_t n = 0; n < names_.size(); ++n)
        named.columns[names_[n]] = all.size == 0 ? column() : all.columns[n];
    return named;
}

bool piece_merger::deliver(const relation& rows) {
    if (rows.size == 0) return is_wanted_ = true;
    std::vector<column> outputs = later_.outputs(rows);
    return is_wanted_ = take_({rows.queue, rows.size, std::move(outputs)});
}

} // namespace vex::detail::sql
