#include <vexil/detail/digest.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>

namespace vex::detail {

std::string digest::hex() const {
    std::array<char, 33> text{};
    std::snprintf(text.data(), text.size(), "%016" PRIx64 "%016" PRIx64, high, low);
    return text.data();
}

digest digest_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

hasher::hasher() {
    bytes_.reserve(512);
}

hasher& hasher::add(std::uint64_t number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    return *this;
}

hasher& hasher::add(std::string_view text) {
    add(text.size());
    bytes_ += text;
    return *this;
}

hasher& hasher::add(const digest& id) {
    return add(id.low).add(id.high);
}

} // namespace vex::detail
