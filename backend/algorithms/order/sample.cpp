#include "algorithms/order/sample.hpp"

#include "algorithms/each/for_each.hpp"
#include "runtime/exchange/exchange.hpp"

#include <vexil/types.hpp>

#include <random>

namespace vex::detail {

std::vector<std::uint64_t> spread_indices(std::size_t begin, std::size_t end, std::size_t count) {
    // The places within the stretches vary, so that keys with a period cannot hide. No result depends on
    // them.
    std::minstd_rand jitter(count);
    std::vector<std::uint64_t> indices(count);
    for (std::size_t n = 0; n < count; ++n) {
        const std::size_t first = (end - begin) * n / count;
        indices[n] = begin + first + jitter() % ((end - begin) * (n + 1) / count - first);
    }
    return indices;
}

picked_columns pick(const records& items, const layout& shape,
                    const std::vector<std::vector<std::uint64_t>>& indices) {
    std::vector<std::size_t> counts;
    std::vector<std::uint64_t> all;
    for (const auto& own : indices) {
        counts.push_back(own.size());
        all.insert(all.end(), own.begin(), own.end());
    }
    vector_storage wanted(sizeof(std::uint64_t));
    wanted.allocate(layout::from_sizes(shape.queues, counts), all.data());

    picked_columns picked;
    for (const term& column : columns_of(items)) {
        const vector_storage found(column.type()->size, wanted.shape());
        const term source = gather_term(vector_term(type_of<std::uint64_t>(), wanted), column);
        for (std::size_t part = 0; part < shape.parts(); ++part)
            for_each({shape.queues[part], part, shape.offsets[part], counts[part]},
                     vector_term(column.type(), found), source);
        picked.push_back(all_gather(found));
    }
    return picked;
}

void broadcast(const picked_columns& picked, const records& copies) {
    const std::vector<term> columns = columns_of(copies);
    for (std::size_t c = 0; c < columns.size(); ++c) {
        const vector_storage& target = vector_of(columns[c]);
        const layout& shape = target.shape();
        for (std::size_t part = 0; part < shape.parts(); ++part)
            target.write(shape.offsets[part], shape.part_size(part), picked[c].data(), completion::blocking,
                         shape.queues);
    }
}

} // namespace vex::detail
