// Records in a spill file. They are cut into pages, each of which can be read alone.
#pragma once

#include "mapreduce/host_table.hpp"
#include "mapreduce/setting.hpp"
#include "mapreduce/spill_file.hpp"

#include <memory>
#include <vector>

namespace vex::detail::mapreduce {

std::shared_ptr<spill_file> make_spill_file(const job_setting& setting);

class page_list {
public:
    page_list(std::shared_ptr<spill_file> file, const type_ref& key, const type_ref& value)
        : file_(std::move(file)), key_(key), value_(value), first_keys_(key) {}

    std::size_t pages() const { return pages_.size(); }
    std::size_t page_bytes(std::size_t number) const { return pages_[number].bytes; }
    std::size_t page_records(std::size_t number) const { return pages_[number].records; }

    /// One for each page, until they are forgotten. Only a merge needs them.
    const host_column& first_keys() const { return first_keys_; }

    void forget_keys() { first_keys_ = host_column(key_); }

    void write(const table& records, const job_setting& setting);

    /// Takes over the pages of a list in the same file.
    void take(page_list& other);

    const type_ref& key_type() const { return key_; }
    const type_ref& value_type() const { return value_; }
    host_table empty_table() const { return {key_, value_}; }

    /// Appends the records of pages [begin, end).
    void read(std::size_t begin, std::size_t end, host_table& into) const;

private:
    /// It holds the keys, their heap, the values and theirs.
    struct page {
        std::uint64_t offset;
        std::size_t bytes;
        std::size_t records;
        std::uint32_t key_words;
        std::uint32_t value_words;
    };

    void write_page(const host_table& records);

    std::shared_ptr<spill_file> file_;
    type_ref key_;
    type_ref value_;
    std::vector<page> pages_;
    host_column first_keys_;
};

} // namespace vex::detail::mapreduce
