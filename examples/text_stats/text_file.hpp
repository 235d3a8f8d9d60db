// Reads the text to be counted.
#pragma once

#include <boost/locale/encoding_utf.hpp>

#include <array>
#include <cerrno>
#include <cstddef>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

inline constexpr std::size_t max_text_bytes = std::size_t{1} << 30;

inline std::string read_bytes(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (file && bytes.size() <= max_text_bytes) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    if (bytes.size() > max_text_bytes) throw std::runtime_error(path + " is over the limit of 1 GiB");
    if (!file.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
    return bytes;
}

/// Decoding drops whatever is invalid.
inline bool is_utf8(const std::string& bytes) {
    return boost::locale::conv::utf_to_utf<char>(bytes).size() == bytes.size();
}

/// The contents of a UTF-8 file, without its byte order mark.
inline std::string read_text(const std::string& path) {
    std::string text = read_bytes(path);
    const auto not_text = [&](const std::string& reason, const std::string& likely_encoding) {
        return std::runtime_error(path + " is not UTF-8 text: it holds " + reason + ". If it is in " +
                                  likely_encoding + ", convert it with `iconv -f " + likely_encoding +
                                  " -t UTF-8`");
    };
    if (text.find('\0') != std::string::npos) throw not_text("a NUL byte", "UTF-16");
    if (!is_utf8(text)) throw not_text("an invalid byte sequence", "WINDOWS-1252");

    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    return text;
}
