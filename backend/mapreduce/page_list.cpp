#include "mapreduce/page_list.hpp"

#include "base/message.hpp"
#include "base/threads.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace vex::detail::mapreduce {
namespace {

/// Reads pages straight into their places in a column.
class column_loader {
public:
    column_loader(host_column& whole, const type_ref& type, std::size_t size, std::size_t words)
        : whole_(whole), item_bytes_(stored_type(type)->size) {
        require_string_room(0, words);
        whole.resize(size, words);
    }

    /// Returns the offset of what follows in the file.
    std::uint64_t load(const spill_file& file, std::uint64_t offset, std::size_t size, std::size_t words) {
        char* const items = whole_.items.data() + size_ * item_bytes_;
        file.read(offset, size * item_bytes_, items);
        offset += size * item_bytes_;
        file.read(offset, 8 * words, whole_.heap.data() + words_);
        if (words > 0)
            for (string_cell& cell : std::span(reinterpret_cast<string_cell*>(items), size))
                if (cell.size > longest_in_cell) cell.rest += words_;
        size_ += size;
        words_ += words;
        return offset + 8 * words;
    }

private:
    host_column& whole_;
    std::size_t item_bytes_;
    std::size_t size_ = 0; ///< so far
    std::uint32_t words_ = 0;
};

} // namespace

std::shared_ptr<spill_file> make_spill_file(const job_setting& setting) {
    if (!setting.files) return std::make_shared<spill_file>("", std::numeric_limits<std::size_t>::max());
    return std::make_shared<spill_file>(setting.files->spill_folder, setting.batch_bytes / 4);
}

std::string page_list::first_key(std::size_t number) const {
    const page& stored = pages_[number];
    const auto bytes_at = [&](std::size_t offset, std::size_t size) {
        std::string bytes(size, '\0');
        file_->read(stored.offset + offset, size, bytes.data());
        return bytes;
    };
    if (!is_string(key_)) return bytes_at(0, key_->size);

    string_cell cell{};
    file_->read(stored.offset, sizeof cell, &cell);
    return bytes_at(cell.size > longest_in_cell ? stored.records * sizeof cell : 0, cell.size);
}

void page_list::write(const batch& records, const job_setting& setting) {
    const host_batch all(records);
    host_batch next(key_, value_);
    for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
        // Each page costs about 60 bytes of memory, and a merge holds two copies of its first key, all beyond
        // the budget. So long keys make longer pages, up to a quarter of a batch. Keys of many kilobytes
        // can still add up to more than the budget.
        constexpr std::size_t keys_in_page = 128;
        const std::size_t page_bytes = std::max(
            setting.page_bytes, std::min(keys_in_page * all.keys[begin].size(), setting.batch_bytes / 4));
        for (std::size_t filled = 0; end < all.size() && filled < page_bytes; ++end)
            filled += all.keys.bytes_at(end) + all.values.bytes_at(end);
        next.keys.resize(0, 0);
        next.values.resize(0, 0);
        next.append(all, begin, end);
        pages_.push_back(stored_page(next));
    }
}

page_list::page page_list::stored_page(const host_batch& records) const {
    const std::size_t bytes = records.keys.items.size() + records.values.items.size() +
                              8 * (records.keys.heap.size() + records.values.heap.size());
    std::string content;
    content.reserve(bytes);
    for (const host_column* part : {&records.keys, &records.values}) {
        content.append(part->items.data(), part->items.size());
        content.append(reinterpret_cast<const char*>(part->heap.data()), 8 * part->heap.size());
    }
    return {file_->append(std::move(content)), bytes, records.size(),
            static_cast<std::uint32_t>(records.keys.heap.size()),
            static_cast<std::uint32_t>(records.values.heap.size())};
}

void page_list::take(page_list& other) {
    pages_.insert(pages_.end(), other.pages_.begin(), other.pages_.end());
    other.pages_.clear();
}

page_list page_list::stretch(std::size_t begin, std::size_t end) const {
    page_list some(file_, key_, value_);
    std::ranges::copy(pages_in(begin, end), std::back_inserter(some.pages_));
    return some;
}

bool page_list::rewrite_keys(const key_rewriter& rewrite) {
    constexpr std::size_t keys_per_thread = 2048;
    bool has_changed = false;
    for (std::size_t number = 0; number < pages(); ++number) {
        host_batch records = read(number, number + 1);
        std::vector<std::optional<std::string>> changes(records.size());
        in_parallel(changes.size(), keys_per_thread, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                changes[i] = rewrite(records.keys[i]);
        });
        if (std::ranges::none_of(changes, [](const auto& change) { return change.has_value(); })) continue;

        const host_column old = std::exchange(records.keys, host_column(key_));
        for (std::size_t i = 0; i < changes.size(); ++i)
            records.keys.push_back(changes[i] ? *changes[i] : old[i]);
        pages_[number] = stored_page(records);
        has_changed = true;
    }
    return has_changed;
}

void page_list::pack_page(std::size_t number, std::string& message) const {
    const page& stored = pages_[number];
    pack(message, stored);
    message.resize(message.size() + stored.bytes);
    file_->read(stored.offset, stored.bytes, &message[message.size() - stored.bytes]);
}

void page_list::unpack_page(std::string_view& message) {
    page& stored = pages_.emplace_back(unpacked<page>(message));
    stored.offset = file_->append(std::string(message.substr(0, stored.bytes)));
    message.remove_prefix(stored.bytes);
}

host_batch page_list::read(const std::vector<page_range>& ranges) {
    std::size_t size = 0;
    std::size_t key_words = 0;
    std::size_t value_words = 0;
    for (const auto& [list, begin, end] : ranges) {
        for (const page& stored : list.pages_in(begin, end)) {
            size += stored.records;
            key_words += stored.key_words;
            value_words += stored.value_words;
        }
    }

    const page_list& first = ranges.front().list;
    host_batch records(first.key_, first.value_);
    column_loader keys(records.keys, first.key_, size, key_words);
    column_loader values(records.values, first.value_, size, value_words);
    for (const auto& [list, begin, end] : ranges) {
        for (const page& stored : list.pages_in(begin, end)) {
            const std::uint64_t middle =
                keys.load(*list.file_, stored.offset, stored.records, stored.key_words);
            values.load(*list.file_, middle, stored.records, stored.value_words);
        }
    }
    return records;
}

} // namespace vex::detail::mapreduce
