#include "files/npy_header.hpp"

#include "base/sizes.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <set>

namespace vex::detail {
namespace {

constexpr std::string_view npy_mark = "\x93NUMPY";
constexpr std::size_t most_npy_header_bytes = std::size_t{1} << 20;
constexpr std::size_t most_npy_axes = 64; // as in NumPy 2
constexpr char own_byte_order = std::endian::native == std::endian::little ? '<' : '>';

/// A file's own text, made fit for a message.
std::string shown_text(std::string_view text) {
    std::string shown(text.substr(0, 24));
    std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    return shown;
}

/// Reads the part of Python's literals that writers of the format use.
class npy_dictionary {
public:
    npy_dictionary(std::string_view text, place where) : rest_(text), where_(where) {}

    npy_header read() {
        npy_header header;
        std::set<std::string_view> keys;
        read_list("{", "}", [&] {
            const std::string_view key = read_string();
            require(":");
            if (key == "descr")
                read_type(header);
            else if (key == "fortran_order")
                header.is_fortran = read_truth();
            else if (key == "shape")
                header.shape = read_shape();
            else
                where_.fail("its header has the key '{}', which the format does not know", shown_text(key));
            keys.insert(key);
        });
        skip_blanks();
        if (!rest_.empty()) refuse("its end");
        for (const std::string_view key : {"descr", "fortran_order", "shape"})
            if (!keys.contains(key)) where_.fail("its header has no '{}'", key);
        return header;
    }

private:
    [[noreturn]] void refuse(std::string_view wanted) const {
        where_.fail("its header is damaged: expected {} at \"{}\"", wanted, shown_text(rest_));
    }

