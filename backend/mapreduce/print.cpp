#include <vexil/mapreduce/print.hpp>

#include "files/place.hpp"
#include "mapreduce/dataset.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>

namespace vex::detail::mapreduce {
namespace {

namespace fs = std::filesystem;

bool reaches_the_disk(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const bool is_safe = descriptor >= 0 && fsync(descriptor) == 0;
    return descriptor >= 0 && close(descriptor) == 0 && is_safe;
}

void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
    static std::atomic<unsigned> drafts = 0;
    std::error_code failure;
    const fs::path target = fs::weakly_canonical(path, failure); // a link stays one
    if (failure) place{path}.fail("cannot write it: ", failure.message());
    const fs::file_status old = fs::status(target, failure);
    if (fs::exists(old) && !fs::is_regular_file(old))
        place{path}.fail("cannot write it: it is not a plain file");

    const fs::path draft = concat(target.string(), ".part-", getpid(), "-", ++drafts);
    try {
        std::ofstream out(draft, std::ios::binary);
        if (out && fs::exists(old)) fs::permissions(draft, old.permissions(), failure);
        if (out) write(out);
        if (out) out.close();
        if (!out || !reaches_the_disk(draft) || std::rename(draft.c_str(), target.c_str()) != 0)
            place{path}.fail("cannot write it: ", last_system_error());
    } catch (...) {
        fs::remove(draft, failure);
        throw;
    }
}

} // namespace

void print_escaped(std::ostream& out, std::string_view string) {
    constexpr std::string_view special = "\t\n\r\\";
    constexpr std::string_view letters = "tnr\\";
    for (std::size_t at = 0; (at = string.find_first_of(special)) != std::string_view::npos;) {
        out << string.substr(0, at) << '\\' << letters[special.find(string[at])];
        string.remove_prefix(at + 1);
    }
    out << string;
}

void write_whole_file(const dataset_ref& records, const std::string& path,
                      const std::function<void(std::ostream&)>& write) {
    rank_group& ranks = records ? ranks_of(records->queues) : rank_group::lone();
    try {
        std::ostream nowhere(nullptr);
        if (ranks.rank() == 0)
            replace_file(path, write);
        else
            write(nowhere);
    } catch (...) {
        ranks.fail(std::current_exception());
    }
    ranks.barrier();
}

} // namespace vex::detail::mapreduce
