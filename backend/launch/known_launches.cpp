#include "launch/known_launches.hpp"

#include "launch/status_board.hpp"
#include "runtime/programs/launch.hpp"
#include "runtime/recording/recorder.hpp"

#include <algorithm>

namespace vex::detail {

struct known_launch {
    enum class source { constant, number, no_buffer, call_buffer, new_buffer, board, epoch, index_report };

    struct argument {
        source from;
        std::size_t place; ///< among the bytes, numbers or buffers of that source
        std::size_t bytes = 0;
        memory_use kind = memory_use::write;
    };

    std::weak_ptr<const compiled_kernel> kernel; ///< the queue's cache says how long it lives
    driver::grid shape{};
    std::vector<argument> arguments;
    std::string constants;
    std::size_t scratch = 0;
    std::size_t board_slots = 0;
    std::size_t accumulator_bytes = 0;
};

namespace {

constexpr std::size_t known_launch_places = 1024;

} // namespace

void known_launches::clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
}

// Ranks must enter each call in their logs, and so must a recording.
repeatable_call::repeatable_call(call_signature& signature, std::size_t scratch)
    : signature_(signature), scratch_(scratch), queue_(signature.queue()) {
    if (learner_ != nullptr) learner_->give_up();
    if (queue_ == nullptr || learner_ != nullptr || records_work()) return;
    const context_state& context = queue_->state().context.state();
    if (context.place.ranks) return;
    key_ = signature.finish(context.device.state().settings.current()->id);

    known_launches& table = known_launches_of(*queue_);
    const std::scoped_lock lock(table.mutex_);
    table.entries_.resize(known_launch_places);
    known_launches::entry& entry = table.entries_[key_.low % known_launch_places];
    if (entry.key != key_) {
        entry = {key_, nullptr};
        return;
    }
    known_ = entry.launch;
    if (known_) kernel_ = known_->kernel.lock();
    if (kernel_) return;

    lesson_ = std::make_shared<known_launch>();
    taught_ = *queue_;
    for (const buffer* each : signature.buffers())
        memory_.push_back(each->memory());
    learner_ = this;
}

repeatable_call::~repeatable_call() {
    if (learner_ == this) learner_ = nullptr;
}

std::size_t repeatable_call::blocks() const {
    return known_->shape.blocks.front();
}

void repeatable_call::repeat(std::span<const buffer> scratch) const {
    using enum known_launch::source;
    status_board::lease lease;
    pending_launch call(*queue_, {});
    for (const auto& [from, place, bytes, use] : known_->arguments) {
        if (from == constant) {
            call.add_value(known_->constants.data() + place, bytes);
        } else if (from == number) {
            call.add_value(signature_.numbers()[place].bytes, bytes);
        } else if (from == no_buffer) {
            call.add_pointer(nullptr, 0, 0);
        } else if (from == board) {
            lease = status_board::of(*queue_).take(*queue_, known_->board_slots, known_->accumulator_bytes);
            call.add_pointer(lease.words.memory().get(), 0, lease.words.bytes());
        } else if (from == epoch) {
            call.add_value(&lease.epoch, sizeof lease.epoch);
        } else if (from == index_report) {
            call.add_index_report();
        } else {
            const buffer& memory = from == call_buffer ? *signature_.buffers()[place] : scratch[place];
            call.add_pointer(memory.memory().get(), 0, memory.bytes(), use);
        }
    }
    ++queue_->state().cache_hits;
    call.run(kernel_, known_->shape);
}

void repeatable_call::learn() {
    if (!lesson_ || lesson_->kernel.expired() || lesson_->scratch != scratch_) return;
    known_launches& table = known_launches_of(taught_);
    const std::scoped_lock lock(table.mutex_);
    table.entries_.resize(known_launch_places);
    table.entries_[key_.low % known_launch_places] = {key_, std::move(lesson_)};
}

void repeatable_call::note_launch(const kernel_ref& kernel, const driver::grid& shape,
                                  const argument_list& first) {
    if (!lesson_ || !lesson_->arguments.empty()) return give_up();
    lesson_->kernel = kernel;
    lesson_->shape = shape;
    for (const auto& [what, memory, offset, bytes] : first.entries()) {
        if (!lesson_) return;
        if (!lesson_->arguments.empty() && lesson_->arguments.back().from == known_launch::source::board)
            lesson_->arguments.push_back({known_launch::source::epoch, 0});
        else if (what == argument_list::kind::value)
            note_value(first.values() + offset, bytes, 0);
        else if (what == argument_list::kind::buffer && offset == 0)
            note_memory(memory.get(), memory_use::write, true);
        else
            give_up();
    }
}

void repeatable_call::note_buffer(const buffer& memory, memory_use kind) {
    if (memory.offset() != 0) return give_up();
    note_memory(memory.memory().get(), kind, memory.memory() == announced_scratch_);
}

void repeatable_call::note_index_report() {
    if (lesson_) lesson_->arguments.push_back({known_launch::source::index_report, 0});
}

void repeatable_call::note_board(const buffer& words, std::size_t slots, std::size_t accumulator_bytes) {
    if (!lesson_) return;
    board_ = words.memory().get();
    lesson_->board_slots = slots;
    lesson_->accumulator_bytes = accumulator_bytes;
}

void repeatable_call::note_memory(const allocation* memory, memory_use kind, bool may_be_scratch) {
    using enum known_launch::source;
    if (!lesson_) return;
    const auto own = std::ranges::find_if(memory_, [&](const auto& each) { return each.get() == memory; });
    if (memory == nullptr)
        lesson_->arguments.push_back({no_buffer, 0});
    else if (memory == board_)
        lesson_->arguments.push_back({board, 0});
    else if (own != memory_.end())
        lesson_->arguments.push_back({call_buffer, static_cast<std::size_t>(own - memory_.begin()), 0, kind});
    else if (may_be_scratch)
        lesson_->arguments.push_back({new_buffer, lesson_->scratch++});
    else
        give_up();
}

void repeatable_call::note_value(const void* value, std::size_t bytes, std::uint64_t mark) {
    using enum known_launch::source;
    if (!lesson_) return;
    const auto numbers = signature_.numbers();
    if (const auto own = std::ranges::find(numbers, mark, &call_signature::number::mark);
        own != numbers.end())
        return lesson_->arguments.push_back({number, static_cast<std::size_t>(own - numbers.begin()), bytes});
    lesson_->arguments.push_back({constant, lesson_->constants.size(), bytes});
    lesson_->constants.append(static_cast<const char*>(value), bytes);
}

} // namespace vex::detail
