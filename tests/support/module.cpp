// A shared library with its own copy of Vexil, which the lifetime suite loads and unloads.
#include "support/backends.hpp"

#include <vexil/vexil.hpp>

#include <cstddef>

/// Counts to `limit` on a device, and leaves statics for the unloading to destroy.
extern "C" int vexil_test_count(int limit) {
    static const vex::Context context(test::driver(), test::wanted_devices() && vex::Filter::Count(1));
    static vex::vector<int> counts(context, static_cast<std::size_t>(limit));
    vex::inclusive_scan(1, counts);
    return counts[counts.size() - 1];
}
