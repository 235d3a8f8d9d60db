// The same program as vexil.cpp, with only the headers that it needs.
#define CL_TARGET_OPENCL_VERSION 120

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/system.hpp>

#include <cstdlib>
#include <vector>

int main() {
    namespace compute = boost::compute;
    compute::command_queue& queue = compute::system::default_queue();
    std::vector<float> host(1024, 1);
    const compute::vector<float> x(host, queue), z(host, queue);
    compute::vector<float> y(host.size(), queue.get_context());

    compute::transform(x.begin(), x.end(), z.begin(), y.begin(), compute::_1 + 2 * compute::_2, queue);

    compute::copy(y.begin(), y.end(), host.begin(), queue);
    return host.back() == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
