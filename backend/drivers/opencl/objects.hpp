// What the files of the OpenCL driver share. OpenCL objects keep their context alive by themselves.
#pragma once

#include "drivers/driver.hpp"
#include "drivers/opencl/api.hpp"

#include <map>
#include <mutex>
#include <utility>

namespace vex::detail::opencl {

class function final : public driver::function {
public:
    function(cl_program program, cl_device_id device, const std::string& name);
    native_handle handle() const override { return to_handle(kernel_.get()); }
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

using owned_buffer = owned<cl_mem, clReleaseMemObject>;

class memory final : public driver::memory {
public:
    explicit memory(cl_mem created, void* shared = nullptr) : buffer_(created), shared_(shared) {}
    native_handle handle() const override { return to_handle(buffer_.get()); }
    native_handle window(std::size_t offset, std::size_t bytes) const override;
    std::uintptr_t shared_address() const override { return to_handle(shared_); }

private:
    owned_buffer buffer_;
    void* shared_;
    mutable std::mutex mutex_;
    mutable std::map<std::pair<std::size_t, std::size_t>, owned_buffer> windows_; ///< by offset and size
};

inline cl_mem handle_of(const driver::memory& buffer) {
    return from_handle<cl_mem>(buffer.handle());
}

/// A buffer over shared virtual memory, which lasts as long as the buffer. Throws if the device has none.
std::unique_ptr<memory> make_shared_memory(cl_context context, cl_device_id device, std::size_t bytes);

/// Throws unless the offset is aligned as the device demands.
owned_buffer make_sub_buffer(cl_mem whole, std::size_t offset, std::size_t bytes);

class event final : public driver::event {
public:
    event(cl_event created, cl_context in) : event_(created), context_(in) {}
    native_handle handle() const override { return to_handle(event_.get()); }
    cl_context context() const { return context_; }
    void wait() const override;
    bool is_complete() const override;

private:
    owned<cl_event, clReleaseEvent> event_;
    cl_context context_;
};

class program final : public driver::program {
public:
    program(cl_program created, cl_device_id device) : program_(created), device_(device) {}
    native_handle handle() const override { return to_handle(program_.get()); }
    void build(const std::string& options);
    std::unique_ptr<driver::function> find(const std::string& name) const override;
    std::string binary() const override;

private:
    owned<cl_program, clReleaseProgram> program_;
    cl_device_id device_;
};

class context final : public driver::context {
public:
    context(cl_context created, cl_device_id device, device_traits traits)
        : context_(created), device_(device), traits_(std::move(traits)) {}
    native_handle handle() const override { return to_handle(get()); }
    cl_context get() const { return context_.get(); }
    cl_device_id device() const { return device_; }
    const device_traits& traits() const { return traits_; }

    std::unique_ptr<driver::stream> make_stream(std::uint64_t properties) override;
    std::unique_ptr<driver::program> compile(const std::string& text, const std::string& options) override;
    std::unique_ptr<driver::program> load(const std::string& binary, const std::string& options) override;

private:
    std::unique_ptr<driver::program> build(cl_program created, const std::string& options) const;
    const char* quiet_options() const;

    owned<cl_context, clReleaseContext> context_;
    cl_device_id device_;
    device_traits traits_;
};

/// Why the device cannot run kernels correctly; empty if it can.
std::string obstacle_to(const device_traits& device, cl_bool has_compiler);

std::unique_ptr<driver::device> wrap_device(cl_device_id id);

/// Takes over one reference to the queue.
std::unique_ptr<driver::stream> wrap_queue(cl_command_queue queue, const context& in);

const driver::importer& importer();

} // namespace vex::detail::opencl
