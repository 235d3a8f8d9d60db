#include "algorithms/axes/slabs.hpp"

#include "runtime/exchange/ranks.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <tuple>

namespace vex::detail {
namespace {

using owner = std::optional<std::size_t>; ///< nothing if the items are on several devices

owner owner_of_items(const layout& shape, const item_span& items) {
    const std::size_t first = part_with(shape, items.low);
    return first == part_with(shape, items.high) ? owner(first) : std::nullopt;
}

/// For each access, along a stretch of an axis.
std::vector<owner> owners_along(const strided_space& space, std::size_t axis, stretch_of_axis stretch) {
    std::vector<owner> owners;
    for (const strided_space::access& each : space.accesses) {
        index_map map = each.map;
        map.narrow(axis, stretch.begin, stretch.count);
        const vector_storage* items = space.operand_of(each).vector();
        owners.push_back(items != nullptr ? owner_of_items(items->shape(), map.span()) : 0);
    }
    return owners;
}

// What lies on several devices at every coordinate, as a transposed operand does, is no reason to cut.
std::size_t longest_stretch(const strided_space& space, std::size_t axis, std::size_t begin) {
    const std::size_t left = space.lengths[axis] - begin;
    const std::vector<owner> first = owners_along(space, axis, {begin, 1});
    const auto has_owner = [](const owner& each) { return each.has_value(); };
    if (left == 1 ||
        !std::ranges::equal(first, owners_along(space, axis, {begin + 1, 1}), {}, has_owner, has_owner))
        return 1;
    const auto keeps_owners = [&](std::size_t count) {
        return std::ranges::equal(
            first, owners_along(space, axis, {begin, count}),
            [](const owner& before, const owner& now) { return !before || before == now; });
    };
    std::size_t longest = 1;
    for (std::size_t step = std::bit_floor(left); step > 0; step /= 2)
        if (longest + step <= left && keeps_owners(longest + step)) longest += step;
    return longest;
}

void cut_into(std::vector<slab>& slabs, const strided_space& space, std::size_t cut_axes) {
    const layout& target = space.operand_of(space.accesses.front()).vector()->shape();
    const std::optional<std::size_t> axis = slowest_axis(space.accesses.front().map, cut_axes);
    if (!axis) return slabs.push_back({space, part_with(target, space.accesses.front().map.span().low)});

    for (const auto [begin, count] : stretches_along(space, *axis)) {
        strided_space piece = space;
        piece.narrow(*axis, begin, count);
        if (const owner part = owner_of_items(target, piece.accesses.front().map.span())) {
            slabs.push_back({std::move(piece), *part});
            continue;
        }
        for (std::size_t row = begin; row < begin + count; ++row) {
            piece = space;
            piece.narrow(*axis, row, 1);
            cut_into(slabs, piece, cut_axes);
        }
    }
}

/// Items that a slab needs from other devices.
struct request {
    std::size_t part;
    item_span items;
    operand* bound;
    index_map* map;        ///< null if the operand needs the whole vector
    std::size_t place = 0; ///< of the items, among those that the partition gets
};

/// Sends each partition what it asks of one vector, and each item once.
void deliver(const vector_storage& source, std::vector<request> requests, const queue_list& queues) {
    std::ranges::sort(requests, {},
                      [](const request& each) { return std::tuple(each.part, each.items.low); });
    std::vector<request> runs;
    std::vector<std::size_t> sizes(queues.size());
    for (request& each : requests) {
        if (runs.empty() || runs.back().part != each.part || runs.back().items.high < each.items.low) {
            constexpr std::size_t widest_pack = 16;
            each.place = round_up(sizes[each.part], widest_pack);
            runs.push_back(each);
        }
        request& run = runs.back();
        run.items.high = std::max(run.items.high, each.items.high);
        each.place = run.place + (each.items.low - run.items.low);
        sizes[run.part] = run.place + (run.items.high - run.items.low) + 1;
    }

    const vector_storage copies(source.item_bytes(), layout::from_sizes(queues, sizes));
    std::vector<transfer> transfers;
    for (const request& run : runs)
        add_transfers(transfers, source.shape(), run.items.low, run.items.high - run.items.low + 1,
                      copies.shape().offsets[run.part] + run.place);
    all_to_all(source, transfers, copies);
    for (const request& each : requests) {
        each.bound->data = copies.part(each.part);
        if (each.map != nullptr) each.map->start += static_cast<std::ptrdiff_t>(each.place) - each.items.low;
    }
}

/// Gives the slabs' operands memory on their own devices.
class slab_supply {
public:
    void add(strided_space& space, std::size_t part) {
        for (strided_space::access& each : space.accesses) {
            operand& bound = space.operand_of(each);
            if (bound.vector() == nullptr) continue;
            const layout& shape = bound.vector()->shape();
            if (shape.parts() > 1 && owner_of_items(shape, each.map.span()) != part) {
                ask({part, each.map.span(), &bound, &each.map});
                continue;
            }
            each.map.start -= static_cast<std::ptrdiff_t>(shape.offsets[part]);
            bound.data = buffer(bound.vector()->part(part));
        }
        for (term& each : space.terms)
            for (operand& bound : each.operands)
                if (bound.vector() != nullptr && bound.vector()->shape().parts() > 1 &&
                    (bound.reads == reading::any_item || bound.reads == reading::slice_item))
                    ask({part,
                         {0, static_cast<std::ptrdiff_t>(bound.vector()->size()) - 1},
                         &bound,
                         nullptr});
    }

