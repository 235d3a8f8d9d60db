#include "launch/schedule.hpp"

#include "base/environment.hpp"
#include "base/text.hpp"
#include "launch/known_launches.hpp"
#include "launch/tuning.hpp"
#include "runtime/queues/state.hpp"

namespace vex::detail {
namespace {

std::optional<schedule> schedule_from_environment() {
    const auto name = environment_text("VEXIL_SCHEDULE");
    if (!name) return std::nullopt;
    if (*name == "look_back") return schedule::look_back;
    if (*name == "two_pass") return schedule::two_pass;
    if (*name == "chunks") return schedule::chunks;
    throw error(formatted("VEXIL_SCHEDULE is '{}'; it must be look_back, two_pass or chunks", *name));
}

struct queue_choices {
    overrides choices{.forced_schedule = schedule_from_environment()};
    known_launches launches{};
};

queue_choices& choices_of(const backend::command_queue& queue) {
    queue_state& state = queue.state();
    if (state.engine_choices == nullptr) state.engine_choices = &state.engine_objects.get<queue_choices>();
    return *static_cast<queue_choices*>(state.engine_choices.load());
}

} // namespace

void set_overrides(const backend::command_queue& queue, const overrides& choices) {
    choices_of(queue).choices = choices;
    choices_of(queue).launches.clear();
}

const overrides& overrides_of(const backend::command_queue& queue) {
    return choices_of(queue).choices;
}

known_launches& known_launches_of(const backend::command_queue& queue) {
    return choices_of(queue).launches;
}

// OpenCL 1.2 promises no progress between blocks, so they wait for each other only where the hardware does.
schedule schedule_of(const backend::command_queue& queue) {
    const device_traits& device = queue.device().traits();
    if (most_threads(device) < warp_threads) return schedule::chunks;
    if (const auto forced = overrides_of(queue).forced_schedule) return *forced;
    if (device.is_host()) return device.has_wide_atomics ? schedule::chunks : schedule::two_pass;
    return device.blocks_make_progress ? schedule::look_back : schedule::two_pass;
}

} // namespace vex::detail
