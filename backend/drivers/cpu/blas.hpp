// Products of matrices by OpenBLAS. It is loaded by the first of them, since it starts threads of its own.
#pragma once

#include "drivers/driver.hpp"

namespace vex::detail::cpu {

/// False if the build or this machine has no OpenBLAS.
bool blas_multiplies(driver::number_format format);

void multiply_by_blas(const driver::matrix_product& product);

} // namespace vex::detail::cpu
