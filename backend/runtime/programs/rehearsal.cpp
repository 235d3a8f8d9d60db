#include "runtime/programs/rehearsal.hpp"

#include <exception>

namespace vex::detail {

rehearsal::builds rehearsal::hold_all() {
    builds all;
    const unrecorded apart;
    builds* const earlier = std::exchange(wanted_, &all);
    for (rehearsal* each = innermost_; each != nullptr; each = each->outer_) {
        try {
            const work_recorder thrown_away;
            if (const auto work = std::exchange(each->work_, nullptr)) work();
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): a real fault will recur in the work
        }
    }
    wanted_ = earlier;
    return all;
}

} // namespace vex::detail
