#include "files/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>

namespace vex::detail {

byte_source::byte_source(const std::string& path, byte_progress progress, place where)
    : file_(nullptr, gzclose), progress_(std::move(progress)) {
    const int descriptor =
        path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) where.fail("cannot open it: ", last_system_error());
    file_.reset(gzdopen(descriptor, "rb"));
    if (!file_) {
        close(descriptor);
        throw std::bad_alloc();
    }

    struct stat status{};
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) file_bytes_ = status.st_size;
}

std::size_t byte_source::read(char* bytes, std::size_t most, place where) {
    constexpr std::size_t longest_read = 1 << 24;
    const int count = gzread(file_.get(), bytes, static_cast<unsigned>(std::min(most, longest_read)));

    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) where.fail("cannot read it: ", last_system_error());
    if (status == Z_BUF_ERROR) where.fail("the gzip data is truncated");
    if (status != Z_OK) where.fail("the gzip data is damaged");

    bytes_read_ += count;
    if (progress_) progress_(file_bytes_ == 0 ? bytes_read_ : gzoffset(file_.get()), file_bytes_);
    return count;
}

} // namespace vex::detail
