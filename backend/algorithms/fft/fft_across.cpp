#include "algorithms/fft/fft_across.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/fft/flat_terms.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "terms/formula.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// A matrix is cut into stretches of rows, and into strips of columns. A device that has rows keeps them
/// *dealt*: what it has of each strip lies together, and so travels as one piece.
class column_strips {
public:
    column_strips(layout rows, std::size_t columns)
        : rows_(std::move(rows)), columns_(columns), width_(divide_up(columns, rows_.parts())) {
        std::vector<std::size_t> sizes(rows_.parts());
        for (std::size_t strip = 0; strip < sizes.size(); ++strip)
            sizes[strip] = rows_.size() / columns_ * width_of(strip);
        strips_ = layout::from_sizes(rows_.queues, sizes);
    }

    const layout& strips() const { return strips_; }
    std::size_t width_of(std::size_t strip) const {
        return std::min(width_, columns_ - std::min(columns_, strip * width_));
    }

    /// Item i is the one that is i-th among the rows of that partition.
    term in_row_order(const type_ref& item, const vector_storage& dealt, std::size_t part) const {
        const term place =
            formula(type_of<std::size_t>(),
                    "const ulong row = i / columns, column = i % columns, first = column / width * width;"
                    "return rows * first + row * min(width, columns - first) + column - first;",
                    {{"i", position_term()},
                     {"rows", scalar_of(rows_.part_size(part) / columns_)},
                     {"columns", scalar_of(columns_)},
                     {"width", scalar_of(width_)}});
        return gather_term(place, buffer_term(item, dealt.part(part)));
    }

    vector_storage to_strips(const vector_storage& dealt) const {
        const vector_storage sent(dealt.item_bytes(), strips_);
        std::vector<transfer> transfers;
        for (const auto [part, strip, in_rows, in_strip, count] : pieces())
            transfers.push_back({part, in_rows, count, strips_.offsets[strip] + in_strip});
        all_to_all(dealt, transfers, sent);
        return sent;
    }

    vector_storage to_dealt_rows(const vector_storage& in_strips) const {
        const vector_storage sent(in_strips.item_bytes(), rows_);
        std::vector<transfer> transfers;
        for (const auto [part, strip, in_rows, in_strip, count] : pieces())
            transfers.push_back({strip, in_strip, count, rows_.offsets[part] + in_rows});
        all_to_all(in_strips, transfers, sent);
        return sent;
    }

private:
    /// What a stretch of rows and a strip have in common, and where that begins in each.
    struct common_piece {
        std::size_t part, strip, in_rows, in_strip, count;
    };

    std::vector<common_piece> pieces() const {
        std::vector<common_piece> found;
        for (std::size_t part = 0; part < rows_.parts(); ++part) {
            const std::size_t rows = rows_.part_size(part) / columns_;
            for (std::size_t strip = 0; rows > 0 && width_of(strip) > 0; ++strip)
                found.push_back({part, strip, rows * strip * width_,
                                 rows_.offsets[part] / columns_ * width_of(strip), rows * width_of(strip)});
        }
        return found;
    }

    layout rows_;
    std::size_t columns_;
    std::size_t width_;
    layout strips_;
};

vector_storage sent_to_strips(const type_ref& item, const term& source, const layout& rows,
                              const column_strips& cuts) {
    const vector_storage dealt(item->size, rows);
    for_each_own_part(rows.queues, [&](std::size_t part) {
        for_each({rows.queues[part], 0, 0, rows.part_size(part)}, cuts.in_row_order(item, dealt, part),
                 placed_part(source, rows, part));
    });
    return cuts.to_strips(dealt);
}

} // namespace

void transform_across(const fft_problem& problem, const fft_types& types, term source, const layout& rows,
                      const vector_storage& result) {
    const type_ref& read = problem.takes_reals() ? types.real : types.complex;
    const type_ref& written = problem.gives_reals() ? types.real : types.complex;
    const std::size_t columns = stride_of(problem.source_shape(), problem.leading);
    const layout result_rows = row_layout(rows.queues, {result.size() / columns, columns});
    const column_strips cuts(result_rows, columns);

    vector_storage items =
        sent_to_strips(read, std::exchange(source, {}), rows, column_strips(rows, columns));
    {
        const vector_storage transformed =
            problem.keeps_shape() ? items : vector_storage(written->size, cuts.strips());
        for_each_own_part(rows.queues, [&](std::size_t strip) {
            if (cuts.width_of(strip) == 0) return;
            fft_problem own = problem;
            own.axes = {problem.axes[problem.leading], {cuts.width_of(strip), 0}};
            own.leading = 0;
            run_fft(rows.queues[strip], own, types,
                    {.source = buffer_term(read, items.part(strip)),
                     .finish = term(make_parameter(written, 0)),
                     .target = buffer_term(written, transformed.part(strip))});
        });
        items = cuts.to_dealt_rows(transformed);
    }

    const bool is_cut_alike = result.shape().offsets == result_rows.offsets;
    const vector_storage in_rows = is_cut_alike ? result : vector_storage(written->size, result_rows);
    for_each_own_part(rows.queues, [&](std::size_t part) {
        for_each({rows.queues[part], 0, 0, result_rows.part_size(part)},
                 buffer_term(written, in_rows.part(part)), cuts.in_row_order(written, items, part));
    });
    if (!is_cut_alike) send_items(in_rows, result_rows, result);
}

} // namespace vex::detail
