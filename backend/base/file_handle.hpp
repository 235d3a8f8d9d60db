// Files that are being written have no name, so a process that is killed leaves nothing behind.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

namespace vex::detail {

class rank_group;

/// Owns a file descriptor. A call that fails leaves the cause in `errno`.
class file_handle {
public:
    explicit file_handle(int descriptor = -1) : descriptor_(descriptor) {}
    file_handle(file_handle&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    file_handle& operator=(file_handle&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~file_handle();

    /// A new file on the folder's file system, which vanishes when it is closed.
    static file_handle unnamed(const std::string& folder, mode_t mode);

    bool is_open() const { return descriptor_ >= 0; }
    int get() const { return descriptor_; }

    [[nodiscard]] bool write(std::string_view bytes) const;
    [[nodiscard]] bool read_at(std::uint64_t offset, std::size_t size, void* into) const;

private:
    int descriptor_;
};

enum class file_use {
    result, ///< it reaches the disk before it is named, and keeps the permissions of the file it replaces
    cache   ///< it is private, and a crash of the machine may damage it
};

/// Replaces the file with all that `write` prints, or else leaves it alone.
void replace_file(const std::string& path, file_use use, const std::function<void(std::ostream&)>& write);

/// A result of several ranks. All run `write`, and the first keeps what it prints. If one fails, all do.
void replace_file(rank_group& ranks, const std::string& path,
                  const std::function<void(std::ostream&)>& write);

/// Whether `replace_file` gives such names. A file has one only for the moment before it is renamed.
bool is_draft_name(std::string_view name);

} // namespace vex::detail
