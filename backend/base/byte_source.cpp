#include "base/byte_source.hpp"

#include "base/sizes.hpp"
#include "base/threads.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

namespace vex::detail {
namespace {

constexpr std::string_view gzip_mark = "\x1f\x8b";

std::shared_ptr<z_stream> make_gzip_decoder() {
    constexpr int gzip_only = 16;
    std::shared_ptr<z_stream> decoder(new z_stream{}, [](z_stream* ended) {
        inflateEnd(ended);
        delete ended;
    });
    if (inflateInit2(decoder.get(), MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
    return decoder;
}

} // namespace

bool may_stall(const std::string& path) {
    struct stat status{};
    const int failed = path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
    return failed == 0 && !S_ISREG(status.st_mode);
}

byte_source::byte_source(const std::string& path, byte_progress progress, place where, byte_range part)
    : file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      progress_(std::move(progress)), part_(part) {
    if (!file_.is_open()) where.fail("cannot open it: {}", last_system_error());
    struct stat status{};
    if (fstat(file_.get(), &status) == 0 && S_ISREG(status.st_mode)) file_bytes_ = status.st_size;

    while (ahead_.size() < gzip_mark.size() && read_ahead(where)) {
    }
    if (ahead_.starts_with(gzip_mark)) gzip_ = make_gzip_decoder();
    is_plain_ = path != "-" && file_bytes_ > 0 && !gzip_;
    if (!is_plain_) return;
    ahead_.clear();
    bytes_read_ = 0;
}

std::size_t byte_source::read(char* bytes, std::size_t most, place where) {
    const std::size_t count = gzip_       ? decompress(bytes, most, where)
                              : is_plain_ ? read_in_stretches(bytes, most, where)
                                          : read_as_it_comes(bytes, most, where);
    if (progress_)
        progress_(bytes_read_ - (ahead_.size() - used_), std::min(file_bytes_, part_.end) - part_.begin);
    return count;
}

// A terminal tells of its end only once.
std::size_t byte_source::read_next(char* bytes, std::size_t most, place where) {
    const ssize_t count = has_ended_ ? 0 : TEMP_FAILURE_RETRY(::read(file_.get(), bytes, most));
    if (count < 0) where.fail("cannot read it: {}", last_system_error());
    has_ended_ = count == 0;
    bytes_read_ += count;
    return count;
}

/// Returns false at the end of the file.
bool byte_source::read_ahead(place where) {
    constexpr std::size_t block_bytes = 1 << 15;
    const std::size_t kept = ahead_.erase(0, std::exchange(used_, 0)).size();
    ahead_.resize(kept + block_bytes);
    ahead_.resize(kept + read_next(ahead_.data() + kept, block_bytes, where));
    return !has_ended_;
}

std::size_t byte_source::read_as_it_comes(char* bytes, std::size_t most, place where) {
    const std::size_t count = ahead_.copy(bytes, most, used_);
    used_ += count;
    return count > 0 ? count : read_next(bytes, most, where);
}

// One core copies from the page cache more slowly than a GPU takes the bytes.
std::size_t byte_source::read_in_stretches(char* bytes, std::size_t most, place where) {
    constexpr std::size_t stretch_bytes = std::size_t{3} << 20;
    const std::uint64_t offset = part_.begin + bytes_read_;
    const std::size_t left = file_bytes_ - std::min(file_bytes_, offset);
    most = std::min({most, part_.end - offset, std::max(left, stretch_bytes)}); // the file may have grown

    std::vector<ssize_t> counts(divide_up(most, stretch_bytes));
    in_parallel(most, stretch_bytes, [&](std::size_t begin, std::size_t end) {
        ssize_t& count = counts[begin / stretch_bytes];
        count = pread(file_.get(), bytes + begin, end - begin, static_cast<off_t>(offset + begin));
        if (count < 0) where.fail("cannot read it: {}", last_system_error());
    });

    // What follows a stretch that fell short is read again next time.
    std::size_t total = 0;
    for (std::size_t stretch = 0; stretch < counts.size() && total == stretch * stretch_bytes; ++stretch)
        total += counts[stretch];
    bytes_read_ += total;
    return total;
}

// Zeros may pad a member, and anything else must begin the next. gzread would ignore whatever does not.
std::size_t byte_source::decompress(char* bytes, std::size_t most, place where) {
    const auto room = static_cast<uInt>(std::min<std::size_t>(most, 1 << 24));
    gzip_->next_out = reinterpret_cast<Bytef*>(bytes);
    gzip_->avail_out = room;
    while (gzip_->avail_out > 0) {
        if (!is_in_member_) used_ = std::min(ahead_.find_first_not_of('\0', used_), ahead_.size());
        if (used_ == ahead_.size()) {
            if (read_ahead(where)) continue;
            if (is_in_member_) where.fail("the gzip data is truncated");
            break;
        }
        gzip_->next_in = reinterpret_cast<Bytef*>(ahead_.data() + used_);
        gzip_->avail_in = static_cast<uInt>(ahead_.size() - used_);
        const int status = inflate(gzip_.get(), Z_NO_FLUSH);
        if (status == Z_MEM_ERROR) throw std::bad_alloc();
        if (status != Z_OK && status != Z_STREAM_END)
            where.fail("the gzip data is damaged, or is followed by other data");
        used_ = ahead_.size() - gzip_->avail_in;
        is_in_member_ = status == Z_OK;
        if (!is_in_member_) inflateReset(gzip_.get());
    }
    return room - gzip_->avail_out;
}

} // namespace vex::detail
