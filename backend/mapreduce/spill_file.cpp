#include "mapreduce/spill_file.hpp"

#include "base/environment.hpp"
#include "base/place.hpp"

#include <iterator>
#include <utility>

namespace vex::detail::mapreduce {

std::uint64_t spill_file::append(std::string added) {
    const std::scoped_lock lock(mutex_);
    if (!file_.is_open() && size_ + added.size() > most_held_) {
        open_file();
        for (const auto& [offset, earlier] : std::exchange(held_, {}))
            write(earlier);
    }
    const std::uint64_t offset = std::exchange(size_, size_ + added.size());
    if (!file_.is_open())
        held_[offset] = std::move(added);
    else
        write(added);
    return offset;
}

void spill_file::read(std::uint64_t offset, std::size_t size, void* into) const {
    if (!file_.is_open()) {
        const auto& [start, added] = *std::prev(held_.upper_bound(offset));
        added.copy(static_cast<char*>(into), size, offset - start);
    } else if (!file_.read_at(offset, size, into)) {
        fail("read");
    }
}

void spill_file::open_file() {
    if (folder_.empty()) folder_ = environment_text("TMPDIR").value_or("/tmp");
    file_ = file_handle::unnamed(folder_, 0600);
    if (!file_.is_open()) fail("create");
}

void spill_file::write(std::string_view added) const {
    if (!file_.write(added)) fail("write");
}

void spill_file::fail(const char* action) const {
    const std::string cause = last_system_error();
    place{folder_}.fail("cannot {} a spill file there: {}", action, cause);
}

} // namespace vex::detail::mapreduce
