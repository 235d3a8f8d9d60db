#include <vexcl/detail/all.hpp>
