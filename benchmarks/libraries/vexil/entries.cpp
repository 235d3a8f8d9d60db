#include "libraries/vexil/entries.hpp"

#include "libraries/libraries.hpp"

#include <vexil/context.hpp>

#include <sstream>

namespace bench {

library vexil_library(const std::string& name, const vex::backend::context& context) {
    const vex::command_queue home(context);
    std::ostringstream description;
    description << home << "; sums and counts return to the host";
    return make_library(name, description.str(), vexil_entries{home, name});
}

} // namespace bench
