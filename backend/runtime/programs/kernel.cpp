// Kernels that users write themselves, and their arguments.
#include <vexil/backend/kernel.hpp>

#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/programs/launch.hpp"
#include "runtime/queues/state.hpp"

#include <algorithm>
#include <utility>

namespace vex {
namespace detail {

argument_list& argument_list::append(entry next) {
    if (entries_.empty()) entries_.reserve(8);
    entries_.push_back(std::move(next));
    return *this;
}

argument_list& argument_list::add_bytes(const void* value, std::size_t bytes) {
    const std::size_t offset = values_.size();
    values_.append(static_cast<const char*>(value), bytes);
    return append({kind::value, nullptr, offset, bytes});
}

argument_list& argument_list::add_shared_memory(std::size_t bytes) {
    return append({kind::shared_memory, nullptr, 0, std::max<std::size_t>(bytes, 1)});
}

argument_list& argument_list::add(const buffer& memory) {
    return append({kind::buffer, memory.memory(), memory.offset(), memory.bytes()});
}

/// It does not keep their memory alive, since a kernel may stay in a cache for as long as the program runs.
class kept_arguments {
public:
    explicit kept_arguments(argument_list given) : list_(std::move(given)) {
        for (argument_list::entry& each : list_.entries_)
            memory_.emplace_back(std::exchange(each.memory, nullptr));
    }

    bool ends_with_shared_memory() const {
        return list_.entries().back().what == argument_list::kind::shared_memory;
    }

    /// Appends those beyond the number that it has, but for the last `replaced` ones.
    void add_to(argument_list& given, std::size_t replaced, const std::string& kernel) const {
        for (std::size_t n = given.entries().size(); n + replaced < memory_.size(); ++n) {
            argument_list::entry kept = list_.entries()[n];
            kept.memory = memory_[n].lock();
            if (kept.what == argument_list::kind::buffer && kept.bytes > 0 && !kept.memory)
                throw error(formatted("kernel {}: the vector that was argument {} has been freed or resized; "
                                      "pass the arguments again",
                                      kernel, n + 1));
            if (kept.what == argument_list::kind::value)
                given.add_bytes(list_.values() + kept.offset, kept.bytes);
            else
                given.append(std::move(kept));
        }
    }

private:
    argument_list list_;
    std::vector<std::weak_ptr<allocation>> memory_;
};

} // namespace detail

namespace backend {

kernel::kernel(const command_queue& queue, const program& code, const std::string& name,
               const shared_size& shared) {
    if (!code)
        throw vex::error(
            detail::formatted("kernel {}: the program is empty; make one with build_sources", name));
    code_ = std::make_shared<detail::compiled_kernel>(
        detail::compiled_kernel{code.state(), code.state()->native->find(name), name});
    config(queue, shared);
}

const detail::compiled_kernel& kernel::code() const {
    if (!code_) throw vex::error("this kernel is empty; construct it from a queue, a source and a name");
    return *code_;
}

kernel::shared_size kernel::per_thread(std::size_t bytes) {
    return [bytes](std::size_t threads) { return threads * bytes; };
}

kernel& kernel::config(const ndrange& blocks, const ndrange& threads, std::size_t smem_bytes) {
    blocks_ = blocks;
    threads_ = threads;
    shared_bytes_ = smem_bytes;
    return *this;
}

kernel& kernel::config(const command_queue& queue, const shared_size& shared) {
    std::size_t threads =
        is_cpu(queue) ? 1 : std::max<std::size_t>(queue.device().max_threads_per_block() / 2, 1);
    const std::size_t most_threads = max_threads_per_block(queue);
    const std::size_t most_bytes = max_shared_memory_per_block(queue);
    while (threads > 1 && (threads > most_threads || shared(threads) > most_bytes))
        threads /= 2;
    return config(num_workgroups(queue), threads);
}

std::size_t kernel::num_workgroups(const command_queue& queue) {
    return 8 * queue.device().multiprocessor_count();
}

std::size_t kernel::max_threads_per_block(const command_queue&) const {
    return code().native->limits().max_threads;
}

std::size_t kernel::max_shared_memory_per_block(const command_queue& queue) const {
    const std::size_t all = queue.device().max_shared_memory_per_block();
    return all - std::min(all, code().native->limits().static_shared_bytes);
}

std::size_t kernel::preferred_work_group_size_multiple(const command_queue&) const {
    return code().native->limits().thread_multiple;
}

detail::argument_list kernel::take_pushed() {
    // Writing nothing here is what lets threads share a kernel.
    if (pushed_.entries().empty()) return {};
    return std::exchange(pushed_, {});
}

// The shared memory of config() takes the place of any that was pushed before.
void kernel::add_kept(detail::argument_list& arguments) const {
    if (kept_)
        kept_->add_to(arguments, shared_bytes_ > 0 && kept_->ends_with_shared_memory() ? 1 : 0, code().name);
}

void kernel::keep(const detail::argument_list& arguments) {
    kept_ = std::make_shared<detail::kept_arguments>(arguments);
}

void kernel::launch(const command_queue& queue, detail::argument_list arguments) const try {
    if (shared_bytes_ > 0) arguments.add_shared_memory(shared_bytes_);
    if (blocks_.volume() == 0) return;
    code(); // throws if there is none
    detail::pending_launch(queue, arguments).run(code_, {blocks_.extents, threads_.extents});
} catch (const backend::error&) {
    detail::ranks_of(queue).fail(std::current_exception());
}

} // namespace backend
} // namespace vex
