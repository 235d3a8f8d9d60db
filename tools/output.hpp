// Standard output. A write that fails throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace command {

void print(std::string_view text);

/// Runs `task`, in which `print` writes to the file, if one is named. It is replaced whole or not at all.
void print_to(const std::string& path, const std::function<void()>& task);

/// Makes `print` do nothing, as on every rank but the first.
void silence_output();

void print_error(const char* message);

void append_value(std::string& text, std::string_view word);
void append_value(std::string& text, std::uint64_t integer);

/// The fewest digits that read back as the same number, or "Infinity".
void append_value(std::string& text, double real);

/// Prints `count` lines, many at a time. `append_line(text, i)` adds one, without its end.
template <class AppendLine>
void print_lines(std::size_t count, const AppendLine& append_line) {
    constexpr std::size_t block_bytes = 1 << 16;
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        append_line(text, i);
        text += '\n';
        if (text.size() < block_bytes) continue;
        print(text);
        text.clear();
    }
    print(text);
}

} // namespace command
