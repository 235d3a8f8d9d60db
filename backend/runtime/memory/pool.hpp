// A queue's device memory. A freed buffer can be handed out again at once, even while queued work uses it,
// because whatever uses it next is queued behind that work.
//
// Sizes that drift leave buffers that nothing asks for again. So the pool keeps only a few times the most
// that the program has given back at once, and drops first the buffers for which a slightly larger one can
// serve.
#pragma once

#include "drivers/driver.hpp"
#include "runtime/memory/allocation.hpp"

#include <vexil/backend/device_vector.hpp>
#include <vexil/backend/statistics.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

namespace vex::detail {

class pool : public std::enable_shared_from_this<pool> {
public:
    static std::shared_ptr<pool> make(std::shared_ptr<driver::context> context,
                                      std::shared_ptr<driver::stream> stream, const device_traits& device);

    /// Throws out_of_memory, but only after every pool has given its free buffers back.
    std::shared_ptr<allocation> allocate(std::size_t bytes);

    /// The same, for memory with special flags, which is never pooled.
    std::shared_ptr<allocation> allocate_special(std::size_t bytes, backend::mem_flags flags, void* host);

    /// The same, for an `awaited_result`.
    std::shared_ptr<allocation> allocate_result(std::size_t bytes);

    void release();

    /// Gives the system the buffers that have been free longest, down to that size.
    void trim(std::size_t most_bytes);

    /// The pool stays trimmed to that size for as long as the result lives.
    [[nodiscard]] std::shared_ptr<void> limit_to(std::size_t most_bytes);

    void add_counts(backend::statistics& sum) const;

private:
    friend class allocation;

    struct free_buffer {
        std::unique_ptr<driver::memory> memory;
        std::uint64_t freed_at;
    };

    pool(std::shared_ptr<driver::context> context, std::shared_ptr<driver::stream> stream,
         const device_traits& device);
    std::shared_ptr<allocation> find_or_make(std::size_t wanted);
    void drain();
    std::shared_ptr<allocation> wrap(std::unique_ptr<driver::memory> memory, std::size_t capacity);
    std::unique_ptr<driver::memory> ask_driver(std::size_t bytes, backend::mem_flags flags, void* host);
    void keep(std::unique_ptr<driver::memory> memory, std::size_t capacity);
    void drop_over_limit(std::size_t limit);
    void drop_oldest(std::size_t most_bytes);
    void drop_outgrown(std::size_t most_bytes, std::size_t divisor);

    std::shared_ptr<driver::context> context_;
    std::shared_ptr<driver::stream> stream_;
    device_traits device_;
    std::uint64_t serial_;

    mutable std::mutex mutex_;
    std::multimap<std::size_t, free_buffer> free_; ///< by capacity
    std::vector<std::unique_ptr<driver::memory>> free_results_;
    std::uint64_t clock_ = 0;
    std::size_t idle_bytes_ = 0;      ///< by how much the memory in use is below its peak
    std::size_t most_idle_bytes_ = 0; ///< what the pool would need if its bytes could serve any size
    std::multiset<std::size_t> limits_;
    std::size_t dropped_bytes_ = 0; ///< under a limit, since the C library last gave memory back
    backend::statistics counts_;
    std::atomic<std::size_t> waits_ = 0;
};

} // namespace vex::detail
