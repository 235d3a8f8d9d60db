// Loops make the same calls again and again. When a call with one signature has twice come to nothing but
// a launch or two, its queue remembers them, and where each argument came from. Later calls skip their
// checks, their planning and their recipes, which take most of the host's time in a small one.
#pragma once

#include "launch/tuning.hpp"
#include "runtime/memory/allocation.hpp"
#include "terms/call_signature.hpp"

#include <vexil/compiled/runtime/argument_list.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace vex::detail {

struct known_call;

/// A queue's. A newer signature takes the place of an older one that has the same low bits.
class known_launches {
public:
    void clear();

private:
    friend class repeatable_call;

    struct entry {
        digest key;
        std::shared_ptr<const known_call> call; ///< null after the first call
    };

    std::mutex mutex_;
    std::vector<entry> entries_;
};

/// A call either repeats a known launch, or does its work while this lives, and then calls learn().
class repeatable_call {
public:
    /// `scratch` is how many buffers the engine makes anew in each call. They are among the launch's first
    /// arguments, unless it has called note_scratch(). Work that does nothing between its launches, and takes
    /// no status board, may allow for several.
    explicit repeatable_call(call_signature& signature, std::size_t scratch = 0,
                             std::size_t most_launches = 1);
    repeatable_call(const repeatable_call&) = delete;
    repeatable_call& operator=(const repeatable_call&) = delete;
    ~repeatable_call();

    bool is_known() const { return !kernels_.empty(); }
    const backend::command_queue& queue() const { return *queue_; }
    std::size_t blocks() const;
    void repeat(std::span<const buffer> scratch = {}) const;

    void learn();

    /// Null unless this thread's call wants to hear of its launches, through the methods that follow.
    static repeatable_call* learner() { return learner_; }

    void note_launch(const kernel_ref& kernel, const driver::grid& shape, const argument_list& first);
    void note_buffer(const buffer& memory, memory_use kind);
    void note_value(const void* value, std::size_t bytes, std::uint64_t mark);
    void note_index_report();
    void note_scratch(const buffer& memory) { announced_scratch_ = memory.memory(); }
    void give_up() { lesson_ = nullptr; }

    /// The launch's first arguments will have this status board, and then its epoch.
    void note_board(const buffer& words, std::size_t slots, std::size_t accumulator_bytes);

private:
    void repeat_launch(std::size_t which, std::span<const buffer> scratch) const;
    void note_memory(const allocation* memory, memory_use kind, bool may_be_scratch);

    static inline thread_local repeatable_call* learner_ = nullptr;

    const call_signature& signature_;
    std::size_t scratch_;
    std::size_t most_launches_;
    const backend::command_queue* queue_ = nullptr;
    digest key_;
    std::shared_ptr<const known_call> known_;
    short_list<kernel_ref, 2> kernels_;

    // While it learns. The signature's data may be replaced meanwhile.
    std::shared_ptr<known_call> lesson_;
    std::vector<std::shared_ptr<allocation>> memory_;
    std::shared_ptr<allocation> announced_scratch_;
    const allocation* board_ = nullptr;
    backend::command_queue taught_;
};

/// For work that does nothing but launch kernels, once its checks have passed.
template <class Work>
void repeat_or_do(call_signature& signature, const Work& work, std::size_t most_launches = 1) {
    repeatable_call call(signature, 0, most_launches);
    if (call.is_known()) return call.repeat();
    work();
    call.learn();
}

} // namespace vex::detail
