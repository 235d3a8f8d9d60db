// What the files of the CPU driver share.
#pragma once

#include "drivers/cpu/compiler.hpp"
#include "drivers/driver.hpp"

namespace vex::detail::cpu {

/// The handle of memory is its address.
inline std::byte* bytes_of(const driver::memory& memory) {
    return from_handle<std::byte*>(memory.handle());
}

std::unique_ptr<driver::stream> make_stream();

std::unique_ptr<driver::program> compile_program(const compiler& with, const std::string& text,
                                                 const std::string& options);
std::unique_ptr<driver::program> load_program(const std::string& binary);

/// Runs a function of one of those programs, and returns when it is done. `shared` has the shared memory of
/// each worker.
void run_kernel(const driver::function& kernel, const driver::grid& shape,
                std::span<const driver::argument> arguments, std::byte* shared);

} // namespace vex::detail::cpu
