// OpenMP's threads, which run the blocks of a launch.
#pragma once

#include <cstddef>

namespace vex::detail::cpu {

std::size_t most_workers();

/// Numbers that threads share.
class shared_work {
public:
    /// Calls that run at the same time have different workers, each below most_workers().
    virtual void run(std::size_t begin, std::size_t end, std::size_t worker) const = 0;

protected:
    ~shared_work() = default;
};

/// Runs ranges that cover [0, count), and returns when all are done. The calling thread takes part.
void share_out(std::size_t count, const shared_work& work);

template <class Run>
void share_out(std::size_t count, const Run& run) {
    struct adapter final : shared_work {
        explicit adapter(const Run& function) : wrapped(function) {}
        void run(std::size_t begin, std::size_t end, std::size_t worker) const override {
            wrapped(begin, end, worker);
        }
        const Run& wrapped;
    };
    share_out(count, static_cast<const shared_work&>(adapter(run)));
}

/// OpenMP's threads never end, so their library must outlast any that uses Vexil and is then unloaded.
void keep_workers_loaded();

} // namespace vex::detail::cpu
