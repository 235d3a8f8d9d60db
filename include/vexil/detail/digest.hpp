// Content hashes. Two descriptions with one digest generate the same text, so digests key the caches.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace vex::detail {

struct digest {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const digest&) const = default;
    std::string hex() const;
};

digest digest_of(std::string_view bytes);

/// Hashes a sequence of values. Texts are length-prefixed, so ("ab", "c") differs from ("a", "bc").
class hasher {
public:
    hasher();
    hasher& add(std::uint64_t number);
    hasher& add(std::string_view text);
    hasher& add(const digest& id);
    digest finish() const { return digest_of(bytes_); }

private:
    std::string bytes_;
};

} // namespace vex::detail
