#include "runtime/recording/recorder.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {

work_recorder::work_recorder() {
    if (current_ != nullptr)
        throw error(
            "record: this thread is recording already; make the inner recording first, and replay it here");
    current_ = this;
}

work_recorder::~work_recorder() {
    current_ = nullptr;
}

void work_recorder::add(work_log::step next) {
    next.uses = std::exchange(uses_, {});
    log_.steps.push_back(std::move(next));
}

void work_recorder::add(const work_log& inner) {
    log_.steps.insert(log_.steps.end(), inner.steps.begin(), inner.steps.end());
    log_.checks.insert(log_.checks.end(), inner.checks.begin(), inner.checks.end());
    for (const auto& memory : inner.memory)
        memory_.try_emplace(memory.get(), kept_memory{memory}).first->second.is_used = true;
    for (const vector_watch& watch : inner.vectors)
        vectors_.try_emplace(watch.key(), watch);
}

void work_recorder::note_use(allocation& memory, pool& user, memory_use kind) {
    memory_.try_emplace(&memory, kept_memory{memory.shared_from_this()}).first->second.is_used = true;
    uses_.push_back({&memory, &user, kind});
}

// Most vectors that are made meanwhile are scratch, whose memory must be free to serve again.
void work_recorder::note_vector(const vector_storage& items) {
    const auto [place, is_first] = vectors_.try_emplace(vector_watch::key_of(items), items, operation_);
    if (is_first && predates(items)) place->second.begin();
}

std::shared_ptr<allocation> work_recorder::spare_scratch(const pool& source, std::size_t least,
                                                         std::size_t most) const {
    for (const auto& [address, kept] : memory_)
        if (kept.scratch_of == &source && kept.memory.use_count() == 1 && kept.memory->is_reusable() &&
            kept.memory->capacity() >= least && kept.memory->capacity() <= most)
            return kept.memory;
    return nullptr;
}

void work_recorder::note_scratch(const pool& source, const std::shared_ptr<allocation>& memory) {
    memory_.try_emplace(memory.get(), kept_memory{memory, &source});
}

bool work_recorder::predates(const vector_storage& items) const {
    return std::ranges::any_of(vector_watch::handles_of(items), [&](const auto& part) {
        const auto kept = memory_.find(part->memory().get());
        return part->memory() && (kept == memory_.end() || kept->second.scratch_of == nullptr);
    });
}

work_log work_recorder::finish() {
    for (const work_log::check& check : log_.checks)
        check("record");
    for (auto& [key, watch] : vectors_) {
        if (!watch.begin()) continue;
        watch.require_unchanged("record");
        log_.vectors.push_back(std::move(watch));
    }
    for (auto& [address, kept] : memory_)
        if (kept.is_used) log_.memory.push_back(std::move(kept.memory));
    vectors_.clear();
    memory_.clear();
    return std::move(log_);
}

void refuse_to_record(std::string_view call) {
    throw error(
        formatted("record: {} must wait for a device, so it cannot be recorded; call it between replays, "
                  "or leave its result in a device_scalar",
                  call));
}

} // namespace vex::detail
