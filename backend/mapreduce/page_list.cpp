#include "mapreduce/page_list.hpp"

#include <algorithm>
#include <limits>

namespace vex::detail::mapreduce {

std::shared_ptr<spill_file> make_spill_file(const job_setting& setting) {
    if (!setting.files) return std::make_shared<spill_file>("", std::numeric_limits<std::size_t>::max());
    return std::make_shared<spill_file>(setting.files->spill_folder, setting.batch_bytes / 4);
}

void page_list::write(const table& records, const job_setting& setting) {
    const host_table all(records);
    host_table next = empty_table();
    for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
        // A page's first key stays in memory, so long keys make longer pages.
        constexpr std::size_t keys_in_page = 128;
        const std::size_t page_bytes = std::max(
            setting.page_bytes, std::min(keys_in_page * all.keys[begin].size(), setting.batch_bytes / 4));
        for (std::size_t filled = 0; end < all.size() && filled < page_bytes; ++end)
            filled += all.keys.bytes_at(end) + all.values.bytes_at(end);
        next.keys.resize(0, 0);
        next.values.resize(0, 0);
        next.append(all, begin, end);
        write_page(next);
    }
}

void page_list::write_page(const host_table& records) {
    std::string content;
    for (const host_column* part : {&records.keys, &records.values}) {
        content.append(part->items.data(), part->items.size());
        content.append(reinterpret_cast<const char*>(part->heap.data()), 8 * part->heap.size());
    }
    pages_.push_back({file_->append(content), content.size(), records.size(),
                      static_cast<std::uint32_t>(records.keys.heap.size()),
                      static_cast<std::uint32_t>(records.values.heap.size())});
    first_keys_.append(records.keys, 0, 1);
}

void page_list::take(page_list& other) {
    pages_.insert(pages_.end(), other.pages_.begin(), other.pages_.end());
    first_keys_.append(other.first_keys_, 0, other.pages());
    other.pages_.clear();
    other.first_keys_.resize(0, 0);
}

void page_list::read(std::size_t begin, std::size_t end, host_table& into) const {
    host_table next = empty_table();
    for (std::size_t number = begin; number < end; ++number) {
        const page& stored = pages_[number];
        next.keys.resize(stored.records, stored.key_words);
        next.values.resize(stored.records, stored.value_words);
        std::uint64_t offset = stored.offset;
        for (host_column* part : {&next.keys, &next.values}) {
            file_->read(offset, part->items.size(), part->items.data());
            file_->read(offset + part->items.size(), 8 * part->heap.size(), part->heap.data());
            offset += part->items.size() + 8 * part->heap.size();
        }
        into.append(next, 0, next.size());
    }
}

} // namespace vex::detail::mapreduce
