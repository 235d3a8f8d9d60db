// While a thread records, the work that it would queue goes to a log, and calls that would wait throw. Other
// threads use the same queues as before.
#pragma once

#include "runtime/memory/allocation.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/vector_watch.hpp"

#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace vex::detail {

enum class step_kind {
    launch,
    other_work,    ///< on the step's queue alone
    outside_graphs ///< it needs other queues, the host or another library
};

/// All that a replay does, and all that it needs alive.
struct work_log {
    struct use {
        allocation* memory;
        pool* user;
        memory_use kind;
    };

    struct step {
        backend::command_queue queue;
        step_kind kind;
        driver::stream_work issue;
        std::vector<use> uses{};
    };

    /// Throws, for that call, if something other than a vector no longer is what the steps use.
    using check = std::function<void(const char* call)>;

    std::vector<step> steps;
    std::vector<std::shared_ptr<allocation>> memory;
    std::vector<vector_watch> vectors;
    std::vector<check> checks;
};

/// The thread records for as long as one lives.
class work_recorder {
public:
    work_recorder();
    work_recorder(const work_recorder&) = delete;
    work_recorder& operator=(const work_recorder&) = delete;
    ~work_recorder();

    /// Null unless this thread records.
    static work_recorder* current() { return current_; }

    /// The step gets the uses that have been noted since the last one.
    void add(work_log::step next);
    void add(const work_log& inner);

    void note_use(allocation& memory, pool& user, memory_use kind);
    void note_vector(const vector_storage& items);
    void note_check(work_log::check check) { log_.checks.push_back(std::move(check)); }

    /// The name that errors give, until the next one.
    void note_operation(const char* name) { operation_ = name; }
    const char* operation() const { return operation_; }

    /// Scratch that the recorded calls have given up serves their later ones, as it would in a pool.
    std::shared_ptr<allocation> spare_scratch(const pool& source, std::size_t least, std::size_t most) const;
    void note_scratch(const pool& source, const std::shared_ptr<allocation>& memory);

    /// Whether the vector has memory from before the recording began.
    bool predates(const vector_storage& items) const;

    /// Throws if one of those has lost it meanwhile.
    work_log finish();

private:
    friend class unrecorded;

    struct kept_memory {
        std::shared_ptr<allocation> memory;
        const pool* scratch_of = nullptr; ///< null if it predates the recording
        bool is_used = false;
    };

    static inline thread_local work_recorder* current_ = nullptr;

    work_log log_;
    std::vector<work_log::use> uses_;
    std::map<const allocation*, kept_memory> memory_;
    std::map<const void*, vector_watch> vectors_;
    const char* operation_ = "a read from a device";
};

inline bool records_work() {
    return work_recorder::current() != nullptr;
}

/// While it lives, work runs as if the thread did not record: for what is made once and then kept in a cache.
class unrecorded {
public:
    unrecorded() : paused_(std::exchange(work_recorder::current_, nullptr)) {}
    unrecorded(const unrecorded&) = delete;
    unrecorded& operator=(const unrecorded&) = delete;
    ~unrecorded() { work_recorder::current_ = paused_; }

private:
    work_recorder* paused_;
};

/// Throws the error for a call that must wait.
[[noreturn]] void refuse_to_record(std::string_view call);

inline void require_unrecorded(std::string_view call) {
    if (records_work()) refuse_to_record(call);
}

/// The same for a wait within whichever primitive is running.
inline void require_unrecorded() {
    if (records_work()) refuse_to_record(work_recorder::current()->operation());
}

/// Calls `work` on the queue's stream, now or in each replay. So it must capture by value.
template <class Work>
void issue(const backend::command_queue& queue, step_kind kind, const Work& work) {
    if (work_recorder* const log = work_recorder::current()) return log->add({queue, kind, work});
    work(*queue.state().stream);
}

} // namespace vex::detail
