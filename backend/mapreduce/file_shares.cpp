// Deals text files out to the ranks, as one long text, so that the ranks' order is that of the files.
#include "base/message.hpp"
#include "mapreduce/chunk_reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace vex::detail::mapreduce {
namespace {

/// A plain file may be cut between any two tokens, and a compressed or decoded one not at all. A pipe reaches
/// only the first rank, which must then read all that comes before it too.
struct file_extent {
    enum { divisible, whole, pipe } kind;
    std::uint64_t bytes;
};

file_extent extent_of(const std::string& path) {
    if (path == "-" || may_stall(path)) return {file_extent::pipe, 0};
    if (const std::uint64_t bytes = text_reader(path, {}, {path}).divisible_size())
        return {file_extent::divisible, bytes};
    // Some files, as in /proc, have text but no size. They count as a byte, so that one rank reads them.
    return {file_extent::whole, std::max<std::uint64_t>(std::filesystem::file_size(path), 1)};
}

std::vector<file_extent> extents_at_first_rank(rank_group& ranks, const std::vector<std::string>& paths) {
    std::vector<file_extent> extents;
    if (ranks.rank() == 0) std::ranges::transform(paths, std::back_inserter(extents), extent_of);
    std::string message;
    pack(message, extents);
    message = ranks.broadcast(0, std::move(message));
    std::string_view unread = message;
    return unpacked<std::vector<file_extent>>(unread);
}

} // namespace

std::vector<file_share> own_file_shares(const job_setting& setting, const text_files& files) {
    const std::size_t rank = setting.ranks.rank();
    for (const std::string& path : files.paths)
        if (rank == 0 && path != "-" && access(path.c_str(), R_OK) != 0)
            place{path}.fail("cannot open it: {}", last_system_error());

    std::vector<file_extent> extents(files.paths.size(), {file_extent::pipe, 0});
    if (setting.ranks.size() > 1) extents = extents_at_first_rank(setting.ranks, files.paths);
    std::size_t first_dealt = 0;
    std::uint64_t total = 0;
    for (std::size_t file = 0; file < extents.size(); ++file) {
        total = extents[file].kind == file_extent::pipe ? 0 : total + extents[file].bytes;
        if (extents[file].kind == file_extent::pipe) first_dealt = file + 1;
    }

    std::vector<file_share> own;
    for (std::size_t file = 0; rank == 0 && file < first_dealt; ++file)
        own.push_back({file});
    if (total == 0) return own;

    const std::vector<std::size_t> starts = setting.shares_of_ranks(total);
    for (std::uint64_t file = first_dealt, offset = 0; file < extents.size();
         offset += extents[file++].bytes) {
        const auto [kind, bytes] = extents[file];
        const std::string& path = files.paths[file];
        const std::uint64_t begin = std::clamp(starts[rank], offset, offset + bytes) - offset;
        const std::uint64_t end = std::clamp(starts[rank + 1], offset, offset + bytes) - offset;
        if (begin == end) continue;
        if (extent_of(path).bytes != bytes) place{path}.fail("its size differs between the ranks");
        if (kind == file_extent::divisible)
            own.push_back(
                {file,
                 {next_boundary(path, begin, files.separators), next_boundary(path, end, files.separators)}});
        else if (begin <= bytes / 2 && bytes / 2 < end)
            own.push_back({file});
    }
    return own;
}

} // namespace vex::detail::mapreduce
