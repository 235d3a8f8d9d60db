#include "files/text_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

namespace vex::detail {
namespace {

constexpr unsigned text_block_bytes = 1 << 17;

std::string last_system_error() {
    return std::generic_category().message(errno);
}

} // namespace

text_source::text_source(const std::string& path, byte_progress progress, place where)
    : progress_(std::move(progress)) {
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
    append_bytes(undecoded_, where);
    take_byte_order_mark(where);
}

bool text_source::append_block(std::string& text, place where) {
    const std::size_t begin = text.size();
    if (!append_bytes(undecoded_, where) && undecoded_.empty()) return false;
    if (utf16_) {
        decode_utf16(text, where);
    } else {
        text += undecoded_;
        undecoded_.clear();
    }
    unify_line_ends(text, begin);
    return true;
}

bool text_source::append_bytes(std::string& bytes, place where) {
    const std::size_t begin = bytes.size();
    bytes.resize(begin + text_block_bytes);
    const int count = gzread(file_.get(), bytes.data() + begin, text_block_bytes);

    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) where.fail("cannot read it: ", last_system_error());
    if (status == Z_BUF_ERROR) where.fail("the gzip data is truncated");
    if (status != Z_OK) where.fail("the gzip data is damaged");

    bytes.resize(begin + count);
    bytes_read_ += count;
    if (progress_) progress_(file_bytes_ == 0 ? bytes_read_ : gzoffset(file_.get()), file_bytes_);
    return count > 0;
}

void text_source::take_byte_order_mark(place where) {
    if (undecoded_.starts_with("\xef\xbb\xbf")) {
        undecoded_.erase(0, 3);
    } else if (undecoded_.starts_with("\xff\xfe") || undecoded_.starts_with("\xfe\xff")) {
        iconv_t decoder = iconv_open("UTF-8", "UTF-16");
        if (reinterpret_cast<std::intptr_t>(decoder) == -1) where.fail("this system cannot decode UTF-16");
        utf16_.reset(decoder);
    }
}

/// A character that the block cuts in two stays undecoded until the next.
void text_source::decode_utf16(std::string& text, place where) {
    char* input = undecoded_.data();
    std::size_t input_left = undecoded_.size();
    std::size_t room = 2 * input_left;
    text.resize(text.size() + room);
    char* output = text.data() + text.size() - room;
    iconv(utf16_.get(), &input, &input_left, &output, &room);
    if (input_left == undecoded_.size()) where.fail("the UTF-16 text is damaged or truncated");

    text.resize(text.size() - room);
    undecoded_.erase(0, undecoded_.size() - input_left);
}

void text_source::unify_line_ends(std::string& text, std::size_t begin) {
    if (!follows_carriage_return_ && text.find('\r', begin) == std::string::npos) return;
    char* output = text.data() + begin;
    bool follows = follows_carriage_return_;
    for (const char c : std::string_view(text).substr(begin)) {
        if (c != '\n' || !follows) *output++ = c == '\r' ? '\n' : c;
        follows = c == '\r';
    }
    follows_carriage_return_ = follows;
    text.resize(output - text.data());
}

} // namespace vex::detail
