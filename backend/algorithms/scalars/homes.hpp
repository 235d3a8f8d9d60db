// A replay must find each device_scalar in one place, round after round: its home. While the calls are
// recorded, a scalar's value starts as its home and changes as usual. A last kernel stores the final values
// in the homes.
#pragma once

#include "algorithms/scalars/scalar_state.hpp"

#include <memory>
#include <vector>

namespace vex::detail {

using scalar_list = std::vector<std::shared_ptr<scalar_state>>;

/// The scalars that the thread meets while it records. Afterwards they have the values that they had before.
class scalar_homes {
public:
    /// Scalars that have no queues get these.
    explicit scalar_homes(const queue_list& queues);
    scalar_homes(const scalar_homes&) = delete;
    scalar_homes& operator=(const scalar_homes&) = delete;
    ~scalar_homes();

    // These do nothing unless the thread records.
    static void note_use(const std::shared_ptr<scalar_state>& scalar);
    static void note_new(const std::shared_ptr<scalar_state>& scalar);

    /// Stores the values in the homes, ahead of a replay that uses these scalars. It may be recorded itself.
    static void bring_home(const scalar_list& scalars);

    /// Records what ends a round, and returns the scalars that are still alive.
    scalar_list end_round();

    /// Compiles what the first bring_home() will need. Call it once the thread no longer records.
    void prepare_first_replay() const;

private:
    struct met_scalar {
        std::weak_ptr<scalar_state> scalar;
        std::shared_ptr<scalar_state>
            kept; ///< null if it is younger than the recording, and so may die in it
        resident_data before;
    };

    void make_home(scalar_state& scalar) const;

    const queue_list& queues_;
    std::vector<met_scalar> met_;
};

} // namespace vex::detail
