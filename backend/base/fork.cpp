#include "base/threads.hpp"

#include <vexil/error.hpp>

#include <pthread.h>

namespace vex::detail {
namespace {

bool has_forked = false; // set while the child has only one thread

} // namespace

void watch_for_forks() {
    require_unforked();
    static const int status = pthread_atfork(nullptr, nullptr, [] { has_forked = true; });
    if (status != 0) throw backend::out_of_memory("out of memory on the host: pthread_atfork failed");
}

bool is_forked() noexcept {
    return has_forked;
}

void require_unforked() {
    if (has_forked)
        throw backend::error(
            "this process was made by fork() after the device's driver had started, and cannot "
            "use it; fork before the first Context, or start a new program with exec");
}

} // namespace vex::detail
