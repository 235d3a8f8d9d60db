#include "files/byte_source.hpp"

#include "core/arithmetic.hpp"
#include "core/in_parallel.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

namespace vex::detail {

bool may_stall(const std::string& path) {
    struct stat status{};
    const int failed = path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
    return failed == 0 && !S_ISREG(status.st_mode);
}

std::uint64_t plain_size(const std::string& path) {
    return may_stall(path) ? 0 : byte_source(path, {}, {path}).plain_size();
}

// No boundary falls inside a byte-order mark.
std::uint64_t next_boundary(const std::string& path, std::uint64_t at, std::string_view separators) {
    constexpr std::uint64_t mark_bytes = 3;
    if (at == 0) return 0;
    at = std::max(at, mark_bytes) - 1;
    byte_source file(path, {}, {path}, {.begin = at});
    std::string block(std::size_t{1} << 16, '\0');
    while (const std::size_t count = file.read(block.data(), block.size(), {path})) {
        const std::size_t found = std::string_view(block.data(), count).find_first_of(separators);
        if (found != std::string_view::npos) return at + found + 1;
        at += count;
    }
    return file.plain_size();
}

byte_source::byte_source(const std::string& path, byte_progress progress, place where, byte_range part)
    : descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(nullptr, gzclose), progress_(std::move(progress)), part_(part) {
    if (descriptor_ < 0) where.fail("cannot open it: ", last_system_error());
    file_.reset(gzdopen(descriptor_, "rb"));
    if (!file_) {
        close(descriptor_);
        throw std::bad_alloc();
    }

    struct stat status{};
    if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) file_bytes_ = status.st_size;
    is_plain_ = path != "-" && file_bytes_ > 0 && gzdirect(file_.get()) == 1;
}

std::size_t byte_source::read(char* bytes, std::size_t most, place where) {
    const std::size_t count =
        is_plain_ ? read_in_slices(bytes, most, where) : read_through_zlib(bytes, most, where);
    bytes_read_ += count;
    if (progress_)
        progress_(is_plain_ || file_bytes_ == 0 ? bytes_read_ : gzoffset(file_.get()),
                  std::min(file_bytes_, part_.end) - part_.begin);
    return count;
}

std::size_t byte_source::read_through_zlib(char* bytes, std::size_t most, place where) const {
    constexpr std::size_t longest_read = 1 << 24;
    const int count = gzread(file_.get(), bytes, static_cast<unsigned>(std::min(most, longest_read)));

    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) where.fail("cannot read it: ", last_system_error());
    if (status == Z_BUF_ERROR) where.fail("the gzip data is truncated");
    if (status != Z_OK) where.fail("the gzip data is damaged");
    return count;
}

// One core copies from the page cache more slowly than a GPU takes the bytes.
std::size_t byte_source::read_in_slices(char* bytes, std::size_t most, place where) const {
    constexpr std::size_t slice_bytes = std::size_t{3} << 20;
    const std::uint64_t offset = part_.begin + bytes_read_;
    const std::size_t left = file_bytes_ - std::min(file_bytes_, offset);
    most = std::min({most, part_.end - offset, std::max(left, slice_bytes)}); // the file may have grown

    std::vector<ssize_t> counts(divide_up(most, slice_bytes));
    in_parallel(most, slice_bytes, [&](std::size_t begin, std::size_t end) {
        ssize_t& count = counts[begin / slice_bytes];
        count = pread(descriptor_, bytes + begin, end - begin, static_cast<off_t>(offset + begin));
        if (count < 0) where.fail("cannot read it: ", last_system_error());
    });

    // What follows a slice that fell short is read again next time.
    std::size_t total = 0;
    for (std::size_t slice = 0; slice < counts.size() && total == slice * slice_bytes; ++slice)
        total += counts[slice];
    return total;
}

} // namespace vex::detail
