// Builds OpenCL programs and launches their kernels.
#include "base/text.hpp"
#include "drivers/opencl/objects.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <utility>

namespace vex::detail::opencl {

function::function(cl_program program, cl_device_id device, const std::string& name)
    : kernel_(
          create(formatted("looking up the kernel {}", name).c_str(), clCreateKernel, program, name.c_str())),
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
            formatted("kernel {}: {} arguments for {} parameters", name_, arguments.size(), parameters_),
            CL_INVALID_KERNEL_ARGS);

    std::array<std::size_t, 3> global{};
    for (std::size_t axis = 0; axis < 3; ++axis)
        global[axis] = shape.blocks[axis] * shape.threads[axis];

    std::vector<owned_buffer> sub_buffers;
    const std::scoped_lock lock(arguments_);
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        const driver::argument& argument = arguments[i];
        cl_mem buffer = argument.buffer != nullptr ? handle_of(*argument.buffer) : nullptr;
        if (argument.offset != 0)
            buffer = sub_buffers.emplace_back(make_sub_buffer(buffer, argument.offset, argument.bytes)).get();
        const cl_int status =
            argument.what == driver::argument::kind::buffer
                ? clSetKernelArg(kernel_.get(), i, sizeof(cl_mem), static_cast<const void*>(&buffer))
                : clSetKernelArg(kernel_.get(), i, argument.bytes, argument.value);
        if (status != CL_SUCCESS)
            check(status, formatted("argument {} of the kernel {}", i + 1, name_).c_str());
    }
    check(clEnqueueNDRangeKernel(queue, kernel_.get(), 3, nullptr, global.data(), shape.threads.data(), 0,
                                 nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    return !std::exchange(has_run_, true);
}

void program::build(const std::string& options) {
    const cl_int status = clBuildProgram(program_.get(), 1, &device_, options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
        throw backend::build_error(
            query<std::string>(clGetProgramBuildInfo, program_.get(), device_, CL_PROGRAM_BUILD_LOG), status);
    check(status, "clBuildProgram");
}

std::unique_ptr<driver::function> program::find(const std::string& name) const {
    return std::make_unique<function>(program_.get(), device_, name);
}

// A program has a binary for each device of its context, though it was built for one. Drivers disagree on
// whether they list the others, so the sizes say which is ours.
std::string program::binary() const {
    std::vector<std::size_t> sizes(query<cl_uint>(clGetProgramInfo, program_.get(), CL_PROGRAM_NUM_DEVICES));
    check(clGetProgramInfo(program_.get(), CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t),
                           sizes.data(), nullptr),
          "clGetProgramInfo");
    const auto built = std::ranges::max_element(sizes);
    std::string bytes(*built, '\0');
    std::vector<char*> targets(sizes.size());
    targets[static_cast<std::size_t>(built - sizes.begin())] = bytes.data();
    check(clGetProgramInfo(program_.get(), CL_PROGRAM_BINARIES, targets.size() * sizeof(char*),
                           static_cast<void*>(targets.data()), nullptr),
          "clGetProgramInfo");
    return bytes;
}

std::unique_ptr<driver::stream> context::make_stream(std::uint64_t properties) {
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        throw error(
            "command_queue: Vexil needs in-order queues; leave out CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    return wrap_queue(create("clCreateCommandQueue", clCreateCommandQueue, get(), device_, properties),
                      *this);
}

std::unique_ptr<driver::program> context::compile(const std::string& text, const std::string& options) {
    const char* source = text.c_str();
    // The prelude silences warnings itself, and makes errors of some, which -w would undo.
    const bool silences_itself = text.find("#pragma clang diagnostic ignored") != std::string::npos;
    return build(create("clCreateProgramWithSource", clCreateProgramWithSource, get(), 1, &source, nullptr),
                 silences_itself ? options : "-w " + options);
}

std::unique_ptr<driver::program> context::load(const std::string& binary, const std::string& options) {
    const std::size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    return build(create("clCreateProgramWithBinary", clCreateProgramWithBinary, get(), 1, &device_, &size,
                        &bytes, nullptr),
                 options);
}

std::unique_ptr<driver::program> context::build(cl_program created, const std::string& options) const {
    auto built = std::make_unique<program>(created, device_);
    built->build(formatted("{}{}{}", options.find("-cl-std=") == std::string::npos ? "-cl-std=CL1.2 " : "",
                           options, quiet_options()));
    return built;
}

// PoCL's compiler prints a count of errors to stderr unless carets are off. PoCL has no option for that, but
// hands on a definition whole, and its compiler reads the tab as the start of another option.
const char* context::quiet_options() const {
    return traits_.platform == "Portable Computing Language" ? " -DVEXIL_QUIET\t-fno-caret-diagnostics" : "";
}

} // namespace vex::detail::opencl
