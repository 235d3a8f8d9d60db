// Records in a spill file. They are cut into pages, each of which can be read alone.
#pragma once

#include "mapreduce/batch.hpp"
#include "mapreduce/setting.hpp"
#include "mapreduce/spill_file.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace vex::detail::mapreduce {

std::shared_ptr<spill_file> make_spill_file(const job_setting& setting);

/// Returns what replaces a string, or nothing if that stays. Several threads call it at once.
using key_rewriter = std::function<std::optional<std::string>(std::string_view)>;

class page_list;

struct page_range {
    const page_list& list;
    std::size_t begin;
    std::size_t end;
};

class page_list {
public:
    page_list(std::shared_ptr<spill_file> file, const type_ref& key, const type_ref& value)
        : file_(std::move(file)), key_(key), value_(value) {}

    std::size_t pages() const { return pages_.size(); }
    std::size_t page_bytes(std::size_t number) const { return pages_[number].bytes; }
    std::size_t page_records(std::size_t number) const { return pages_[number].records; }

    /// Reads its bytes from the file.
    std::string first_key(std::size_t number) const;

    void write(const batch& records, const job_setting& setting);

    /// Takes over the pages of a list in the same file.
    void take(page_list& other);

    /// Shares some of the pages.
    page_list stretch(std::size_t begin, std::size_t end) const;

    /// Replaces each page in which a key changes by a new one. Returns whether there was any.
    bool rewrite_keys(const key_rewriter& rewrite);

    // A page on its way to another rank.
    void pack_page(std::size_t number, std::string& message) const;
    void unpack_page(std::string_view& message);

    const type_ref& key_type() const { return key_; }
    const type_ref& value_type() const { return value_; }

    host_batch read(std::size_t begin, std::size_t end) const { return read({{*this, begin, end}}); }

    /// One range after another. There is at least one.
    static host_batch read(const std::vector<page_range>& ranges);

private:
    /// It holds the keys, their heap, the values and theirs.
    struct page {
        std::uint64_t offset;
        std::size_t bytes;
        std::size_t records;
        std::uint32_t key_words;
        std::uint32_t value_words;
    };

    page stored_page(const host_batch& records) const;
    std::span<const page> pages_in(std::size_t begin, std::size_t end) const {
        return std::span(pages_).subspan(begin, end - begin);
    }

    std::shared_ptr<spill_file> file_;
    type_ref key_;
    type_ref value_;
    std::vector<page> pages_;
};

} // namespace vex::detail::mapreduce
