// What each of VexCL's header names gives: all of Vexil, and the other headers that VexCL's programs use
// without including them.
#pragma once

// First, so that the driver's header chooses the version of OpenCL.
#if defined(VEXCL_BACKEND_OPENCL) || !(defined(VEXCL_BACKEND_CUDA) || defined(VEXCL_BACKEND_JIT))
#include <vexcl/detail/images.hpp>
#elif defined(VEXCL_BACKEND_CUDA)
#include <vexcl/detail/textures.hpp>
#endif

#include <vexcl/detail/backend_names.hpp>
#include <vexcl/detail/conversion_traits.hpp>
#include <vexcl/detail/generator.hpp>
#include <vexcl/detail/host_builtins.hpp>
#include <vexcl/detail/mba.hpp>
#include <vexcl/detail/odeint.hpp>
#include <vexcl/detail/proto_names.hpp>
#include <vexcl/detail/traits.hpp>
#include <vexil/fft/functions.hpp>
#include <vexil/fft/plan.hpp>
#include <vexil/vexil.hpp>

#include <boost/fusion/include/at_c.hpp>
#include <boost/fusion/include/vector.hpp>
#include <boost/fusion/include/vector_tie.hpp>
#include <boost/math/constants/constants.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <stack>

#include <sys/time.h>
