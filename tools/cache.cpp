#include "cache.hpp"

#include "core/concat.hpp"
#include "output.hpp"
#include "runtime/disk_cache.hpp"

namespace command {
namespace {

using vex::detail::concat;
using vex::detail::disk_cache;

const char* state_of(const disk_cache::survey& cache) {
    if (!cache.folder) return "off: none of VEXIL_CACHE_DIR, XDG_CACHE_HOME and HOME is set";
    if (cache.limit_bytes == 0) return "off: VEXIL_CACHE_SIZE_MB is 0";
    if (cache.is_distrusted) return "off: it must be a folder that you own and no one else can write";
    return "on";
}

} // namespace

void print_cache_info() {
    const disk_cache::survey cache = disk_cache::take_survey();
    print(concat("folder ", cache.folder.value_or("none").string(), "\nstate ", state_of(cache), "\nkernels ",
                 cache.files.size(), "\nbytes ", cache.bytes, "\nlimit ", cache.limit_bytes, "\n"));
}

void clear_cache() {
    const disk_cache::survey cache = disk_cache::take_survey();
    for (const std::filesystem::path& file : cache.files)
        std::filesystem::remove(file);
    print(concat("removed ", cache.files.size(), cache.files.size() == 1 ? " kernel, " : " kernels, ",
                 cache.bytes, " bytes\n"));
}

} // namespace command
