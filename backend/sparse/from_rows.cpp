// Builds a matrix from compressed rows. Each device gets the stretch of each array that its rows use.
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "sparse/matrix.hpp"
#include "sparse/row_checks.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

class row_builder {
public:
    row_builder(const queue_list& queues, const matrix_setting& setting, compressed_rows source)
        : queues_(queues), setting_(setting), source_(std::move(source)),
          rows_(layout::share(queues, setting.rows)) {}

    sparse_handle run() {
        source_.offsets =
            stored(setting_.name, source_.offsets, source_.offsets.type, queues_, setting_.rows + 1);
        source_.column_indices = measured(source_.column_indices);
        source_.values = measured(source_.values);
        std::size_t pattern_entries = 0;
        bool is_checked = false;
        for_each_own_part(queues_, [&](std::size_t) {
            if (setting_.rows == 0 || source_.offsets.device || std::exchange(is_checked, true)) return;
            require_valid_offsets(setting_, source_);
            if (source_.row_patterns) pattern_entries = require_valid_columns(setting_, source_);
        });
        const array_shares shares = find_entries();
        const given_array& columns = source_.column_indices;
        source_.column_indices = stored(setting_.name, columns, columns.type, queues_, end_);

        sparse_matrix matrix = sparse_matrix::begin(queues_, setting_, std::max(farthest_, pattern_entries));
        matrix.entries = source_.row_patterns ? layout::share(queues_, pattern_entries) : shares.sizes;
        matrix.route = {end_, source_.values.length == unknown_length ? end_ : source_.values.length, shares};
        if (!build_formats(matrix, deal_rows(matrix, shares))) refuse();
        const given_array values = stored(setting_.name, source_.values, setting_.entry, queues_, end_);
        return finish_matrix(std::move(matrix), deal_out(values, shares));
    }

private:
    /// Where a partition's offsets begin, or after the last one, end.
    std::size_t first_offset(std::size_t part) const {
        return source_.row_patterns && part > 0 ? source_.pattern_count : rows_.offsets[part];
    }

    // A rank's host arrays need have only its own rows, so each owner says where those lie.
    array_shares find_entries() {
        const std::size_t parts = queues_.size();
        std::vector<std::size_t> bounds(2 * parts);
        if (setting_.rows > 0) {
            require_length(setting_.name, "row offsets", source_.offsets, first_offset(parts) + 1);
            for (std::size_t n = 0; n < bounds.size(); ++n)
                bounds[n] = index_at(source_.offsets, first_offset((n + 1) / 2));
            end_ = bounds.back();
            const std::size_t room =
                std::min({source_.column_indices.length, source_.values.length, most_given});
            if (!std::ranges::is_sorted(bounds) || end_ > room) refuse();
            require_length(setting_.name, "column indices", source_.column_indices, end_);
            require_length(setting_.name, "values", source_.values, end_);
        }
        complete_rows(queues_, bounds);
        farthest_ = std::ranges::max(bounds);

        std::vector<std::size_t> firsts(parts);
        std::vector<std::size_t> sizes(parts);
        for (std::size_t part = 0; part < parts; ++part) {
            firsts[part] = bounds[2 * part];
            sizes[part] = bounds[2 * part + 1] - firsts[part];
        }
        return {layout::from_sizes(queues_, sizes), firsts};
    }

    std::vector<partition_rows> deal_rows(const sparse_matrix& matrix, const array_shares& entries) const {
        std::vector<std::size_t> counts(queues_.size());
        for (std::size_t part = 0; part < queues_.size(); ++part)
            if (rows_.part_size(part) > 0) counts[part] = first_offset(part + 1) - first_offset(part) + 1;
        const vector_storage offsets =
            deal_out(source_.offsets, {layout::from_sizes(queues_, counts), rows_.offsets});
        const vector_storage columns = deal_out(source_.column_indices, entries);

        std::vector<partition_rows> rows(queues_.size());
        for_each_own_part(queues_, [&](std::size_t part) {
            const workbench bench = matrix.bench(part);
            rows[part].offsets = as_numbers(bench, source_.offsets.type, offsets.part(part), farthest_ + 1);
            rows[part].columns = as_numbers(bench, source_.column_indices.type, columns.part(part),
                                            setting_.columns, source_.row_patterns ? setting_.columns : 0);
            if (const auto& patterns = source_.row_patterns)
                rows[part].patterns =
                    as_numbers(bench, patterns->type, deal_out(*patterns, array_shares::of(rows_)).part(part),
                               source_.pattern_count);
        });
        return rows;
    }

    [[noreturn]] void refuse() const {
        compressed_rows host = source_;
        host.offsets = on_host(source_.offsets);
        const given_array& columns = source_.column_indices;
        for_each_own_part(queues_, [&](std::size_t) { require_valid_offsets(setting_, host); });
        host.column_indices = on_host(stored(setting_.name, columns, columns.type, queues_, end_));
        for_each_own_part(queues_, [&](std::size_t) { require_valid_columns(setting_, host); });
        std::vector<std::size_t> nothing(queues_.size());
        complete_rows(queues_, nothing); // hears of a fault that only another rank can name
        throw error(formatted("{}: the arrays changed while they were read", setting_.name));
    }

    static constexpr std::size_t most_given = unknown_length / 2; // any more is a negative number

    const queue_list& queues_;
    const matrix_setting& setting_;
    compressed_rows source_;
    layout rows_;
    std::size_t end_ = 0;      ///< the last offset
    std::size_t farthest_ = 0; ///< the greatest of any rank
};

} // namespace

sparse_handle make_sparse_matrix(const queue_list& queues, const matrix_setting& setting,
                                 const compressed_rows& source) {
    require_sizes(setting);
    return row_builder(queues, setting, source).run();
}

} // namespace vex::detail
