// Content hashes. Two descriptions with one digest generate the same text, so digests key the caches.
#pragma once

#include <array>
#include <cstddef>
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

/// Hashes a sequence of values. Each text is hashed by itself, so ("ab", "c") differs from ("a", "bc").
class hasher {
public:
    hasher& add(std::uint64_t number) {
        if (count_ == words_.size()) condense();
        words_[count_++] = number;
        return *this;
    }
    hasher& add(const digest& id) { return add(id.low).add(id.high); }
    hasher& add(std::string_view text);
    digest finish() const;

private:
    /// Replaces the words by their digest.
    void condense();

    std::array<std::uint64_t, 128> words_;
    std::size_t count_ = 0;
};

} // namespace vex::detail