    void skip_blanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    bool accept(std::string_view word) {
        skip_blanks();
        if (!rest_.starts_with(word)) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    void require(std::string_view word) {
        if (!accept(word)) refuse(formatted("'{}'", word));
    }

    template <class ReadItem>
    void read_list(std::string_view open, std::string_view close, const ReadItem& read_item) {
        require(open);
        while (!accept(close)) {
            read_item();
            if (!accept(",")) return require(close);
        }
    }

    // Python 2 wrote `u'text'` and `3L`.
    std::string_view read_string() {
        accept("u");
        const char quote = accept("'") ? '\'' : accept("\"") ? '"' : '\0';
        const std::size_t end = rest_.find(quote);
        if (quote == '\0' || end == std::string_view::npos) refuse("a string");
        const std::string_view text = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        return text;
    }

    bool read_truth() {
        if (accept("True")) return true;
        if (!accept("False")) refuse("True or False");
        return false;
    }

    std::vector<std::size_t> read_shape() {
        std::vector<std::size_t> shape;
        read_list("(", ")", [&] {
            if (shape.size() == most_npy_axes) where_.fail("it has more than {} axes", most_npy_axes);
            const auto [end, failure] =
                std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
            if (failure != std::errc()) refuse("an extent from 0 to 2^64 - 1");
            rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
            accept("L");
        });
        return shape;
    }

    void read_type(npy_header& header) {
        constexpr auto known = std::to_array<std::string_view>(
            {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"});
        if (accept("[")) where_.fail("it holds records with fields; save each field as an array of its own");
        const std::string_view spelled = read_string();
        const bool has_order = spelled.find_first_of("<>|=") == 0;
        const std::string_view code = spelled.substr(has_order ? 1 : 0);
        if (code.starts_with('O'))
            where_.fail("it holds Python objects, which only Python can read; save an array of numbers");
        if (std::ranges::count(known, code) == 0)
            where_.fail(
                "its items are of type '{}'; they must be bools, integers, or reals or complex numbers with "
                "parts of at most 64 bits",
                shown_text(spelled));
        header.type = {code.front(), std::stoul(std::string(code.substr(1)))};
        header.is_swapped = spelled.find_first_of("<>") == 0 && spelled.front() != own_byte_order;
    }

    std::string_view rest_;
    place where_;
};

std::string npy_shape_text(const std::vector<std::size_t>& shape) {
    std::vector<std::string> extents(shape.size());
    std::ranges::transform(shape, extents.begin(),
                           [](std::size_t extent) { return formatted("{}", extent); });
    return formatted("({}{})", join(extents, ", "), shape.size() == 1 ? "," : "");
}

void require_npy_mark(std::string_view start, place where) {
    if (start.empty()) where.fail("it is empty");
    if (start.starts_with("PK"))
        where.fail("it is a zip archive, as .npz files are; unzip it, and load the .npy inside");
    if (start.starts_with("\x1f\x8b")) where.fail("it is compressed; unpack it with gunzip");
    if (!npy_mark.starts_with(start.substr(0, npy_mark.size())))
        where.fail("it does not begin as a .npy file does; write it with numpy.save, and copy it as binary");
}

// An axis of no items does not excuse the others, whose product is a stride.
void require_npy_items(const npy_header& header, std::size_t data_bytes, place where) {
    constexpr std::size_t most = std::numeric_limits<std::ptrdiff_t>::max();
    std::size_t bytes = header.type.bytes;
    for (const std::size_t extent : header.shape) {
        if (extent > most / bytes)
            where.fail("its header claims the shape {}, which no file can hold",
                       npy_shape_text(header.shape));
        bytes *= std::max<std::size_t>(extent, 1);
    }
    if (bytes > data_bytes && std::ranges::count(header.shape, 0) == 0)
        where.fail("it is cut short: {} items of {} take {} bytes, and it has {}",
                   npy_shape_text(header.shape), header.type.name(), bytes, data_bytes);
}

} // namespace

std::string npy_type::name() const {
    if (kind == 'b') return "bool";
    const char* stem = kind == 'i' ? "int" : kind == 'u' ? "uint" : kind == 'c' ? "complex" : "float";
    return formatted("{}{}{}", kind == 'B' ? "b" : "", stem, 8 * bytes);
}

npy_header read_npy_header(const file_handle& file, place where) {
    struct stat status{};
    if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) where.fail("it is not a plain file");
    const auto file_bytes = static_cast<std::size_t>(status.st_size);
    const auto read = [&](std::size_t offset, std::size_t count) {
        if (offset + count > file_bytes)
            where.fail("it is cut short: it ends in its header, after {} bytes", file_bytes);
        std::string bytes(count, '\0');
        if (!file.read_at(offset, count, bytes.data())) where.fail("cannot read it: {}", last_system_error());
        return bytes;
    };
    const auto read_number = [&](std::size_t offset, std::size_t count) {
        std::size_t number = 0;
        for (std::size_t shift = 0; const char byte : read(offset, count))
            number |= std::size_t{static_cast<unsigned char>(byte)} << 8 * shift++;
        return number;
    };

    require_npy_mark(read(0, std::min(file_bytes, npy_mark.size())), where);
    const std::size_t major = read_number(6, 1);
    const std::size_t minor = read_number(7, 1);
    if (major < 1 || major > 3 || minor != 0)
        where.fail("it has version {}.{} of the format, and only 1.0, 2.0 and 3.0 are known", major, minor);

    const std::size_t text_offset = major == 1 ? 10 : 12;
    const std::size_t text_bytes = read_number(8, text_offset - 8);
    if (text_bytes > most_npy_header_bytes)
        where.fail("its header claims {} bytes, and the limit is {}", text_bytes, most_npy_header_bytes);
    const std::string text = read(text_offset, text_bytes);
    if (text.ends_with('\r'))
        where.fail("its line ends have been changed; copy it as binary, and not as text");

    npy_header header = npy_dictionary(text, where).read();
    header.data_offset = text_offset + text_bytes;
    require_npy_items(header, file_bytes - header.data_offset, where);
    return header;
}

std::string npy_header_text(npy_type type, const std::vector<std::size_t>& shape) {
    constexpr std::size_t text_offset = 10;
    constexpr std::size_t alignment = 64;
    std::string text =
        formatted("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}",
                  type.bytes == 1 ? '|' : own_byte_order, type.kind, type.bytes, npy_shape_text(shape));
    text.resize(round_up(text_offset + text.size() + 1, alignment) - text_offset, ' ');
    text.back() = '\n';
    return std::string(npy_mark) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

} // namespace vex::detail
