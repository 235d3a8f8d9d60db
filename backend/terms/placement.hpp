// Decides where in its function each step of a tape is computed.
//
// C++ has evaluated both sides of each if_else, && and ||. A value that may fault is computed only where it
// is needed, so in several branches if need be. One that merely costs much moves into a branch that has all
// its uses, and any other stays in the function's body.
#pragma once

#include "terms/tape.hpp"

#include <cstddef>
#include <vector>

namespace vex::detail {

/// Block 0 is the function's body, and the others are the sides of choices.
struct placed_step {
    std::size_t number; ///< on the tape
    std::size_t block;
    unsigned uses = 0;
    std::size_t branches = 0;          ///< of a choice: the first of its two blocks
    std::vector<std::size_t> inputs{}; ///< the placed steps that supply them
};

struct placement {
    std::vector<placed_step> steps;    ///< each comes before its inputs
    std::vector<std::size_t> outcomes; ///< the placed steps of the result, and then of each store
    std::size_t blocks = 1;
};

/// Throws if the function would be too deep or too long, or if it is in doubt whether an effect should
/// happen.
placement place_steps(const tape& steps);

} // namespace vex::detail
