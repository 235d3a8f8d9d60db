// The host's side of kernels/parts/stencil.cl.
#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>

namespace vex::detail {
namespace {

/// What a stencil's kernel knows of one partition.
struct stencil_frame {
    std::int64_t size;
    std::int64_t width;
    std::int64_t before;
    std::int64_t has_halo;
};

const type_ref& stencil_frame_type() {
    const type_ref& word = type_of<std::int64_t>();
    static const immortal<type_ref> type{make_plain_record(
        "vex_stencil_frame", {{"size", word}, {"width", word}, {"before", word}, {"has_halo", word}})};
    return *type;
}

scalar_data frames_of(const layout& shape, window around) {
    scalar_data frames{.bytes = {}, .stride = sizeof(stencil_frame)};
    for (std::size_t part = 0; part < std::max<std::size_t>(shape.parts(), 1); ++part) {
        const stencil_frame frame{static_cast<std::int64_t>(shape.parts() == 0 ? 0 : shape.part_size(part)),
                                  around.width, around.before, shape.parts() > 1 ? 1 : 0};
        const auto bytes = std::as_bytes(std::span(&frame, 1));
        frames.bytes.insert(frames.bytes.end(), bytes.begin(), bytes.end());
    }
    return frames;
}

/// Appends what takes `count` items from `first` on to the place `to`. Those beyond an end of the vector
/// repeat that end.
void send_clamped(const layout& source, std::ptrdiff_t first, std::size_t count, std::size_t to,
                  std::vector<transfer>& transfers) {
    for (std::size_t done = 0; done < count; done += transfers.back().count) {
        const std::ptrdiff_t wanted = first + static_cast<std::ptrdiff_t>(done);
        const auto index =
            static_cast<std::size_t>(std::clamp(wanted, {}, static_cast<std::ptrdiff_t>(source.size() - 1)));
        const std::size_t part = std::ranges::upper_bound(source.offsets, index) - source.offsets.begin() - 1;
        const std::size_t adjacent =
            wanted < 0 ? 1 : std::min(count - done, source.offsets[part + 1] - index);
        transfers.push_back({part, index - source.offsets[part], adjacent, to + done});
    }
}

/// The items just outside each partition of `shape`.
vector_storage halo_of(const vector_storage& source, const layout& shape, window around) {
    std::vector<transfer> transfers;
    layout places{shape.queues, {0}};
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const std::size_t first = places.size();
        places.offsets.push_back(first + (shape.part_size(part) > 0 ? around.width - 1 : 0));
        if (shape.part_size(part) == 0) continue;
        send_clamped(source.shape(), static_cast<std::ptrdiff_t>(shape.offsets[part]) - around.before,
                     around.before, first, transfers);
        send_clamped(source.shape(), static_cast<std::ptrdiff_t>(shape.offsets[part + 1]),
                     around.width - 1 - around.before, first + around.before, transfers);
    }
    const vector_storage halo(source.item_bytes(), places);
    all_to_all(source, transfers, halo);
    return halo;
}

operand as_stored(const type_ref& type, term source) {
    if (source.structure->kind == node_kind::vector && source.type()->id == type->id)
        return source.operands.front();
    const vector_storage items(type->size,
                               layout::share(first_queues({&source}), properties_of(source).second));
    const auto store = [=](const layout& call) {
        assign(vector_term(type, items), source, call.queues);
        return items;
    };
    return {.data = items, .type = type, .pending = supplied_by(store)};
}

} // namespace

stencil_weights::stencil_weights(const queue_list& queues, type_ref weight, const void* values,
                                 std::size_t count, std::size_t center)
    : type(std::move(weight)), around{static_cast<unsigned>(count), static_cast<unsigned>(center)},
      copies(type->size) {
    if (center >= count || count > std::numeric_limits<int>::max())
        throw error(formatted(
            "stencil: the center is {} and there are {} weights; it must be the index of one of them", center,
            count));
    if (queues.empty()) throw error("stencil: there are no queues; check that the context has a device");

    copies.allocate(layout::from_sizes(queues, std::vector<std::size_t>(queues.size(), count)));
    for (std::size_t part = 0; part < queues.size(); ++part)
        copies.write(part * count, count, values, completion::blocking, queues);
}

expr stencil_structure(const type_ref& type, const type_ref& weight, const function_ref& function) {
    const auto code_for = [](bool has_weights) {
        routine code{.file = "parts/stencil.cl",
                     .children = {"SOURCE(i)", "HALO", "FRAME", "FIXED_WIDTH", "FIXED_BEFORE", "IS_NUMBER"}};
        if (has_weights) code.children.emplace_back("WEIGHT(i)");
        return code;
    };
    static const immortal<routine> weighted_sum{code_for(true)};
    static const immortal<routine> window_function{code_for(false)};

    const expr number = make_leaf(node_kind::constant, type_of<std::uint32_t>());
    std::vector<expr> children{make_leaf(node_kind::vector, type),
                               make_leaf(node_kind::pointer, type),
                               make_leaf(node_kind::scalar, stencil_frame_type()),
                               number,
                               number,
                               number};
    if (weight)
        children.push_back(make_node(node_kind::cast, type, "", {make_leaf(node_kind::vector, weight)}));
    return make_node({.kind = node_kind::routine,
                      .type = type,
                      .function = function,
                      .code = weight ? &*weighted_sum : &*window_function,
                      .children = std::move(children)});
}

void add_stencil_operands(const collector& into, const type_ref& type, term source, window around,
                          const stencil_weights* weights) {
    operand items = as_stored(type, std::move(source));
    items.reads = reading::neighbours;
    const vector_storage stored = *items.vector();
    if (weights != nullptr && stored.shape().parts() > 0)
        require_same_contexts("stencil", weights->copies.shape().queues, stored.shape().queues);

    operand halo{.data = buffer(), .type = type, .reads = reading::own_partition, .is_pointer = true};
    operand frames{.data = frames_of(stored.shape(), around), .type = stencil_frame_type()};
    if (stored.shape().parts() > 1) {
        halo.pending = supplied_by([=](const layout& call) { return halo_of(stored, call, around); });
        frames.pending = supplied_by([=](const layout& call) { return frames_of(call, around); });
    }
    into.operands.insert(into.operands.end(), {items, halo, frames});

    // A narrow window deserves a kernel of its own. All the wider weighted sums share one.
    constexpr unsigned widest_fixed = 9;
    const window fixed = weights == nullptr || around.width <= widest_fixed ? around : window{};
    for (const std::uint32_t number : {fixed.width, fixed.before, type->is_arithmetic() ? 1U : 0U})
        into.operands.push_back({.data = constant_data{number}, .type = type_of<std::uint32_t>()});
    if (weights != nullptr)
        into.operands.push_back({.data = weights->copies,
                                 .type = weights->type,
                                 .reads = reading::own_partition,
                                 .stays_in_cache = true});
}

} // namespace vex::detail
