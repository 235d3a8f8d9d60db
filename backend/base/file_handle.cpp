#include "base/file_handle.hpp"

#include "base/place.hpp"
#include "base/rank_group.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <ostream>

namespace vex::detail {
namespace {

constexpr std::size_t write_block_bytes = 1 << 16;

void require_written(bool has_succeeded, place where) {
    if (!has_succeeded) where.fail("cannot write it: {}", last_system_error());
}

class file_printer : public std::streambuf {
public:
    file_printer(const file_handle& file, place where) : file_(file), where_(where) {}

protected:
    int sync() override {
        require_written(file_.write({pbase(), pptr()}), where_);
        setp(block_.data(), block_.data() + block_.size());
        return 0;
    }

    int_type overflow(int_type next) override {
        sync();
        return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
    }

private:
    const file_handle& file_;
    place where_;
    std::string block_ = std::string(write_block_bytes, '\0');
};

std::string draft_in(const std::string& folder, unsigned attempt) {
    return formatted("{}/.vexil-{}-{}.part", folder, getpid(), attempt);
}

bool give_name(const file_handle& file, const std::string& path) {
    const std::string link = formatted("/proc/self/fd/{}", file.get());
    return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

/// For file systems such as NFS, which cannot name an open file. It leaves no file if it fails.
bool copy_under_name(const file_handle& file, const std::string& path, file_use use) {
    struct stat status{};
    if (fstat(file.get(), &status) != 0) return false;
    const file_handle copy(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!copy.is_open()) return false;

    bool is_whole = true;
    std::string block;
    for (off_t done = 0; is_whole && done < status.st_size; done += std::ssize(block)) {
        block.resize(std::min<std::size_t>(write_block_bytes, status.st_size - done));
        is_whole = file.read_at(done, block.size(), block.data()) && copy.write(block);
    }
    fchmod(copy.get(), status.st_mode);
    if (is_whole && (use == file_use::cache || fsync(copy.get()) == 0)) return true;
    unlink(path.c_str());
    return false;
}

/// A link cannot replace a file, so that takes a draft name and a rename.
void publish(const file_handle& file, const std::filesystem::path& target, file_use use, place where) {
    if (give_name(file, target)) return;
    std::string draft;
    for (unsigned attempt = 0;; ++attempt) {
        draft = draft_in(target.parent_path(), attempt);
        if (give_name(file, draft) || copy_under_name(file, draft, use)) break;
        require_written(errno == EEXIST, where);
    }
    if (std::rename(draft.c_str(), target.c_str()) == 0) return;
    const std::string cause = last_system_error();
    unlink(draft.c_str());
    where.fail("cannot write it: {}", cause);
}

} // namespace

file_handle::~file_handle() {
    if (is_open()) close(descriptor_);
}

// Where the file system has no unnamed files, the file loses its name at once.
file_handle file_handle::unnamed(const std::string& folder, mode_t mode) {
    file_handle file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
    for (unsigned attempt = 0; !file.is_open(); ++attempt) {
        const std::string draft = draft_in(folder, attempt);
        file = file_handle(open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        if (file.is_open())
            unlink(draft.c_str());
        else if (errno != EEXIST)
            break;
    }
    return file;
}

bool file_handle::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
        if (count < 0) return false;
        bytes.remove_prefix(count);
    }
    return true;
}

bool file_handle::read_at(std::uint64_t offset, std::size_t size, void* into) const {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(pread(descriptor_, static_cast<char*>(into) + done,
                                                       size - done, static_cast<off_t>(offset + done)));
        if (count <= 0) return false;
        done += count;
    }
    return true;
}

void replace_file(const std::string& path, file_use use, const std::function<void(std::ostream&)>& write) {
    namespace fs = std::filesystem;
    const place where{path};
    std::error_code failure;
    fs::path target = fs::absolute(path, failure);
    if (!failure) target = fs::weakly_canonical(target, failure); // a link stays one
    if (failure) where.fail("cannot write it: {}", failure.message());
    struct stat old{};
    const bool exists = stat(target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) where.fail("cannot write it: it is not a plain file");

    const bool is_result = use == file_use::result;
    const file_handle file = file_handle::unnamed(target.parent_path(), is_result ? 0666 : 0600);
    require_written(file.is_open(), where);
    if (exists && is_result) fchmod(file.get(), old.st_mode);

    file_printer printer(file, where);
    std::ostream out(&printer);
    out.exceptions(std::ios::badbit | std::ios::failbit);
    write(out);
    printer.pubsync();
    require_written(!is_result || fsync(file.get()) == 0, where);
    publish(file, target, use, where);
}

void replace_file(rank_group& ranks, const std::string& path,
                  const std::function<void(std::ostream&)>& write) {
    try {
        std::ostream nowhere(nullptr);
        if (ranks.rank() == 0)
            replace_file(path, file_use::result, write);
        else
            write(nowhere);
    } catch (...) {
        ranks.fail(std::current_exception());
    }
    ranks.barrier();
}

bool is_draft_name(std::string_view name) {
    return name.starts_with(".vexil-") && name.ends_with(".part");
}

} // namespace vex::detail
