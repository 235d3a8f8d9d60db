#include "mapreduce/chunk_reader.hpp"

#include <algorithm>
#include <cstring>

namespace vex::detail::mapreduce {
namespace {

constexpr std::size_t first_buffer_bytes = std::size_t{64} << 10;
constexpr std::size_t buffer_growth = 32;

} // namespace

chunk_reader::chunk_reader(const text_files& files, std::vector<file_share> shares,
                           const backend::command_queue& queue)
    : files_(files), shares_(std::move(shares)), separators_(files.separators),
      buffer_(queue, first_buffer_bytes) {}

chunk_reader::chunk chunk_reader::next(std::size_t wanted) {
    for (;;) {
        std::memmove(buffer_.data(), buffer_.data() + given_, filled_ - given_);
        filled_ -= given_;
        offset_ += given_;
        given_ = 0;
        if (!source_ && filled_ == 0) {
            if (opened_ == shares_.size()) return {};
            open_next_file();
            continue;
        }

        fill(wanted);
        given_ = filled_;
        while (source_ && given_ > 0 && !separators_.contains(buffer_.data()[given_ - 1]))
            --given_;
        if (given_ > 0)
            return {{buffer_.data(), given_},
                    {offset_, static_cast<std::uint32_t>(shares_[opened_ - 1].file)}};
        wanted = std::max(wanted, 2 * filled_);
    }
}

void chunk_reader::open_next_file() {
    const auto [file, part] = shares_[opened_++];
    const std::string& path = files_.paths[file];
    label_ = file_label(path);
    source_.emplace(path, files_.options.progress, place{label_}, part);
    offset_ = source_->first_offset();
}

// The buffer grows with what has come, so a small file costs little whatever the budget.
void chunk_reader::fill(std::size_t wanted) {
    while (source_ && filled_ < wanted) {
        if (filled_ == buffer_.size()) buffer_.grow(std::min(wanted, buffer_growth * filled_));
        const std::size_t room = std::min(wanted, buffer_.size()) - filled_;
        const std::size_t count = source_->read(buffer_.data() + filled_, room, {label_});
        if (count == 0) source_.reset();
        filled_ += count;
    }
}

} // namespace vex::detail::mapreduce
