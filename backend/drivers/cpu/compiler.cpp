#include "drivers/cpu/compiler.hpp"

#include "base/environment.hpp"
#include "base/text.hpp"
#include "drivers/cpu/entry.hpp"

#include <vexil/compiled/base/digest.hpp>
#include <vexil/error.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <iterator>
#include <sstream>
#include <vector>

namespace vex::detail::cpu {
namespace {

// No option lets the compiler change a result. With fused multiplications it could, and an item's bits would
// then depend on whether a vector or a lone instruction computed it.
constexpr std::string_view common_options =
    "-std=gnu++17 -O2 -ftree-vectorize -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd "
    "-fwrapv -fsigned-char -fno-strict-aliasing -fno-exceptions -fno-rtti -fno-stack-protector "
    "-fno-asynchronous-unwind-tables -fno-threadsafe-statics -fno-operator-names -Wno-narrowing -Wno-psabi "
    "-Wno-attributes -Werror=return-type -fPIC -fvisibility=hidden -fno-plt -pipe -shared -nostdlib "
    "-Wl,-z,defs";

// The first turns a division by zero that the compiler foresees into a trap. Clang's own assembler would not
// apply the macros of cpu_division.cl. A loop is vectorised only if the functions in it are inlined, so those
// may be as long as a Runge-Kutta step.
constexpr std::string_view gcc_options = "-fno-isolate-erroneous-paths-dereference -fvect-cost-model=dynamic "
                                         "-fpeel-loops -fno-tree-loop-distribute-patterns -fno-gnu-unique "
                                         "--param=max-inline-insns-single=600";
constexpr std::string_view clang_options =
    "-fno-integrated-as -fno-addrsig -mllvm -inlinehint-threshold=3000";

#ifdef __x86_64__
constexpr std::string_view processor_options = "-march=native -mprefer-vector-width=512";
constexpr bool has_libmvec = __GLIBC_PREREQ(2, 35);
#else
constexpr std::string_view processor_options = "-mcpu=native";
constexpr bool has_libmvec = false;
#endif

std::string contents_of(const file_handle& file) {
    std::string bytes(static_cast<std::size_t>(lseek(file.get(), 0, SEEK_END)), '\0');
    if (!file.read_at(0, bytes.size(), bytes.data()))
        throw backend::error(formatted("cannot read the compiler's output: {}", std::strerror(errno)), errno);
    return bytes;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// The process's own, but for messages in English, which is what finds the offending line.
std::vector<std::string> child_environment() {
    std::vector<std::string> variables{"LC_ALL=C"};
    for (char** each = environ; *each != nullptr; ++each)
        if (!std::string_view(*each).starts_with("LC_ALL=")) variables.emplace_back(*each);
    return variables;
}

struct outcome {
    std::string output; ///< empty if it failed
    std::string log;
};

outcome run(const std::string& command, const std::string& options, std::string_view input) {
    std::istringstream given(options);
    std::vector<std::string> words(std::istream_iterator<std::string>(given), {});
    words.insert(words.begin(), command);
    std::vector<std::string> variables = child_environment();

    const std::array files{memory_file(input), memory_file(), memory_file()};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream)
        posix_spawn_file_actions_adddup2(&actions, files.at(stream).get(), stream);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, command.c_str(), &actions, nullptr, pointers_to(words).data(),
                                     pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        throw backend::error(formatted("cannot start {}: {}", command, std::strerror(failure)), failure);

    // A program that ignores SIGCHLD gets no status, and then the output alone tells.
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return {status == 0 ? contents_of(files[1]) : "", contents_of(files[2])};
}

} // namespace

file_handle memory_file(std::string_view bytes) {
    // Above the standard streams, which the program may have closed.
    const file_handle made(memfd_create("vexil", MFD_CLOEXEC));
    file_handle file(made.is_open() ? fcntl(made.get(), F_DUPFD_CLOEXEC, 3) : -1);
    if (!file.is_open() || !file.write(bytes) || lseek(file.get(), 0, SEEK_SET) != 0)
        throw backend::error(formatted("cannot make a file in memory: {}", std::strerror(errno)), errno);
    return file;
}

compiler::compiler() : command_(environment_text("VEXIL_CPU_COMPILER").value_or("c++")) {
    try {
        const auto [macros, log] = run(command_, formatted("{} -dM -E -x c++ -", processor_options), "");
        if (macros.empty()) throw backend::error(formatted("{} does not work: {}", command_, log));
        const bool is_clang = macros.find("#define __clang__ ") != std::string::npos;
        options_ = formatted("{} {} {} -DVEX_HAS_LIBMVEC={:d} -DVEX_SHARED_BYTES={}", common_options,
                             is_clang ? clang_options : gcc_options, processor_options,
                             has_libmvec && !is_clang, shared_bytes);
        description_ =
            formatted("{} {}", is_clang ? "Clang" : "GCC", hasher().add(macros).add(options_).finish().hex());
    } catch (const backend::error& failure) {
        obstacle_ =
            formatted("the CPU backend needs a C++ compiler at run time, and {}. Install one (Debian: "
                      "g++), or name it in VEXIL_CPU_COMPILER",
                      failure.what());
    }
}

std::string compiler::compile(const std::string& text, const std::string& options) const {
    auto [library, log] =
        run(command_, formatted("{} {} -x c++ - -o /proc/self/fd/1 -lm -lc -lgcc", options_, options), text);
    if (library.empty()) throw backend::build_error(log.empty() ? "nothing; it may have been killed" : log);
    return library;
}

} // namespace vex::detail::cpu
