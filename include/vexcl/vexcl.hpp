// All of Vexil under VexCL's name, and what exists only for the sake of VexCL's programs.
#include <vexcl/detail/all.hpp>
