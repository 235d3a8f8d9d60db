// CTest compiles this with the OpenCL and CUDA headers forced in before Vexil's, and again after them.
#include <vexil/vexil.hpp>

cl_ulong count_positive(const vex::vector<cl_float>& items) {
    return vex::Reductor<cl_ulong>(items.queue_list())(items > 0);
}
