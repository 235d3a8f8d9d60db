// A map over text. Each task takes a stride of bytes, and calls the map for the tokens that begin there. A
// token is what the manual calls a piece of text.
#pragma once

#include "mapreduce/tasks.hpp"

#include <array>
#include <string_view>

namespace vex::detail::mapreduce {

class separator_set {
public:
    explicit separator_set(std::string_view separators);

    bool contains(char c) const { return flags_[static_cast<std::uint8_t>(c)] != 0; }
    untyped_vector upload(const backend::command_queue& queue) const;

private:
    std::array<std::uint8_t, 256> flags_{};
};

/// The bytes from `at` on came from that place.
struct text_origin {
    std::uint64_t at;
    record_place place;
};
VEX_STRUCT(text_origin, at, place);

/// The first `size` bytes of the memory are whole tokens. The origins ascend from 0.
tasks text_tasks(std::size_t device, const untyped_vector& separators, const buffer& memory, std::size_t size,
                 const std::vector<text_origin>& origins, place_parameter place);

} // namespace vex::detail::mapreduce
