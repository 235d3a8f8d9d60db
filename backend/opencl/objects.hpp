// What the files of the OpenCL driver share. OpenCL objects keep their context alive by themselves.
#pragma once

#include "driver/driver.hpp"
#include "opencl/api.hpp"

#include <mutex>

namespace vex::detail::opencl {

class function final : public driver::function {
public:
    function(cl_program program, cl_device_id device, const std::string& name);
    driver::function_limits limits() const override;

    /// Returns true the first time.
    bool enqueue(cl_command_queue queue, const driver::grid& shape,
                 std::span<const driver::argument> arguments) const;

private:
    owned<cl_kernel, clReleaseKernel> kernel_;
    cl_device_id device_;
    std::string name_;
    std::size_t parameters_;
    mutable std::mutex arguments_; ///< they are state of the cl_kernel until it is enqueued
    mutable bool has_run_ = false;
};

struct memory final : driver::memory {
    explicit memory(cl_mem created) : handle(created) {}
    owned<cl_mem, clReleaseMemObject> handle;
};

inline cl_mem handle_of(const driver::memory& buffer) {
    return static_cast<const memory&>(buffer).handle.get();
}

std::shared_ptr<driver::context> make_context(cl_device_id device, const device_traits& traits);
std::unique_ptr<driver::stream> make_stream(cl_context context, cl_device_id device,
                                            const device_traits& traits, std::uint64_t properties);

} // namespace vex::detail::opencl
