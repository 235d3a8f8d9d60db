#include "runtime/staging.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <cstring>

namespace vex::detail {

staging::slot& staging::idle_slot(driver::stream& stream, std::size_t slice) {
    slot& chosen = slots_[slice % slots_.size()];
    if (!chosen.memory) chosen.memory = stream.allocate_pinned(slice_bytes);
    if (chosen.in_use_until) chosen.in_use_until->wait();
    chosen.in_use_until.reset();
    return chosen;
}

void staging::write(driver::stream& stream, const driver::memory& to, std::size_t offset, std::size_t bytes,
                    const std::byte* host) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t begin = 0; begin < bytes; begin += slice_bytes) {
        const std::size_t size = std::min(slice_bytes, bytes - begin);
        slot& through = idle_slot(stream, begin / slice_bytes);
        std::memcpy(through.memory->data(), host + begin, size);
        stream.write(to, offset + begin, size, through.memory->data());
        through.in_use_until = stream.mark();
    }
}

void staging::read(driver::stream& stream, const driver::memory& from, std::size_t offset, std::size_t bytes,
                   std::byte* host) {
    const std::scoped_lock lock(mutex_);
    const std::size_t slices = divide_up(bytes, slice_bytes);
    const auto size_of = [&](std::size_t slice) {
        return std::min(slice_bytes, bytes - slice * slice_bytes);
    };
    const auto fetch = [&](std::size_t slice) {
        slot& through = idle_slot(stream, slice);
        stream.read(from, offset + slice * slice_bytes, size_of(slice), through.memory->data());
        if (slices > 1)
            through.in_use_until = stream.mark();
        else
            stream.finish();
    };

    fetch(0);
    for (std::size_t slice = 0; slice < slices; ++slice) {
        if (slice + 1 < slices) fetch(slice + 1);
        std::memcpy(host + slice * slice_bytes, idle_slot(stream, slice).memory->data(), size_of(slice));
    }
}

} // namespace vex::detail
