#include "graph/ghost_news.hpp"

#include "algorithms/each/for_each.hpp"
#include "graph/partitions.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/views/permutation.hpp>

namespace vex::detail {

buffer own_items(const graph_structure& whole, const vector_storage& copies, std::size_t part) {
    return copies.part(part).window(whole.parts[part].first_vertex * copies.item_bytes(),
                                    whole.vertices.part_size(part) * copies.item_bytes());
}

ghost_news::ghost_news(const graph_structure& whole) : whole_(whole) {
    const auto numbers = laid_out<vertex_id>(whole.known.copies());
    for_each_own_part(numbers.queue_list(),
                      [&](std::size_t part) { part_of(numbers, part) = element_index(); });
    addresses_ = typed<vertex_id>(whole.known.send_back(numbers.storage()));
}

vector<vertex_id> ghost_news::send(const vector<std::uint32_t>& stamps,
                                   const std::optional<term>& copies) const {
    const queue_list& queues = whole_.vertices.queues;
    const auto picks = typed<vertex_id>(whole_.known.picks());
    halo_news news(whole_.known);
    std::vector<buffer> numbers(queues.size());
    std::vector<buffer> items(queues.size());
    for_each_own_part(queues, [&](std::size_t part) {
        const vector<vertex_id> own_picks = part_of(picks, part);
        const vector<std::uint32_t> own_stamps = part_of(stamps, part);
        vector<std::uint64_t> changed;
        if (own_picks.size() == 0 ||
            vex::copy_if(element_index(), permutation(unchecked(own_picks))(own_stamps), changed) == 0)
            return;
        news.count(part, counts_below(changed, whole_.known.group_starts(part)));

        const vector<vertex_id> own_addresses = part_of(addresses_, part);
        numbers[part] = vector<vertex_id>(permutation(unchecked(changed))(own_addresses))();
        if (!copies) return;
        const type_ref& type = copies->type();
        items[part] = {queues[part], changed.size() * type->size};
        for_each(work_range::of(changed.storage().shape(), 0), buffer_term(type, items[part]),
                 gather_term(lower(permutation(unchecked(changed))(own_picks)),
                             buffer_term(type, own_items(whole_, vector_of(*copies), part))));
    });

    news.announce();
    vector<vertex_id> told = typed<vertex_id>(news.send(sizeof(vertex_id), std::move(numbers)));
    if (!copies) return told;
    const vector_storage arrived = news.send(copies->type()->size, std::move(items));
    for (std::size_t part = 0; part < queues.size(); ++part)
        for_each(work_range::of(arrived.shape(), part), gather_term(lower(as_node(told)), *copies),
                 vector_term(copies->type(), arrived));
    return told;
}

} // namespace vex::detail
