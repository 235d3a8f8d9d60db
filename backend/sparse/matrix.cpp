#include "sparse/matrix.hpp"

#include "core/concat.hpp"

#include <vexil/error.hpp>

namespace vex::detail {

sparse_handle make_sparse_matrix(const queue_list& queues, const compressed_rows& source,
                                 const type_ref& entry, long_rows splitting) {
    const host_rows checked(source);
    const auto made = std::make_shared<sparse_matrix>(
        sparse_matrix{entry, layout::share(queues, source.rows), layout::share(queues, source.columns)});

    std::vector<std::vector<std::size_t>> copied;
    for (std::size_t part = 0; part < queues.size(); ++part) {
        const column_map columns(checked, made->rows, made->columns, part);
        made->parts.push_back(
            make_partition_format(checked, made->rows, part, columns, entry->size, splitting));
        copied.push_back(columns.copied());
    }
    made->copies = halo(made->columns, copied);

    const dialect language = queues.front().device().traits().language;
    return {source.rows, source.columns, checked.entries(), queues.size(), language, made};
}

void require_one_device(const char* name, std::size_t devices) {
    if (devices > 1)
        throw error(concat(name, ": it needs a matrix on one device, and this one is on ", devices,
                           "; for several, use the product of an SpMat or a sparse::distributed as it is"));
}

expr call_on_scalars(std::string body, const type_ref& result,
                     std::vector<function_info::parameter> parameters) {
    std::vector<expr> leaves;
    leaves.reserve(parameters.size());
    for (const function_info::parameter& each : parameters)
        leaves.push_back(make_leaf(node_kind::scalar, each.type));
    const function_ref function = make_function({.name = "sparse_step",
                                                 .result = result,
                                                 .parameters = std::move(parameters),
                                                 .body = std::move(body)});
    return make_call(function, result, std::move(leaves));
}

} // namespace vex::detail
