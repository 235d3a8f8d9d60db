// Fourier transforms and convolutions, with the functions of complex numbers that go with them.
#pragma once

#include <vexil/complex.hpp>
#include <vexil/fft/functions.hpp>
#include <vexil/fft/plan.hpp>
#include <vexil/multi_array.hpp>
