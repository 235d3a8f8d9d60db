#include "cache.hpp"

#include "base/text.hpp"
#include "output.hpp"
#include "runtime/programs/disk_cache.hpp"

namespace command {
namespace {

using vex::detail::disk_cache;
using vex::detail::formatted;

const char* state_of(const disk_cache::survey& cache) {
    if (!cache.folder) return "off: none of VEXIL_CACHE_DIR, XDG_CACHE_HOME and HOME is set";
    if (cache.limit_bytes == 0) return "off: VEXIL_CACHE_SIZE_MB is 0";
    if (cache.is_distrusted) return "off: it must be a folder that you own and no one else can write";
    return "on";
}

} // namespace

void print_cache_info() {
    const disk_cache::survey cache = disk_cache::take_survey();
    print(formatted("folder {}\nstate {}\nkernels {}\nbytes {}\nlimit {}\n",
                    cache.folder.value_or("none").string(), state_of(cache), cache.files.size(), cache.bytes,
                    cache.limit_bytes));
}

void clear_cache() {
    const disk_cache::survey cache = disk_cache::take_survey();
    for (const std::filesystem::path& file : cache.files)
        std::filesystem::remove(file);
    print(formatted("removed {}{}{} bytes\n", cache.files.size(),
                    cache.files.size() == 1 ? " kernel, " : " kernels, ", cache.bytes));
}

} // namespace command
