#include "sparse/halo.hpp"

#include "engines/for_each.hpp"
#include "sparse/indices.hpp"
#include "sparse/tuning.hpp"

namespace vex::detail {

halo::halo(const layout& columns, const std::vector<std::vector<std::size_t>>& copied) {
    std::vector<std::vector<std::size_t>> places(columns.parts());
    std::size_t arrived = 0;
    for (const std::vector<std::size_t>& wanted : copied) {
        auto next = wanted.begin();
        for (std::size_t holder = 0; holder < columns.parts(); ++holder) {
            const std::size_t first = places[holder].size();
            for (; next != wanted.end() && *next < columns.offsets[holder + 1]; ++next)
                places[holder].push_back(*next - columns.offsets[holder]);
            transfers_.push_back({holder, first, places[holder].size() - first, arrived});
            arrived += transfers_.back().count;
        }
        received_.push_back(wanted.size());
    }

    for (std::size_t part = 0; part < columns.parts(); ++part) {
        const type_ref& index = index_type_for(columns.queues[part], columns.part_size(part));
        picks_.push_back({index, upload_indices(columns.queues[part], *index, places[part])});
        sent_.push_back(places[part].size());
    }
}

vector_storage halo::exchange(const term& items, const queue_list& queues) const {
    vector_storage outgoing(items.type()->size, layout::from_sizes(queues, sent_));
    for (std::size_t part = 0; part < queues.size(); ++part)
        if (sent_[part] > 0)
            for_each(site::of(outgoing.shape(), part), vector_term(items.type(), outgoing),
                     gather_term(buffer_term(picks_[part].index, picks_[part].places), items));
    if (queues.size() == 1) return outgoing;

    vector_storage copies(items.type()->size, layout::from_sizes(queues, received_));
    all_to_all(outgoing, transfers_, copies);
    return copies;
}

} // namespace vex::detail
