// Builds OpenCL programs and launches their kernels.
#include "core/concat.hpp"
#include "opencl/objects.hpp"

#include <vexil/error.hpp>

#include <utility>

namespace vex::detail::opencl {

function::function(cl_program program, cl_device_id device, const std::string& name)
    : kernel_(create(concat("looking up the kernel ", name).c_str(), clCreateKernel, program, name.c_str())),
      device_(device), name_(name),
      parameters_(query<cl_uint>(clGetKernelInfo, kernel_.get(), CL_KERNEL_NUM_ARGS)) {}

driver::function_limits function::limits() const {
    cl_kernel kernel = kernel_.get();
    return {query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device_, CL_KERNEL_WORK_GROUP_SIZE),
            query<std::size_t>(clGetKernelWorkGroupInfo, kernel, device_,
                               CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
            query<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device_, CL_KERNEL_LOCAL_MEM_SIZE)};
}

bool function::enqueue(cl_command_queue queue, const driver::grid& shape,
                       std::span<const driver::argument> arguments) const {
    if (arguments.size() != parameters_)
        throw backend::error(
            concat("kernel ", name_, ": ", arguments.size(), " arguments for ", parameters_, " parameters"),
            CL_INVALID_KERNEL_ARGS);

    std::array<std::size_t, 3> global{};
    for (std::size_t axis = 0; axis < 3; ++axis)
        global[axis] = shape.blocks[axis] * shape.threads[axis];

    const std::scoped_lock lock(arguments_);
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        const driver::argument& argument = arguments[i];
        cl_mem buffer = argument.buffer != nullptr ? handle_of(*argument.buffer) : nullptr;
        const cl_int status =
            argument.what == driver::argument::kind::buffer
                ? clSetKernelArg(kernel_.get(), i, sizeof(cl_mem), static_cast<const void*>(&buffer))
                : clSetKernelArg(kernel_.get(), i, argument.bytes, argument.value);
        if (status != CL_SUCCESS) check(status, concat("argument ", i + 1, " of the kernel ", name_).c_str());
    }
    check(clEnqueueNDRangeKernel(queue, kernel_.get(), 3, nullptr, global.data(), shape.threads.data(), 0,
                                 nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    return !std::exchange(has_run_, true);
}

namespace {

class program final : public driver::program {
public:
    program(cl_program created, cl_device_id device) : program_(created), device_(device) {}

    void build(const std::string& options) {
        const cl_int status = clBuildProgram(program_.get(), 1, &device_, options.c_str(), nullptr, nullptr);
        if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
            throw backend::build_error(
                query<std::string>(clGetProgramBuildInfo, program_.get(), device_, CL_PROGRAM_BUILD_LOG),
                status);
        check(status, "clBuildProgram");
    }

    std::unique_ptr<driver::function> find(const std::string& name) const override {
        return std::make_unique<function>(program_.get(), device_, name);
    }

    std::string binary() const override {
        std::string bytes(query<std::size_t>(clGetProgramInfo, program_.get(), CL_PROGRAM_BINARY_SIZES),
                          '\0');
        char* target = bytes.data();
        check(clGetProgramInfo(program_.get(), CL_PROGRAM_BINARIES, sizeof target,
                               static_cast<void*>(&target), nullptr),
              "clGetProgramInfo");
        return bytes;
    }

private:
    owned<cl_program, clReleaseProgram> program_;
    cl_device_id device_;
};

class context final : public driver::context {
public:
    context(cl_device_id device, device_traits traits)
        : context_(create("clCreateContext", clCreateContext, nullptr, 1, &device, nullptr, nullptr)),
          device_(device), traits_(std::move(traits)) {}

    std::unique_ptr<driver::stream> make_stream(std::uint64_t properties) override {
        return opencl::make_stream(context_.get(), device_, traits_, properties);
    }

    std::unique_ptr<driver::program> compile(const std::string& text, const std::string& options) override {
        const char* source = text.c_str();
        return build(create("clCreateProgramWithSource", clCreateProgramWithSource, context_.get(), 1,
                            &source, nullptr),
                     options);
    }

    std::unique_ptr<driver::program> load(const std::string& binary, const std::string& options) override {
        const std::size_t size = binary.size();
        const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
        return build(create("clCreateProgramWithBinary", clCreateProgramWithBinary, context_.get(), 1,
                            &device_, &size, &bytes, nullptr),
                     options);
    }

private:
    std::unique_ptr<driver::program> build(cl_program created, const std::string& options) const {
        auto built = std::make_unique<program>(created, device_);
        built->build(concat(options.find("-cl-std=") == std::string::npos ? "-cl-std=CL1.2 " : "", "-w ",
                            options, quiet_options()));
        return built;
    }

    /// PoCL's compiler prints a count of errors to stderr unless carets are off. PoCL has no option for that,
    /// but hands on a definition whole, and its compiler reads the tab as the start of another option.
    const char* quiet_options() const {
        return traits_.platform == "Portable Computing Language" ? " -DVEXIL_QUIET\t-fno-caret-diagnostics"
                                                                 : "";
    }

    owned<cl_context, clReleaseContext> context_;
    cl_device_id device_;
    device_traits traits_;
};

} // namespace

std::shared_ptr<driver::context> make_context(cl_device_id device, const device_traits& traits) {
    return std::make_shared<context>(device, traits);
}

} // namespace vex::detail::opencl
