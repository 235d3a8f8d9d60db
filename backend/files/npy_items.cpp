// Each number passes through a long double, which holds any of them. So a type needs one way in and one way
// out, and not a conversion to each of the others.
#include "files/npy_items.hpp"

#include "base/threads.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace vex::detail {
namespace {

using any_number = long double;
static_assert(std::numeric_limits<any_number>::digits >= 64);

/// For a number, or for one part of a complex number.
struct npy_codec {
    any_number (*read)(const std::byte* from);
    bool (*write)(any_number value, std::byte* to); ///< returns whether it was exact
};

template <class T>
any_number read_npy_number(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
bool write_npy_number(any_number value, std::byte* to) {
    using limits = std::numeric_limits<T>;
    const bool fits = value >= limits::lowest() && value <= limits::max();
    if (!fits && (limits::is_integer || std::isfinite(value))) return false;
    const auto stored = static_cast<T>(value);
    std::memcpy(to, &stored, sizeof stored);
    return !fits || stored == value;
}

template <class... Types>
npy_codec codec_among(std::size_t bytes) {
    npy_codec found{};
    ((found = sizeof(Types) == bytes ? npy_codec{read_npy_number<Types>, write_npy_number<Types>} : found),
     ...);
    return found;
}

std::size_t part_bytes(npy_type type) {
    return type.kind == 'c' ? type.bytes / 2 : type.bytes;
}

npy_codec codec_of(npy_type type) {
    switch (type.kind) {
    case 'b':
        return {[](const std::byte* from) -> any_number { return *from == std::byte{0} ? 0 : 1; }, nullptr};
    case 'i': return codec_among<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(type.bytes);
    case 'u': return codec_among<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(type.bytes);
    case 'B': return codec_among<bfloat16>(type.bytes);
    default: return codec_among<float16, float, double>(part_bytes(type));
    }
}

[[noreturn]] void refuse_npy_item(std::size_t index, any_number real, any_number imaginary, npy_type from,
                                  npy_type to, place where) {
    const std::string value =
        from.kind == 'c'   ? formatted("{}{:+}j", static_cast<double>(real), static_cast<double>(imaginary))
        : from.kind == 'f' ? formatted("{}", static_cast<double>(real))
                           : formatted("{:.0f}", real);
    where.fail(
        "item {0} is {1}, which {2} cannot hold exactly; load the file as {3}, and assign that to an array "
        "of {2} to round it",
        index, value, to.name(), from.name());
}

} // namespace

npy_type npy_type_of(const type_info& item) {
    if (item.is_complex()) return {'c', item.size};
    if (item.kind == type_kind::narrow_real)
        return {item.id == type_of<float16>()->id ? 'f' : 'B', item.size};
    return {item.kind == type_kind::real             ? 'f'
            : item.kind == type_kind::signed_integer ? 'i'
                                                     : 'u',
            item.size};
}

void swap_byte_order(npy_type type, std::span<std::byte> items) {
    const std::size_t width = part_bytes(type);
    for (std::size_t first = 0; first < items.size(); first += width)
        std::ranges::reverse(items.subspan(first, width));
}

void convert_exactly(npy_type from, std::span<const std::byte> items, npy_type to, std::byte* converted,
                     std::size_t first, place where) {
    const auto read = codec_of(from).read;
    const auto write = codec_of(to).write;
    in_parallel(items.size() / from.bytes, std::size_t{1} << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::byte* const source = &items[i * from.bytes];
            std::byte* const target = converted + i * to.bytes;
            const any_number real = read(source);
            const any_number imaginary = from.kind == 'c' ? read(source + from.bytes / 2) : 0;
            if (!write(real, target) ||
                !(to.kind == 'c' ? write(imaginary, target + to.bytes / 2) : imaginary == 0))
                refuse_npy_item(first + i, real, imaginary, from, to, where);
        }
    });
}

} // namespace vex::detail
