#include "libraries/vexil/entries.hpp"

#include "libraries/libraries.hpp"

#include <vexil/context.hpp>

#include <sstream>

namespace bench {

library vexil_library(const std::string& name, const vex::backend::command_queue& home) {
    std::ostringstream description;
    description
        << home
        << "; sums and counts stay on the device where a call allows it; offsets are checked beforehand";
    std::ostringstream place;
    place << "Vexil in " << &home.context().state();
    return make_library(name, description.str(), vexil_entries{home, place.str()});
}

} // namespace bench
