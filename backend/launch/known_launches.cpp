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
    std::vector<argument> arguments{};
};

struct known_call {
    void add(const known_launch::argument& next) { launches.back().arguments.push_back(next); }

    std::vector<known_launch> launches;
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
repeatable_call::repeatable_call(call_signature& signature, std::size_t scratch, std::size_t most_launches)
    : signature_(signature), scratch_(scratch), most_launches_(most_launches), queue_(signature.queue()) {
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
    known_ = entry.call;
    if (known_) {
        for (const known_launch& launch : known_->launches)
            kernels_.push_back(launch.kernel.lock());
        if (std::ranges::count(kernels_, nullptr) == 0) return;
        kernels_.clear();
    }

    lesson_ = std::make_shared<known_call>();
    taught_ = *queue_;
    for (const buffer* each : signature.buffers())
        memory_.push_back(each->memory());
    learner_ = this;
}

repeatable_call::~repeatable_call() {
    if (learner_ == this) learner_ = nullptr;
}

std::size_t repeatable_call::blocks() const {
    return known_->launches.front().shape.blocks.front();
}

void repeatable_call::repeat(std::span<const buffer> scratch) const {
    for (std::size_t number = 0; number < kernels_.size(); ++number)
        repeat_launch(number, scratch);
}

void repeatable_call::repeat_launch(std::size_t which, std::span<const buffer> scratch) const {
    using enum known_launch::source;
    const known_launch& launch = known_->launches[which];
    status_board::lease lease;
    pending_launch call(*queue_, {});
    for (const auto& [from, place, bytes, use] : launch.arguments) {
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
    call.run(kernels_[which], launch.shape);
}

void repeatable_call::learn() {
    if (!lesson_ || lesson_->launches.empty() || lesson_->scratch != scratch_) return;
    known_launches& table = known_launches_of(taught_);
    const std::scoped_lock lock(table.mutex_);
    table.entries_.resize(known_launch_places);
    table.entries_[key_.low % known_launch_places] = {key_, std::move(lesson_)};
}

void repeatable_call::note_launch(const kernel_ref& kernel, const driver::grid& shape,
                                  const argument_list& first) {
    if (!lesson_ || lesson_->launches.size() == most_launches_) return give_up();
    lesson_->launches.push_back({kernel, shape});
    for (const auto& [what, memory, offset, bytes] : first.entries()) {
        if (!lesson_) return;
        const auto& noted = lesson_->launches.back().arguments;
        if (!noted.empty() && noted.back().from == known_launch::source::board)
            lesson_->add({known_launch::source::epoch, 0});
        else if (what == argument_list::kind::value)
            note_value(first.values() + offset, bytes, 0);
        else if (what == argument_list::kind::buffer && offset == 0)
            note_memory(memory.get(), memory_use::write, true);
        else
            give_up();
    }
}

void repeatable_call::note_buffer(const buffer& memory, memory_use kind) {
    note_memory(memory.memory().get(), kind, memory.memory() == announced_scratch_ && memory.offset() == 0);
}

void repeatable_call::note_index_report() {
    if (lesson_) lesson_->add({known_launch::source::index_report, 0});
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
        lesson_->add({no_buffer, 0});
    else if (memory == board_)
        lesson_->add({board, 0});
    else if (own != memory_.end())
        lesson_->add({call_buffer, static_cast<std::size_t>(own - memory_.begin()), 0, kind});
    else if (may_be_scratch)
        lesson_->add({new_buffer, lesson_->scratch++});
    else
        give_up();
}

void repeatable_call::note_value(const void* value, std::size_t bytes, std::uint64_t mark) {
    using enum known_launch::source;
    if (!lesson_) return;
    const auto numbers = signature_.numbers();
    if (const auto own = std::ranges::find(numbers, mark, &call_signature::number::mark);
        own != numbers.end())
        return lesson_->add({number, static_cast<std::size_t>(own - numbers.begin()), bytes});
    lesson_->add({constant, lesson_->constants.size(), bytes});
    lesson_->constants.append(static_cast<const char*>(value), bytes);
}

} // namespace vex::detail
