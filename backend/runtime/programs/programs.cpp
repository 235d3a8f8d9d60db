#include "runtime/programs/programs.hpp"

#include "base/environment.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "generate/build_log.hpp"
#include "generate/device_text.hpp"
#include "generate/prelude.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/programs/disk_cache.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "runtime/queues/state.hpp"

#include <bit>
#include <iostream>

namespace vex {
namespace detail {
namespace {

using program_ref = std::shared_ptr<const compiled_program>;

std::atomic<bool> kernels_shown = false;

std::unique_ptr<driver::program> compile(const backend::command_queue& queue, const std::string& text,
                                         const std::string& options) {
    try {
        auto program = queue.context().state().native->compile(without_declarations(text), options);
        ++queue.state().compiles;
        return program;
    } catch (const backend::build_error& failure) {
        throw backend::build_error(formatted("cannot build a kernel for {}{}{}{}\nThe compiler says:\n{}",
                                             queue.device().name(), explain_log(text, failure.what()),
                                             options.empty() ? "" : "\nwith the options: ", options,
                                             failure.what()),
                                   failure.err());
    }
}

std::unique_ptr<driver::program> load(const backend::command_queue& queue, const std::string& binary,
                                      const std::string& options) {
    try {
        auto program = queue.context().state().native->load(binary, options);
        ++queue.state().disk_hits;
        return program;
    } catch (const backend::error&) {
        return nullptr;
    }
}

/// Does `own` work beside the builds that this thread's rehearsals want.
void beside_upcoming_builds(const device_traits& device, const std::function<void()>& own) {
    // OpenCL's compilers for CPUs take one program at a time.
    if (device.language == dialect::opencl && !device.has_ptx()) return own();
    std::vector<std::function<void()>> all{own};
    for (auto& [key, other] : rehearsal::hold_all())
        all.push_back(std::move(other));
    in_parallel(all.size(), 1, [&](std::size_t n, std::size_t) { all[n](); });
}

program_ref build(const backend::command_queue& queue, const std::string& text, const std::string& options) {
    if (kernels_shown || environment_text("VEXCL_SHOW_KERNELS")) std::cout << text + "\n" << std::flush;

    const device_traits& device = queue.device().traits();
    const digest key = hasher()
                           .add(VEXIL_VERSION)
                           .add(device.platform)
                           .add(device.name)
                           .add(device.compute_capability)
                           .add(device.software)
                           .add(options)
                           .add(without_declarations(text))
                           .finish();
    // The key cannot cover the files that a user's text includes.
    const bool is_kept = text.find("#include") == std::string::npos && !is_remote(queue);
    const auto disk = is_kept ? disk_cache::open() : std::nullopt;

    std::unique_ptr<driver::program> program;
    if (const auto binary = disk ? disk->load(key) : std::nullopt) program = load(queue, *binary, options);
    if (!program) {
        beside_upcoming_builds(device, [&] {
            program = compile(queue, text, options);
            if (disk) disk->store(key, program->binary());
        });
    }
    return std::make_shared<compiled_program>(
        compiled_program{queue.context().state().native, std::move(program), device.language});
}

template <class Write>
program_ref find_program(const backend::command_queue& queue, const digest& key, const std::string& options,
                         Write write) {
    bool missed = false;
    program_ref found = queue.context().state().programs.get(key, [&] {
        missed = true;
        return build(queue, write(), options);
    });
    if (!missed) ++queue.state().cache_hits;
    return found;
}

recipe with_constants(recipe parts, const common_constants& common) {
    parts.constant("THREADS", common.threads)
        .constant("ROWS", common.rows)
        .constant("PACK", common.pack)
        .constant("PREFETCH_TILES", common.prefetch_tiles)
        .constant("WORD_BYTES", common.word_bytes)
        .constant("ON_HOST", common.on_host)
        .constant("STREAM_STORES", common.stream_stores)
        .constant("TAKES_OFFSETS", common.takes_offsets);
    return parts;
}

/// A program, which may hold several kernels.
struct library_program {
    digest key() const {
        hasher id;
        for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 4>>(common))
            id.add(word);
        parts.hash(id.add(static_cast<unsigned>(variant)).add(texts->id));
        return id.finish();
    }

    std::string text() const {
        return write_program(with_constants(parts, common),
                             {queue.device().traits(), variant, texts->header, texts->options});
    }

    const backend::command_queue& queue;
    const recipe& parts;
    const common_constants& common;
    file_variant variant;
    std::shared_ptr<const build_texts> texts = queue.device().state().settings.current();
};

} // namespace

bool show_kernels() noexcept {
    return kernels_shown = true;
}

kernel_ref find_kernel(const backend::command_queue& queue, const recipe& parts,
                       const common_constants& common, std::string_view entry, file_variant variant) {
    const library_program wanted{queue, parts, common, variant};
    const digest program_key = wanted.key();
    const digest key{program_key.low + std::hash<std::string_view>()(entry), program_key.high};

    bool missed = false;
    kernel_ref found = queue.state().kernels.get(key, [&] {
        missed = true;
        const program_ref program =
            find_program(queue, program_key, wanted.texts->options, [&] { return wanted.text(); });
        const std::string name(entry);
        auto function = program->native->find(name);
        const device_traits& device = queue.device().traits();
        const std::size_t max_threads =
            device.understates_block_limits ? device.max_threads : function->limits().max_threads;
        return std::make_shared<compiled_kernel>(
            compiled_kernel{program, std::move(function), name, max_threads});
    });
    if (!missed) ++queue.state().cache_hits;
    if (common.threads > found->max_threads)
        throw block_too_large(formatted("kernel {} needs blocks of {} threads, and {} allows it only {}; "
                                        "simplify the expression, or use smaller items",
                                        entry, common.threads, queue.device().name(), found->max_threads),
                              found->max_threads);
    return found;
}

// A build waits only for one that began after it, so threads cannot wait for each other in a ring.
void want_kernel(const backend::command_queue& queue, const recipe& parts, const common_constants& common,
                 file_variant variant) {
    const library_program wanted{queue, parts, common, variant};
    const digest key = wanted.key();
    build_cache<compiled_program>& programs = queue.context().state().programs;
    if (programs.contains(key) || rehearsal::wanted()->contains(key.hex())) return;
    (*rehearsal::wanted())[key.hex()] = [&programs, queue, key, text = wanted.text(), texts = wanted.texts] {
        try {
            programs.get(key, [&] { return build(queue, text, texts->options); });
        } catch (const error&) { // NOLINT(bugprone-empty-catch): a launch that needs it will fail too
        }
    };
}

} // namespace detail

backend::program backend::build_sources(const command_queue& queue, const std::string& source,
                                        const std::string& options) try {
    const std::string pushed = get_compile_options(queue);
    const std::string all_options =
        detail::formatted("{}{}{}", options, options.empty() || pushed.empty() ? "" : " ", pushed);
    return program(
        detail::find_program(queue, detail::hasher().add(source).add(all_options).finish(), all_options, [&] {
            return detail::complete_users_source(source, queue.device().traits().language, all_options);
        }));
} catch (const backend::error&) {
    detail::ranks_of(queue).fail(std::current_exception());
}

} // namespace vex
