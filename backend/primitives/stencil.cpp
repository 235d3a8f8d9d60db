#include "primitives/stencil.hpp"

#include "core/concat.hpp"
#include "runtime/buffer.hpp"

#include <vexil/detail/primitives.hpp>
#include <vexil/detail/view_primitives.hpp>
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

type_ref stencil_frame_type() {
    std::vector<field_info> fields;
    for (const char* name : {"size", "width", "before", "has_halo"})
        fields.push_back({name, type_of<std::int64_t>(), fields.size() * sizeof(std::int64_t), {}});
    return make_record_type("vex_stencil_frame", sizeof(stencil_frame), alignof(stencil_frame),
                            std::move(fields));
}

/// The owner of a halo operand. `fill_halo` completes it.
struct stencil_edges {
    window around;
    mutable std::vector<stencil_frame> frames;
    mutable vector_storage halo;
};

const stencil_edges& edges_of(const operand& halo) {
    return *static_cast<const stencil_edges*>(halo.owner.get());
}

/// Appends `count` items from `first` on. Those beyond an end of the vector repeat that end.
void read_clamped(const vector_storage& source, std::ptrdiff_t first, std::ptrdiff_t count,
                  std::vector<std::byte>& to) {
    if (count == 0) return;
    const auto clamped_index = [&](std::ptrdiff_t index) {
        return static_cast<std::size_t>(
            std::clamp(index, {}, static_cast<std::ptrdiff_t>(source.size() - 1)));
    };
    const std::size_t begin = clamped_index(first);
    const std::size_t present = clamped_index(first + count - 1) + 1 - begin;
    const std::size_t bytes = source.item_bytes();
    std::vector<std::byte> items(present * bytes);
    source.read(begin, present, items.data(), completion::blocking, source.shape().queues);
    for (std::ptrdiff_t index = first; index < first + count; ++index) {
        const std::byte* item = &items[(clamped_index(index) - begin) * bytes];
        to.insert(to.end(), item, item + bytes);
    }
}

operand as_stored(const type_ref& type, term source) {
    const expr_node& root = *source.structure;
    if (root.kind == node_kind::vector && root.type->id == type->id) return source.operands.front();
    const auto items = std::make_shared<vector_storage>(type->size);
    term target = vector_term(type, *items);
    target.operands.front().resizable = items.get();
    assign(std::move(target), std::move(source));
    return {.vector = items.get(), .owner = items};
}

} // namespace

stencil_weights::stencil_weights(const queue_list& queues, std::size_t item_bytes, const void* values,
                                 std::size_t count, std::size_t center)
    : around{static_cast<unsigned>(count), static_cast<unsigned>(center)}, copies(item_bytes) {
    if (center >= count || count > std::numeric_limits<int>::max())
        throw error(concat("stencil: the center is ", center, " and there are ", count,
                           " weights; it must be the index of one of them"));
    if (queues.empty()) throw error("stencil: there are no queues; check that the context has a device");

    copies.allocate(layout::from_sizes(queues, std::vector<std::size_t>(queues.size(), count)));
    for (std::size_t part = 0; part < queues.size(); ++part)
        copies.write(part * count, count, values, completion::blocking, queues);
}

expr stencil_structure(const type_ref& type, const function_ref& function, window around) {
    std::vector<expr> operands{make_leaf(node_kind::vector, type, slot_role::stencil_source, around),
                               make_leaf(node_kind::pointer, type, slot_role::halo),
                               make_leaf(node_kind::scalar, stencil_frame_type())};
    if (!function) operands.push_back(make_leaf(node_kind::pointer, type, slot_role::table));
    return make_loop(node_kind::stencil, type, function, std::move(operands));
}

void add_stencil_operands(const type_ref& type, term source, window around, const vector_storage* weights,
                          std::vector<operand>& into) {
    static const immortal<vector_storage> no_halo{vector_storage(1)};
    operand items = as_stored(type, std::move(source));
    const layout& shape = items.vector->shape();
    if (weights != nullptr && shape.parts() > 0)
        require_same_contexts("stencil", weights->shape().queues, shape.queues);

    const bool is_spread = shape.parts() > 1;
    const stencil_frame whole{static_cast<std::int64_t>(shape.size()), around.width, around.before,
                              is_spread ? 1 : 0};
    const auto edges = std::make_shared<stencil_edges>(
        stencil_edges{around, std::vector(is_spread ? shape.parts() : 1, whole), vector_storage(type->size)});

    into.push_back(std::move(items));
    into.push_back({.vector = is_spread ? &edges->halo : &*no_halo, .owner = edges});
    into.push_back({.value = edges->frames.data(), .stride = is_spread ? sizeof(stencil_frame) : 0});
    if (weights != nullptr) into.push_back({.vector = weights});
}

window window_to_compile(const operand& halo) {
    constexpr unsigned widest = 9;
    const window around = edges_of(halo).around;
    return around.width <= widest ? around : window{};
}

void fill_halo(const operand* halo) {
    const vector_storage& source = *halo[-1].vector;
    const layout& shape = source.shape();
    if (shape.parts() < 2) return;

    const stencil_edges& edges = edges_of(*halo);
    std::vector<std::byte> items;
    std::vector<std::size_t> sizes(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        stencil_frame& frame = edges.frames[part];
        frame.size = static_cast<std::int64_t>(shape.part_size(part));
        if (frame.size == 0) continue;
        const auto begin = static_cast<std::ptrdiff_t>(shape.offsets[part]);
        read_clamped(source, begin - frame.before, frame.before, items);
        read_clamped(source, begin + frame.size, frame.width - 1 - frame.before, items);
        sizes[part] = edges.around.width - 1;
    }
    edges.halo.allocate(layout::from_sizes(shape.queues, sizes), items.data());
}

} // namespace vex::detail
