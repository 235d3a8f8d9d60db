// Compiled programs, kept between processes. The cache is disposable: whatever goes wrong with a file or
// with the folder is a miss, never an error.
#pragma once

#include <vexil/compiled/base/digest.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vex::detail {

class disk_cache {
public:
    /// The cache that the environment names, unless it is turned off, cannot be made, or is not private.
    static std::optional<disk_cache> open();

    struct survey {
        std::optional<std::filesystem::path> folder;
        std::size_t limit_bytes = 0;
        bool is_distrusted = false;               ///< the folder is there, but is not private
        std::vector<std::filesystem::path> files; ///< only the cache's own
        std::uintmax_t bytes = 0;
    };

    /// Looks at the cache that the environment names, even if it is turned off, and creates nothing.
    static survey take_survey();

    std::optional<std::string> load(const digest& key) const;

    /// Then removes the files used longest ago until the rest fit the limit.
    void store(const digest& key, const std::string& binary) const;

private:
    disk_cache(std::filesystem::path folder, std::size_t limit)
        : folder_(std::move(folder)), limit_bytes_(limit) {}
    std::filesystem::path path_of(const digest& key) const;
    void trim() const;

    std::filesystem::path folder_;
    std::size_t limit_bytes_;
};

} // namespace vex::detail
