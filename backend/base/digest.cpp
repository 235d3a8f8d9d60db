#include <vexil/compiled/base/digest.hpp>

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

hasher& hasher::add(std::string_view text) {
    return add(digest_of(text));
}

digest hasher::finish() const {
    return digest_of({reinterpret_cast<const char*>(words_.data()), count_ * sizeof(std::uint64_t)});
}

void hasher::condense() {
    const digest so_far = finish();
    count_ = 0;
    add(so_far);
}

} // namespace vex::detail
