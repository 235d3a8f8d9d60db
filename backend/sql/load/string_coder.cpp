#include "sql/load/string_coder.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <numeric>

namespace vex::detail::sql {
namespace {

constexpr row_index most_entries = 1 << 16;
constexpr std::size_t most_waiting_bytes = std::size_t{4} << 20;

} // namespace

row_index& string_coder::bucket_of(std::string_view string) {
    for (std::size_t place = XXH3_64bits(string.data(), string.size());; ++place) {
        row_index& code = hash_map_[place & (hash_map_.size() - 1)];
        if (code == no_code || waiting_[code] == string) return code;
    }
}

void string_coder::grow_hash_map() {
    hash_map_.assign(4 * hash_map_.size(), no_code);
    for (row_index code = 0; code < count_; ++code)
        bucket_of(waiting_[code]) = code;
}

void string_coder::send_waiting() {
    hash_map_ = {};
    sent_.push_back(waiting_.upload(queue_));
    sent_bytes_ += waiting_bytes();
    waiting_.resize(0, 0);
}

row_index string_coder::code_of(std::string_view string) {
    if (!hash_map_.empty()) {
        if (count_ > std::ssize(hash_map_) / 4) grow_hash_map();
        row_index& code = bucket_of(string);
        if (code != no_code) return code;
        code = count_;
    }
    waiting_.push_back(string);
    if (count_ == most_entries || waiting_bytes() > most_waiting_bytes) send_waiting();
    return count_++;
}

string_coder::coding string_coder::finish() {
    if (hash_map_.empty()) {
        send_waiting();
        return {std::make_shared<string_pool>(joined(std::exchange(sent_, {}))), {}};
    }

    std::vector<row_index> order(count_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](row_index code) { return waiting_[code]; });
    std::vector<std::string> entries;
    std::vector<row_index> new_codes(count_);
    for (const row_index code : order) {
        new_codes[code] = static_cast<row_index>(entries.size());
        entries.emplace_back(waiting_[code]);
    }
    return {std::make_shared<string_pool>(queue_, std::move(entries)), std::move(new_codes)};
}

} // namespace vex::detail::sql
