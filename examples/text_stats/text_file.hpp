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

/// NUL is valid UTF-8, but in practice it means UTF-16 or a binary file.
inline bool is_utf8_text(const std::string& bytes) {
    const bool decodes_whole = boost::locale::conv::utf_to_utf<char>(bytes).size() == bytes.size();
    return decodes_whole && bytes.find('\0') == std::string::npos;
}

/// The contents of a UTF-8 file, without its byte order mark.
inline std::string read_text(const std::string& path) {
    std::string text = read_bytes(path);
    if (!is_utf8_text(text))
        throw std::runtime_error(path +
                                 " is not UTF-8 text. If it has another encoding, convert it first, "
                                 "as with `iconv -f UTF-16 -t UTF-8` or `iconv -f WINDOWS-1252 -t UTF-8`");

    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    return text;
}
