// Thrust and Vexil take turns on one buffer. They share a stream, so neither needs to wait for the other.
#include "expect.hpp"

#include <vexil/cuda.hpp>
#include <vexil/vexil.hpp>

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/sequence.h>

int main() {
    cudaStream_t stream = nullptr;
    expect(cudaStreamCreate(&stream) == cudaSuccess);
    const auto on_stream = thrust::cuda::par_nosync.on(stream);

    thrust::device_vector<int> theirs(4);
    thrust::sequence(on_stream, theirs.begin(), theirs.end(), 1);

    const vex::command_queue queue = vex::adopt(stream);
    vex::vector<int> x = vex::adopt(queue, thrust::raw_pointer_cast(theirs.data()), theirs.size());
    x = x * x;
    thrust::reverse(on_stream, theirs.begin(), theirs.end());
    expect(x, {16, 9, 4, 1});

    vex::vector<int> sums;
    vex::inclusive_scan(x, sums);
    const int* first = sums(0).raw_ptr();
    const int total = thrust::reduce(on_stream, first, first + sums.size());
    expect(total == 16 + 25 + 29 + 30);

    expect(cudaStreamDestroy(stream) == cudaSuccess);
}
