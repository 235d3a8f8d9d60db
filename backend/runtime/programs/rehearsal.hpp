// Lets the kernels of one primitive compile side by side. Before a kernel is compiled, the work around it is
// gone through once in a recording that is then thrown away. Nothing runs in that, and its launches only say
// which programs they will need. A call that finds its kernels in a cache rehearses nothing.
#pragma once

#include "runtime/recording/recorder.hpp"

#include <functional>
#include <map>
#include <string>
#include <utility>

namespace vex::detail {

/// While it lives, `work` is rehearsed when this thread first needs the compiler. That may be in the midst of
/// the real work, so it must change no variable and resize no vector that outlives it. It ends quietly where
/// it would wait for a device, or fails.
class rehearsal {
public:
    using builds = std::map<std::string, std::function<void()>>; ///< by their programs' keys

    explicit rehearsal(std::function<void()> work) : work_(std::move(work)), outer_(innermost_) {
        innermost_ = this;
    }
    rehearsal(const rehearsal&) = delete;
    rehearsal& operator=(const rehearsal&) = delete;
    ~rehearsal() { innermost_ = outer_; }

    /// Where launches leave the builds that they need. Null unless this thread is rehearsing, and for work
    /// that is `unrecorded`.
    static builds* wanted() { return records_work() ? wanted_ : nullptr; }

    /// Holds those of this thread that have not been held yet, and returns what they want.
    static builds hold_all();

private:
    static inline thread_local rehearsal* innermost_ = nullptr;
    static inline thread_local builds* wanted_ = nullptr;

    std::function<void()> work_;
    rehearsal* outer_;
};

/// Does work that can be its own rehearsal.
template <class Work>
auto rehearsed(const Work& work) {
    const rehearsal ahead([&work] { work(); });
    return work();
}

} // namespace vex::detail
