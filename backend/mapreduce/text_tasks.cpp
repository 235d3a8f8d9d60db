#include "mapreduce/text_tasks.hpp"

#include "core/arithmetic.hpp"
#include "core/concat.hpp"
#include "engines/schedule.hpp"
#include "mapreduce/emitter.hpp"
#include "runtime/exchange.hpp"
#include "runtime/formula.hpp"

#include <algorithm>
#include <functional>

namespace vex {
namespace detail::mapreduce {
namespace {

// Short strides keep a warp's loads within a few cache lines.
constexpr std::uint64_t cpu_stride = 512;
constexpr std::uint64_t gpu_stride = 32;

/// It looks at a window of up to 64 bytes at once, so that finding a piece takes no branch on its length.
struct piece_cursor {
    const std::uint8_t* text;
    const std::uint8_t* is_separator;
    std::uint64_t size;
    std::uint64_t at;     ///< where the window begins
    std::uint64_t next;   ///< and ends
    std::uint64_t end;    ///< of the stride
    std::uint64_t starts; ///< a bit for each byte of the window that begins a piece yet to be visited
    std::uint64_t gaps;   ///< and for each separator
    bytes piece;
    const text_origin* origins;
    std::uint64_t origin_count;
};
VEXIL_DETAIL_VIEW(piece_cursor, text, is_separator, size, at, next, end, starts, gaps, piece, origins,
                  origin_count);

VEX_FUNCTION(piece_cursor, open_stride,
             (const std::uint8_t*, text)(const std::uint8_t*, is_separator)(std::uint64_t, size)(
                 const text_origin*, origins)(std::uint64_t, origin_count)(std::uint64_t,
                                                                           stride)(std::uint64_t, task),
             {
                 const ulong at = task * stride;
                 piece_cursor cursor = {
                     text, is_separator, size,    at,          at, min(at + stride, size), 0,
                     0,    {text, 0},    origins, origin_count};
                 return cursor;
             });

VEX_FUNCTION(void, next_window, (regstr_ptr<piece_cursor>, in), {
    in->at = in->next;
    const uint count = min(in->end - in->at, (ulong)64);
    in->next += count;
    ulong gaps = 0;
    for (uint k = count; k-- > 0;)
        gaps = 2 * gaps + in->is_separator[in->text[in->at + k]];
    const ulong follows_gap = 2 * gaps + (in->at == 0 || in->is_separator[in->text[in->at - 1]]);
    in->starts = follows_gap & ~gaps & ~0ul >> (64 - count);
    in->gaps = gaps;
});

VEX_FUNCTION(std::uint32_t, lowest_bit, (std::uint64_t, bits), return 63 - clz(bits & (0 - bits)););

VEX_FUNCTION_D(bool, next_piece, (regstr_ptr<piece_cursor>, in), (next_window)(lowest_bit), {
    while (in->starts == 0) {
        if (in->next == in->end) return false;
        next_window(in);
    }
    const uint first = lowest_bit(in->starts);
    in->starts &= in->starts - 1;
    ulong end = in->next;
    if (in->gaps >> first != 0)
        end = in->at + first + lowest_bit(in->gaps >> first);
    else
        while (end < in->size && !in->is_separator[in->text[end]])
            ++end;
    in->piece.data = in->text + in->at + first;
    in->piece.size = end - in->at - first;
    return true;
});

VEX_FUNCTION(record_place, place_of_piece, (piece_cursor, in), {
    const ulong at = in.piece.data - in.text;
    ulong low = 0;
    for (ulong high = in.origin_count; high - low > 1;) {
        const ulong middle = (low + high) / 2;
        if (in.origins[middle].at <= at)
            low = middle;
        else
            high = middle;
    }
    record_place place = in.origins[low].place;
    place.position += at - in.origins[low].at;
    return place;
});

/// Bytes that a call puts and does not emit are dropped.
function_ref for_each_piece(place_parameter place, const function_ref& map) {
    const auto& given = map->parameters;
    const bool takes_place = place == place_parameter::present;
    return around(
        map, given.size() - (takes_place ? 3 : 2),
        {.name = "map_pieces",
         .result = type_of<void>(),
         .parameters = {{given[0].type, "out"}, {type_of<piece_cursor>(), "in"}},
         .body = concat("while (next_piece(&in)) {\nrun(out, in.piece",
                        takes_place ? ", place_of_piece(in)" : "", " PASSED);\n",
                        "out->key.size = out->key.word = out->value.size = out->value.word = 0;\n}"),
         .dependencies = {{"next_piece", next_piece.description()},
                          {"place_of_piece", place_of_piece.description()}}});
}

/// The usual shares, each moved on to the end of a piece.
layout shares_of_pieces(const queue_list& queues, std::string_view content, std::string_view separators) {
    layout shape = layout::share(queues, content.size());
    for (std::size_t& cut : shape.offsets)
        if (cut > 0) cut = std::min(content.find_first_of(separators, cut), content.size());
    return shape;
}

} // namespace

separator_set::separator_set(std::string_view separators) {
    for (const char c : separators)
        flags_[static_cast<std::uint8_t>(c)] = 1;
}

untyped_vector separator_set::upload(const backend::command_queue& queue) const {
    const untyped_vector flags(type_of<std::uint8_t>(), queue, flags_.size());
    flags.write(flags_.data());
    return flags;
}

tasks text_tasks(std::size_t device, const untyped_vector& separators, const buffer& memory, std::size_t size,
                 const std::vector<text_origin>& origins, place_parameter place) {
    const std::uint64_t stride =
        schedule_of(separators.queue()) == schedule::chunks ? cpu_stride : gpu_stride;
    const std::size_t strides = divide_up(size, stride);
    const untyped_vector table(type_of<text_origin>(), separators.queue(), origins.size());
    table.write(origins.data());
    const term content{make_leaf(node_kind::pointer, type_of<std::uint8_t>()), {{.memory = &memory}}};
    const term cursor =
        apply_function(open_stride.description(), {content, separators.address(), held(size), table.address(),
                                                   held(origins.size()), held(stride), indices(strides)});
    return {device, strides, {cursor}, std::bind_front(for_each_piece, place)};
}

} // namespace detail::mapreduce

text::text(const std::vector<backend::command_queue>& queues, std::string_view content,
           std::string_view separators)
    : separators_(separators) {
    const auto parts = std::make_shared<detail::vector_storage>(1);
    parts->allocate(detail::mapreduce::shares_of_pieces(queues, content, separators), content.data());
    storage_ = parts;
}

text::text(const vector<char>& content, std::string_view separators) : separators_(separators) {
    if (content.nparts() == 1) {
        const auto shared = std::make_shared<detail::vector_storage>(1);
        shared->alias(content.storage());
        storage_ = shared;
        return;
    }
    const std::vector<std::byte> host = detail::all_gather(content.storage());
    *this = {content.nparts() == 0 ? current_context().queue() : content.queue_list(),
             {reinterpret_cast<const char*>(host.data()), host.size()},
             separators};
}

} // namespace vex
