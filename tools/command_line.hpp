#pragma once

#include <stdexcept>

namespace command {

/// The arguments make no sense, so nothing was done.
class usage_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Does what the arguments ask for, or throws.
void run(int argc, const char* const* argv);

} // namespace command
