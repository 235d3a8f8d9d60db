// Loads compiled programs into the process, and calls their kernels.
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "drivers/cpu/entry.hpp"
#include "drivers/cpu/objects.hpp"
#include "drivers/cpu/workers.hpp"
#include "generate/device_text.hpp"
#include "generate/prelude.hpp"

#include <vexil/error.hpp>

#include <dlfcn.h>
#include <sys/stat.h>

#include <utility>

namespace vex::detail::cpu {
namespace {

constexpr std::size_t shared_alignment = 128;
constexpr std::size_t largest_block = 1024;
constexpr std::size_t most_parameters = 1024;

thread_local place here;

/// The loader takes two files for one if their paths are equal, and descriptors are used again. So the path
/// spells the file's own number too, in steps that lead nowhere.
std::string unique_path(const file_handle& file) {
    struct stat status{};
    fstat(file.get(), &status);
    std::string path = "/proc/self/fd/";
    for (auto bits = status.st_ino; bits != 0; bits >>= 1)
        path += bits % 2 == 0 ? ".//" : "./";
    return path + std::to_string(file.get());
}

/// It loads the bytes that it is given, and no file that someone might change or a mount might forbid.
std::shared_ptr<void> load_library(const std::string& image) {
    void* const library = dlopen(unique_path(memory_file(image)).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw backend::error(formatted("cannot load a kernel: {}", dlerror()));
    *static_cast<place* (**)()>(dlsym(library, "vex_find_place")) = [] { return &here; };
    return {library, dlclose};
}

class function final : public driver::function {
public:
    function(const std::shared_ptr<void>& library, const std::string& name)
        : library_(library), name_(name),
          entry_(static_cast<const entry*>(dlsym(library.get(), ("vex_entry_" + name).c_str()))),
          has_barrier_(dlsym(library.get(), ("vex_barrier_" + name).c_str()) != nullptr) {
        if (entry_ == nullptr || entry_->run == nullptr)
            throw backend::error(formatted("the program has no kernel {}", name));
        if (entry_->parameters > most_parameters)
            throw backend::error(formatted("kernel {} has over {} parameters", name, most_parameters));
    }

    driver::function_limits limits() const override { return {has_barrier_ ? 1 : largest_block}; }

    void run(const driver::grid& shape, std::span<const driver::argument> arguments,
             std::byte* shared) const {
        check(shape, arguments);
        const auto [x, y, z] = shape.blocks;
        share_out(x * y * z, [&](std::size_t begin, std::size_t end, std::size_t worker) {
            here = {{}, shape.blocks, {}, shape.threads, shared + worker * shared_bytes};
            run_blocks(arguments, begin, end);
        });
    }

private:
    using kind = driver::argument::kind;

    void check(const driver::grid& shape, std::span<const driver::argument> arguments) const {
        const std::size_t threads = shape.threads[0] * shape.threads[1] * shape.threads[2];
        if (threads > 1 && has_barrier_)
            throw backend::error(
                formatted("kernel {} has a barrier, so the CPU backend can run it only in blocks "
                          "of one thread, and not of {}; use those, or OpenCL",
                          name_, threads));
        if (threads == 0 || threads > largest_block)
            throw backend::error(formatted("kernel {}: blocks of {} threads; they may have 1 to {}", name_,
                                           threads, largest_block));
        if (arguments.size() != entry_->parameters)
            throw backend::error(formatted("kernel {}: {} arguments for {} parameters", name_,
                                           arguments.size(), entry_->parameters));

        std::size_t shared = 0;
        for (std::size_t n = 0; n < arguments.size(); ++n) {
            const std::size_t bytes = arguments[n].what == kind::value ? arguments[n].bytes : sizeof(void*);
            if (bytes != entry_->parameter_bytes[n])
                throw backend::error(
                    formatted("argument {} of the kernel {} has {} bytes, but its parameter has {}", n + 1,
                              name_, bytes, entry_->parameter_bytes[n]));
            if (arguments[n].what == kind::shared_memory)
                shared += round_up(arguments[n].bytes, shared_alignment);
        }
        if (shared > shared_bytes)
            throw backend::error(formatted("kernel {} asks for {} bytes of shared memory, of {}", name_,
                                           shared, shared_bytes));
    }

    void run_blocks(std::span<const driver::argument> arguments, std::size_t begin, std::size_t end) const {
        std::byte* shared = here.shared;
        std::array<std::byte*, most_parameters> pointers;
        std::array<const void*, most_parameters> addresses;
        for (std::size_t n = 0; n < arguments.size(); ++n) {
            const auto& [what, value, memory, bytes, offset] = arguments[n];
            pointers[n] = memory != nullptr ? bytes_of(*memory) + offset : nullptr;
            if (what == kind::shared_memory)
                pointers[n] = std::exchange(shared, shared + round_up(bytes, shared_alignment));
            addresses[n] = what == kind::value ? value : static_cast<const void*>(&pointers[n]);
        }
        entry_->run(addresses.data(), begin, end);
    }

    std::shared_ptr<void> library_;
    std::string name_;
    const entry* entry_;
    bool has_barrier_;
};

class program final : public driver::program {
public:
    explicit program(std::string image) : image_(std::move(image)), library_(load_library(image_)) {}
    std::unique_ptr<driver::function> find(const std::string& name) const override {
        return std::make_unique<function>(library_, name);
    }
    std::string binary() const override { return image_; }

private:
    std::string image_;
    std::shared_ptr<void> library_;
};

} // namespace

std::unique_ptr<driver::program> compile_program(const compiler& with, const std::string& text,
                                                 const std::string& options) {
    std::string entries = line_marker(1, "entries");
    for (const auto& [name, has_barrier] : kernels_in(after_prelude(text)))
        entries += formatted("VEX_ENTRY({0}){1}\n", name,
                             has_barrier ? formatted(" VEX_HAS_BARRIER({})", name) : "");
    return load_program(with.compile(formatted("{}\n{}", text, entries), options));
}

std::unique_ptr<driver::program> load_program(const std::string& binary) {
    return std::make_unique<program>(binary);
}

void run_kernel(const driver::function& kernel, const driver::grid& shape,
                std::span<const driver::argument> arguments, std::byte* shared) {
    static_cast<const function&>(kernel).run(shape, arguments, shared);
}

} // namespace vex::detail::cpu
