// A file is the checksum of its key and binary, in hex, and then the binary. Readers see a whole file or
// none.
#include "runtime/programs/disk_cache.hpp"

#include "base/environment.hpp"
#include "base/file_handle.hpp"

#include <vexil/error.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <vector>

namespace vex::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t default_limit_mb = 512;
constexpr std::size_t largest_limit_mb = std::size_t{1} << 30;
constexpr std::size_t checksum_bytes = 32;
constexpr const char* extension = ".vexil-kernel";

std::optional<fs::path> named_folder() {
    if (const auto chosen = environment_text("VEXIL_CACHE_DIR")) return *chosen;
    if (const auto caches = environment_text("XDG_CACHE_HOME")) return fs::path(*caches) / "vexil";
    if (const auto home = environment_text("HOME")) return fs::path(*home) / ".cache" / "vexil";
    return std::nullopt;
}

std::size_t named_limit_bytes() {
    const std::size_t limit_mb = environment_number("VEXIL_CACHE_SIZE_MB").value_or(default_limit_mb);
    return std::min(limit_mb, largest_limit_mb) << 20;
}

/// Binaries are code, so only a folder that no one else can write is trusted. A group counts as someone else
/// unless it is the user's own, as it is where new folders are group-writable by default.
bool is_private(const fs::path& folder) {
    struct stat status{};
    if (stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
        return false;
    return (status.st_mode & S_IWOTH) == 0 &&
           ((status.st_mode & S_IWGRP) == 0 || status.st_gid == status.st_uid);
}

bool is_draft(const fs::path& file) {
    return is_draft_name(file.filename().native());
}

std::string checksum(const digest& key, std::string_view binary) {
    return hasher().add(key).add(digest_of(binary)).finish().hex();
}

} // namespace

std::optional<disk_cache> disk_cache::open() {
    const std::size_t limit = named_limit_bytes();
    const auto folder = named_folder();
    if (limit == 0 || !folder) return std::nullopt;

    std::error_code ignored;
    if (fs::create_directories(*folder, ignored)) fs::permissions(*folder, fs::perms::owner_all, ignored);
    if (!is_private(*folder)) return std::nullopt;
    return disk_cache(*folder, limit);
}

disk_cache::survey disk_cache::take_survey() {
    survey found;
    found.folder = named_folder();
    found.limit_bytes = named_limit_bytes();
    std::error_code listing;
    if (!found.folder || !fs::exists(*found.folder, listing)) return found;
    found.is_distrusted = !is_private(*found.folder);

    std::error_code failure;
    for (fs::directory_iterator at(*found.folder, listing), end; !listing && at != end;
         at.increment(listing)) {
        const std::uintmax_t bytes = at->file_size(failure);
        if (failure || (at->path().extension() != extension && !is_draft(at->path()))) continue;
        found.files.push_back(at->path());
        found.bytes += bytes;
    }
    return found;
}

fs::path disk_cache::path_of(const digest& key) const {
    return folder_ / (key.hex() + extension);
}

std::optional<std::string> disk_cache::load(const digest& key) const {
    const fs::path path = path_of(key);
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure || size <= checksum_bytes || size > limit_bytes_) return std::nullopt;

    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
        return std::nullopt;
    std::string binary = bytes.substr(checksum_bytes);
    if (!bytes.starts_with(checksum(key, binary))) return std::nullopt;

    fs::last_write_time(path, fs::file_time_type::clock::now(), failure);
    return binary;
}

void disk_cache::store(const digest& key, const std::string& binary) const {
    if (binary.empty() || checksum_bytes + binary.size() > limit_bytes_) return;
    try {
        replace_file(path_of(key), file_use::cache,
                     [&](std::ostream& out) { out << checksum(key, binary) << binary; });
    } catch (const error&) { // NOLINT(bugprone-empty-catch): the next process compiles the program again
    }
    trim();
}

void disk_cache::trim() const {
    struct entry {
        fs::file_time_type used;
        std::uintmax_t bytes;
        fs::path path;
    };
    const auto abandoned_before = fs::file_time_type::clock::now() - std::chrono::minutes(10);

    std::vector<entry> entries;
    std::error_code listing;
    std::error_code failure;
    for (fs::directory_iterator at(folder_, listing), end; !listing && at != end; at.increment(listing)) {
        const entry file{at->last_write_time(failure), at->file_size(failure), at->path()};
        if (failure) continue;
        if (file.path.extension() == extension) entries.push_back(file);
        if (is_draft(file.path) && file.used < abandoned_before) fs::remove(file.path, failure);
    }

    std::ranges::sort(entries, std::greater<>(), &entry::used);
    std::uintmax_t kept_bytes = 0;
    for (const entry& file : entries) {
        kept_bytes += file.bytes;
        if (kept_bytes > limit_bytes_) fs::remove(file.path, failure);
    }
}

} // namespace vex::detail
