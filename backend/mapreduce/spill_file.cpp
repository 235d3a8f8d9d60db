#include "mapreduce/spill_file.hpp"

#include "core/environment.hpp"
#include "files/place.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <iterator>
#include <utility>

namespace vex::detail::mapreduce {

spill_file::~spill_file() {
    if (descriptor_ >= 0) close(descriptor_);
}

std::uint64_t spill_file::append(std::string added) {
    const std::scoped_lock lock(mutex_);
    if (descriptor_ < 0 && size_ + added.size() > most_held_) {
        open_file();
        for (const auto& [offset, earlier] : std::exchange(held_, {}))
            write(earlier);
    }
    const std::uint64_t offset = std::exchange(size_, size_ + added.size());
    if (descriptor_ < 0)
        held_[offset] = std::move(added);
    else
        write(added);
    return offset;
}

void spill_file::read(std::uint64_t offset, std::size_t size, void* into) const {
    char* const first = static_cast<char*>(into);
    if (descriptor_ < 0) {
        const auto& [start, piece] = *std::prev(held_.upper_bound(offset));
        piece.copy(first, size, offset - start);
        return;
    }
    for (std::size_t done = 0; done < size;) {
        const ssize_t count =
            pread(descriptor_, first + done, size - done, static_cast<off_t>(offset + done));
        if (count <= 0) fail("read");
        done += count;
    }
}

void spill_file::open_file() {
    if (folder_.empty()) folder_ = environment_text("TMPDIR").value_or("/tmp");
    std::string name = folder_ + "/vexil-spill-XXXXXX";
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) fail("create");
    unlink(name.c_str());
}

void spill_file::write(std::string_view added) const {
    while (!added.empty()) {
        const ssize_t count = ::write(descriptor_, added.data(), added.size());
        if (count < 0) fail("write");
        added.remove_prefix(count);
    }
}

void spill_file::fail(const char* action) const {
    const std::string cause = last_system_error();
    place{folder_}.fail("cannot ", action, " a spill file there: ", cause);
}

} // namespace vex::detail::mapreduce
