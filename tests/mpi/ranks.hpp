// What the tests under mpirun share. Every rank runs every case, and checks all of each result.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/mpi.hpp>

namespace test {

/// On one device for each rank. Its rounds are so small that most exchanges take several.
const vex::mpi::Context& world();

/// One that a test may break.
vex::mpi::Context make_world(const vex::mpi::options& chosen = {});

/// What reaches this rank during the work.
vex::mpi::traffic traffic_of(const vex::mpi::Context& context, const std::function<void()>& work);

/// The first rank's text.
std::string on_every_rank(std::string text);

} // namespace test
