#include "output.hpp"

#include "base/file_handle.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <ostream>
#include <system_error>

namespace command {
namespace {

bool is_silent = false;
std::ostream* file = nullptr;

template <class... Arguments>
void append_digits(std::string& text, Arguments... arguments) {
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr;
    text.append(digits.data(), end - digits.data());
}

} // namespace

void silence_output() {
    is_silent = true;
}

void print_to(const std::string& path, const std::function<void()>& task) {
    if (path.empty() || is_silent) return task();
    vex::detail::replace_file(path, vex::detail::file_use::result, [&](std::ostream& out) {
        file = &out;
        task();
        file = nullptr;
    });
}

void print_error(const char* message) {
    std::fprintf(stderr, "vexil: %s\n", message);
}

void print(std::string_view text) {
    if (is_silent) return;
    if (file != nullptr) return void(*file << text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

void append_value(std::string& text, std::string_view word) {
    text += word;
}

void append_value(std::string& text, std::uint64_t integer) {
    append_digits(text, integer);
}

void append_value(std::string& text, double real) {
    const double magnitude = std::abs(real);
    if (std::isinf(real))
        text += real < 0 ? "-Infinity" : "Infinity";
    else if (magnitude >= 1 && magnitude < 1e16)
        append_digits(text, real, std::chars_format::fixed); // 100000, not 1e+05
    else
        append_digits(text, real);
}

} // namespace command
