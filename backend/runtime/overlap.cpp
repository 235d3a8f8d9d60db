#include "runtime/overlap.hpp"

namespace vex::detail {

bool overlap(const buffer& a, const buffer& b) {
    return a.memory() && a.memory() == b.memory() && a.offset() < b.offset() + b.bytes() &&
           b.offset() < a.offset() + a.bytes();
}

bool begin_together(const buffer& a, const buffer& b) {
    return a.memory() == b.memory() && a.offset() == b.offset();
}

} // namespace vex::detail