    void send(const queue_list& queues) {
        for (auto& [source, requests] : wanted_)
            deliver(source, std::move(requests), queues);
    }

private:
    struct source_requests {
        vector_storage source;
        std::vector<request> requests;
    };

    void ask(const request& next) {
        auto found = std::ranges::find(wanted_, *next.bound->vector(), &source_requests::source);
        if (found == wanted_.end()) found = wanted_.insert(found, {*next.bound->vector(), {}});
        found->requests.push_back(next);
    }

    std::vector<source_requests> wanted_;
};

} // namespace

std::size_t part_with(const layout& shape, std::ptrdiff_t item) {
    return std::ranges::upper_bound(shape.offsets, static_cast<std::size_t>(item)) - shape.offsets.begin() -
           1;
}

std::optional<std::size_t> slowest_axis(const index_map& map, std::size_t axes) {
    std::optional<std::size_t> slowest;
    for (std::size_t k = 0; k < axes; ++k)
        if (map.axes[k].length > 1 &&
            std::abs(map.axes[k].stride) > (slowest ? std::abs(map.axes[*slowest].stride) : 0))
            slowest = k;
    return slowest;
}

std::vector<stretch_of_axis> stretches_along(const strided_space& space, std::size_t axis) {
    std::vector<stretch_of_axis> stretches;
    for (std::size_t begin = 0; begin < space.lengths[axis]; begin += stretches.back().count)
        stretches.push_back({begin, longest_stretch(space, axis, begin)});
    return stretches;
}

void for_each_slab(strided_space space, std::size_t cut_axes, const queue_list& queues,
                   const slab_launcher& launch) {
    std::vector<slab> slabs;
    if (queues.size() == 1)
        slabs.push_back({std::move(space), 0});
    else
        cut_into(slabs, space, cut_axes);
    for_each_slab(slabs, queues, launch);
}

void for_each_slab(std::span<slab> slabs, const queue_list& queues, const slab_launcher& launch) {
    slab_supply supply;
    for (auto& [space, part] : slabs)
        supply.add(space, part);
    supply.send(queues);
    for (slab& each : slabs)
        on_owner(queues[each.part], [&] {
            within_block_limits(
                [&] { launch(each.space, {queues[each.part], each.part, 0, each.space.size()}); });
        });
}

void add_transfers(std::vector<transfer>& transfers, const layout& source, std::size_t first,
                   std::size_t count, std::size_t to) {
    for (std::size_t part = 0; part < source.parts(); ++part) {
        const std::size_t begin = std::max(first, source.offsets[part]);
        const std::size_t end = std::min(first + count, source.offsets[part + 1]);
        if (begin < end)
            transfers.push_back({part, begin - source.offsets[part], end - begin, to + begin - first});
    }
}

} // namespace vex::detail
