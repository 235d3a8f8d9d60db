// Per-device stacks of compiler options and of text that precedes every kernel.
// All entries of a stack apply, oldest first. Both are part of every cache key.
#pragma once

#include <vexil/backend/command_queue.hpp>

#include <string>
#include <utility>
#include <vector>

namespace vex {

namespace detail {

enum class build_stack { options, header };

/// One queue or a list of them, a Context included.
struct some_queues {
    some_queues(const backend::command_queue& queue) : list{queue} {}

    template <cl_wrapper_of<_cl_command_queue*> Queue>
    some_queues(const Queue& queue) : list{queue} {}

    template <std::convertible_to<const std::vector<backend::command_queue>&> Queues>
    some_queues(const Queues& queues)
        : list(static_cast<const std::vector<backend::command_queue>&>(queues)) {}

    std::vector<backend::command_queue> list;
};

// A device that several of the queues share is changed once.
void push_build_text(build_stack stack, const some_queues& queues, const std::string& text);
void pop_build_text(build_stack stack, const some_queues& queues);

template <build_stack Stack>
class scoped_build_text {
public:
    scoped_build_text(some_queues queues, const std::string& text) : queues_(std::move(queues)) {
        push_build_text(Stack, queues_, text);
    }
    scoped_build_text(const scoped_build_text&) = delete;
    scoped_build_text& operator=(const scoped_build_text&) = delete;
    ~scoped_build_text() { pop_build_text(Stack, queues_); }

private:
    some_queues queues_;
};

} // namespace detail

/// Adds options for all that the queues' devices compile from now on. It takes one queue or a list.
inline void push_compile_options(const detail::some_queues& queues, const std::string& options) {
    detail::push_build_text(detail::build_stack::options, queues, options);
}

/// Removes the newest options.
inline void pop_compile_options(const detail::some_queues& queues) {
    detail::pop_build_text(detail::build_stack::options, queues);
}

/// Adds device code that goes before every kernel.
inline void push_program_header(const detail::some_queues& queues, const std::string& header) {
    detail::push_build_text(detail::build_stack::header, queues, header);
}

/// Removes the newest header.
inline void pop_program_header(const detail::some_queues& queues) {
    detail::pop_build_text(detail::build_stack::header, queues);
}

/// All the options on the stack of the queue's device.
std::string get_compile_options(const backend::command_queue& queue);
/// All the headers on it.
std::string get_program_header(const backend::command_queue& queue);

/// Is made from queues and a text, which it pushes; it pops that when it is destroyed.
using scoped_compile_options = detail::scoped_build_text<detail::build_stack::options>;
/// The same for a header.
using scoped_program_header = detail::scoped_build_text<detail::build_stack::header>;

} // namespace vex
