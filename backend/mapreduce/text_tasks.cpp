#include "mapreduce/text_tasks.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "generate/function_file.hpp"
#include "launch/schedule.hpp"
#include "mapreduce/emitter.hpp"
#include "runtime/exchange/exchange.hpp"
#include "terms/formula.hpp"

#include <algorithm>
#include <functional>

namespace vex {
namespace detail::mapreduce {
namespace {

// Short strides keep a warp's loads within a few cache lines.
constexpr std::uint64_t cpu_stride = 512;
constexpr std::uint64_t gpu_stride = 32;

/// It looks at a window of up to 64 bytes at once, so that finding a token takes no branch on its length.
struct token_cursor {
    const std::uint8_t* text;
    const std::uint8_t* is_separator;
    std::uint64_t size;
    std::uint64_t at;     ///< where the window begins
    std::uint64_t next;   ///< and ends
    std::uint64_t end;    ///< of the stride
    std::uint64_t starts; ///< a bit for each byte of the window that begins a token yet to be visited
    std::uint64_t gaps;   ///< and for each separator
    bytes token;
    const text_origin* origins;
    std::uint64_t origin_count;
};
VEXIL_DETAIL_VIEW(token_cursor, text, is_separator, size, at, next, end, starts, gaps, token, origins,
                  origin_count);

constexpr function_file<token_cursor, text_origin, record_place> token_functions{"strings/tokens.cl"};

/// Bytes that a call puts and does not emit are dropped.
function_ref for_each_token(place_parameter place, const function_ref& map) {
    const auto& given = map->parameters;
    const bool takes_place = place == place_parameter::present;
    return around(
        map, given.size() - (takes_place ? 3 : 2),
        {.name = "map_tokens",
         .result = type_of<void>(),
         .parameters = {{given[0].type, "out"}, {type_of<token_cursor>(), "in"}},
         .body = formatted("while (next_token(&in)) {{\nrun(out, in.token{} PASSED);\nout->key.size = "
                           "out->key.word = out->value.size = out->value.word = 0;\n}}",
                           takes_place ? ", place_of_token(in)" : ""),
         .dependencies = {{"next_token", token_functions("next_token")},
                          {"place_of_token", token_functions("place_of_token")}}});
}

/// The usual shares, each moved on to the end of a token.
layout shares_of_tokens(const queue_list& queues, std::string_view content, std::string_view separators) {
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
    const untyped_vector places(type_of<text_origin>(), separators.queue(), origins.size());
    places.write(origins.data());
    const term content = address_term(buffer_term(type_of<std::uint8_t>(), memory));
    const term cursor = apply_function(token_functions("open_stride"),
                                       {content, separators.address(), scalar_of(size), places.address(),
                                        scalar_of(origins.size()), scalar_of(stride), indices(strides)});
    return {device, strides, {cursor}, std::bind_front(for_each_token, place)};
}

} // namespace detail::mapreduce

text::text(const std::vector<backend::command_queue>& queues, std::string_view content,
           std::string_view separators)
    : separators_(separators) {
    const auto parts = std::make_shared<detail::vector_storage>(1);
    parts->allocate(detail::mapreduce::shares_of_tokens(queues, content, separators), content.data());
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
