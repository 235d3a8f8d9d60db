// Random expressions and pipelines of primitives. Their types are chosen at run time, so they call the
// library's untyped interface. Each step is repeated on the host.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"

#include <cstddef>

namespace test {

/// The seed picks the types, the size, the partitions, the schedule and the steps. A failure lists the steps.
verdict random_program_agrees(unsigned seed, std::size_t steps);

} // namespace test
