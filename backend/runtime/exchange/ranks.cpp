#include "runtime/exchange/ranks.hpp"

#include "base/text.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/queues/state.hpp"

#include <vexil/context.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

const device_place& place_of(const backend::command_queue& queue) {
    return queue.context().state().place;
}

bool lists_every_rank(const queue_list& queues) {
    const auto skips = [](const backend::command_queue& a, const backend::command_queue& b) {
        return owner_of(b) - owner_of(a) > 1;
    };
    return owner_of(queues.front()) == 0 && owner_of(queues.back()) + 1 == ranks_of(queues).size() &&
           std::ranges::adjacent_find(queues, skips) == queues.end();
}

} // namespace

rank_group& ranks_of(const backend::command_queue& queue) {
    rank_group* ranks = place_of(queue).ranks.get();
    return ranks == nullptr || ranks->is_alone() ? rank_group::lone() : *ranks;
}

rank_group& ranks_of(const queue_list& queues) {
    return queues.empty() ? rank_group::lone() : ranks_of(queues.front());
}

std::size_t owner_of(const backend::command_queue& queue) {
    return place_of(queue).owner;
}

bool is_remote(const backend::command_queue& queue) {
    const device_place& place = place_of(queue);
    return place.ranks && place.owner != place.ranks->rank();
}

void fill_on_owner(const backend::command_queue& queue, std::span<std::byte> bytes,
                   const std::function<void()>& fill) {
    on_owner(queue, fill);
    const rank_group::share filled{owner_of(queue), bytes};
    ranks_of(queue).all_gather({&filled, 1});
}

void require_one_process(const char* operation, const queue_list& queues) {
    if (ranks_of(queues).size() > 1)
        throw error(formatted("{}: the devices must be those of one process, not of MPI ranks", operation));
}

void complete_rows(const queue_list& queues, std::vector<std::size_t>& rows) {
    rank_group& ranks = ranks_of(queues);
    if (ranks.size() == 1) return;
    const std::size_t width = rows.size() / queues.size();
    std::vector<rank_group::share> shares(queues.size());
    for (std::size_t part = 0; part < queues.size(); ++part)
        shares[part] = {owner_of(queues[part]),
                        std::as_writable_bytes(std::span(rows).subspan(part * width, width))};
    ranks.all_gather(shares);
}

vector_storage from_own_parts(std::size_t item_bytes, layout shape, std::vector<buffer> parts) {
    for (std::size_t part = 0; part < shape.parts(); ++part)
        if (is_remote(shape.queues[part]))
            parts[part] = {shape.queues[part], shape.part_size(part) * item_bytes};
    vector_storage whole(item_bytes);
    whole.adopt(std::move(shape), std::move(parts));
    return whole;
}

own_devices::own_devices(const char* operation, const queue_list& all) {
    if (all.empty()) throw_no_devices();
    std::ranges::remove_copy_if(all, std::back_inserter(queues), is_remote);
    first = std::ranges::find_if_not(all, is_remote) - all.begin();
    if (ranks_of(all).size() > 1 ? !lists_every_rank(all) : queues.size() < all.size())
        throw error(
            formatted("{}: it needs queues of every rank, in order; or, inside locally(), only this rank's",
                      operation));
}

void on_first_device(const queue_list& queues,
                     const std::function<void(const backend::command_queue&)>& work) {
    rank_group& ranks = ranks_of(queues);
    const auto is_usual = [](const backend::command_queue& queue) { return place_of(queue).is_like_first; };
    if (ranks.size() == 1 || !lists_every_rank(queues) || !std::ranges::all_of(queues, is_usual))
        return work(queues.front());
    ranks.alone([&] { work(*std::ranges::find_if_not(queues, is_remote)); });
}

void concatenate(const queue_list& queues, const vector_storage& own, vector_storage& whole) {
    const std::size_t first = own_devices("concatenate", queues).first;
    std::vector<std::size_t> sizes(queues.size());
    std::vector<buffer> parts(queues.size());
    for (std::size_t part = 0; part < own.shape().parts(); ++part) {
        sizes[first + part] = own.shape().part_size(part);
        parts[first + part] = own.part(part);
    }
    complete_rows(queues, sizes);

    const layout given = layout::from_sizes(queues, sizes);
    const layout usual = layout::share(queues, given.size());
    if (ranks_of(queues).size() == 1 && given.offsets == usual.offsets)
        return whole.adopt(usual, std::move(parts));
    whole.allocate(usual);
    send_items(from_own_parts(own.item_bytes(), given, std::move(parts)), given, whole);
}

void concatenate(const queue_list& queues, const void* own, std::size_t count, vector_storage& whole) {
    const own_devices devices("concatenate", queues);
    vector_storage uploaded(whole.item_bytes());
    ranks_of(queues).alone([&] { uploaded.allocate(layout::share(devices.queues, count), own); });
    concatenate(queues, uploaded, whole);
}

} // namespace vex::detail
