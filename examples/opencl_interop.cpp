// A program that has its own OpenCL queue and buffer lends them to Vexil, and reads a result that Vexil made.
#include "expect.hpp"

#include <vexil/opencl.hpp>
#include <vexil/vexil.hpp>

#include <vector>

int main() {
    const cl::Device device = vex::device_list(vex::Filter::Env).at(0);
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    std::vector<int> host{1, 2, 3, 4};
    const std::size_t bytes = host.size() * sizeof(int);
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, bytes, host.data());

    vex::vector<int> x(queue, buffer);
    x *= 10;
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host.data());
    expect(host == std::vector{10, 20, 30, 40});

    const vex::vector<int> same = vex::adopt<int>(vex::adopt(queue()), buffer()); // from the C API's handles
    const vex::vector<int> halves = same / 2;
    queue.enqueueReadBuffer(halves(0).raw_buffer(), CL_TRUE, 0, bytes, host.data());
    expect(host == std::vector{5, 10, 15, 20});
}
