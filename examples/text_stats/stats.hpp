// What text_stats counts.
//
// A line ends at LF, CRLF or a lone CR; the last line needs no ending. Its length is its number of Unicode
// code points, without the ending. Words are split at ASCII white space.
#pragma once

#include <vexil/context.hpp>

#include <cstddef>
#include <string_view>

struct stats {
    std::size_t lines = 0;
    std::size_t words = 0;
    std::size_t longest_length = 0;
    std::size_t longest_line = 0; ///< the first of that length, counted from 1

    bool operator==(const stats&) const = default;
};

/// The context has one device, which needs 13 bytes of memory per byte of text.
stats count_on_device(const vex::Context& ctx, std::string_view text);

/// The same by a plain loop, as a check.
stats count_serially(std::string_view text);
