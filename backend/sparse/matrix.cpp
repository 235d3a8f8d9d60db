#include "sparse/matrix.hpp"

#include "base/text.hpp"
#include "launch/tuning.hpp"
#include "runtime/exchange/ranks.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <numeric>

namespace vex::detail {

sparse_handle make_sparse_matrix(const queue_list& queues, const compressed_rows& source,
                                 const type_ref& entry, long_rows splitting) {
    std::optional<host_rows> checked;
    const auto made = std::make_shared<sparse_matrix>(
        sparse_matrix{entry, layout::share(queues, source.rows), layout::share(queues, source.columns)});

    const std::size_t parts = queues.size();
    const type_ref& index = index_type_for(queues.front(), source.columns);
    std::vector<buffer> wanted(parts);
    std::vector<std::size_t> counts(parts * parts);
    std::vector<std::size_t> entries(parts);
    std::vector<std::size_t> levels(parts);
    made->parts.resize(parts);
    for_each_own_part(queues, [&](std::size_t part) {
        if (!checked) checked.emplace(source);
        const column_map columns(*checked, made->rows, made->columns, part);
        made->parts[part] =
            make_partition_format(*checked, made->rows, part, columns, entry->size, splitting);
        levels[part] = made->parts[part].levels.size();
        entries[part] = checked->entries_in(made->rows.offsets[part], made->rows.offsets[part + 1]);
        wanted[part] = upload_indices(queues[part], *index, columns.copied());
        std::ranges::copy(columns.copies_by_holder(), &counts[part * parts]);
    });
    made->copies = halo(made->columns, index, std::move(wanted), std::move(counts));
    complete_rows(queues, levels);
    complete_rows(queues, entries);
    made->has_split_rows = std::ranges::max(levels) > 1;

    const dialect language = queues.front().device().traits().language;
    return {source.rows,   source.columns, std::reduce(entries.begin(), entries.end()),
            queues.size(), language,       made};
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
