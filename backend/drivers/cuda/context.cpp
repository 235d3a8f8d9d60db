// Loads CUDA programs and launches their kernels.
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "drivers/cuda/nvrtc.hpp"
#include "drivers/cuda/objects.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <limits>
#include <sstream>

namespace vex::detail::cuda {

/// A stored program is its signatures, a zero byte, and the image that the driver loads.
class loaded_module {
public:
    loaded_module(const context_ref& context, const std::string& stored)
        : handle_(context, api().cuModuleUnload), signatures_(stored.substr(0, stored.find('\0'))),
          image_(stored.substr(stored.find('\0') + 1)) {
        context->call("cuModuleLoadData", api().cuModuleLoadData, handle_.receiver(), image_.c_str());
    }
    loaded_module(const loaded_module&) = delete;
    loaded_module& operator=(const loaded_module&) = delete;

    // Its kernels may still be queued.
    ~loaded_module() { context().synchronize(); }

    const held_context& context() const { return *handle_.context(); }
    CUmodule get() const { return handle_.get(); }
    std::string binary() const { return signatures_ + '\0' + image_; }

    std::size_t parameter_count(const std::string& kernel) const {
        std::istringstream lines(signatures_);
        std::string name;
        std::size_t count = 0;
        while (lines >> name >> count && name != kernel) {
        }
        return count;
    }

    bool awaits_earlier_kernels(const std::string& kernel) const {
        return signatures_.find(awaiting_line(kernel)) != std::string::npos;
    }

private:
    owned<CUmodule> handle_;
    std::string signatures_;
    std::string image_;
};

function::function(std::shared_ptr<const loaded_module> code, const std::string& name)
    : module_(std::move(code)), name_(name),
      may_start_early_(api().has_newer_functions() && module_->awaits_earlier_kernels(name)) {
    const held_context& held = module_->context();
    held.call(formatted("looking up the kernel {}", name).c_str(), api().cuModuleGetFunction, &function_,
              module_->get(), name.c_str());
    parameter_sizes_.resize(module_->parameter_count(name));
    if (api().parameter_info == nullptr) return;

    std::size_t offset = 0;
    for (std::size_t i = 0; i < parameter_sizes_.size(); ++i)
        held.call("cuFuncGetParamInfo", api().parameter_info, function_, i, &offset, &parameter_sizes_[i]);
}

driver::function_limits function::limits() const {
    const auto attribute = [&](CUfunction_attribute what) {
        int value = 0;
        module_->context().call("cuFuncGetAttribute", api().cuFuncGetAttribute, &value, what, function_);
        return static_cast<std::size_t>(value);
    };
    return {attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 32,
            attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)};
}

// The driver reads as many bytes as the kernel wants, whatever it was given.
void function::check_arguments(std::span<const std::size_t> sizes) const {
    if (sizes.size() != parameter_sizes_.size())
        throw backend::error(formatted("kernel {}: {} arguments for {} parameters", name_, sizes.size(),
                                       parameter_sizes_.size()));
    if (api().parameter_info == nullptr || std::ranges::equal(sizes, parameter_sizes_)) return;
    const auto [given, wanted] = std::ranges::mismatch(sizes, parameter_sizes_);
    throw backend::error(formatted("argument {} of the kernel {} has {} bytes, but its parameter has {}",
                                   given - sizes.begin() + 1, name_, *given, *wanted));
}

// A kernel gets over 48 KiB only once it has asked.
void function::allow_shared(std::size_t bytes) const {
    const std::scoped_lock lock(allowing_);
    if (bytes <= allowed_shared_bytes_) return;
    module_->context().call("asking for shared memory", api().cuFuncSetAttribute, function_,
                            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(bytes));
    allowed_shared_bytes_ = bytes;
}

void function::launch(CUstream stream, const driver::grid& shape,
                      std::span<const driver::argument> arguments) const {
    short_list<CUdeviceptr> addresses(arguments.size());
    short_list<void*> values;
    short_list<std::size_t> sizes;
    std::size_t shared_bytes = 0;
    for (const driver::argument& argument : arguments) {
        if (argument.what == driver::argument::kind::shared_memory) {
            shared_bytes += argument.bytes;
            continue;
        }
        CUdeviceptr& address = addresses[values.size()];
        if (argument.buffer != nullptr) address = address_of(*argument.buffer) + argument.offset;
        const bool is_buffer = argument.what == driver::argument::kind::buffer;
        values.push_back(is_buffer ? &address : const_cast<void*>(argument.value));
        sizes.push_back(is_buffer ? sizeof address : argument.bytes);
    }
    check_arguments({sizes.data(), sizes.size()});
    if (shared_bytes > 0) allow_shared(shared_bytes);

    // An extent that does not fit becomes one that the driver refuses.
    const auto narrow = [](std::size_t extent) {
        return static_cast<unsigned>(std::min<std::size_t>(extent, std::numeric_limits<unsigned>::max()));
    };
    const auto& [blocks, threads] = shape;
#if VEXIL_CUDA_HAS_12_4
    if (may_start_early_) {
        CUlaunchAttribute early{};
        early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        early.value.programmaticStreamSerializationAllowed = 1;
        const CUlaunchConfig config{narrow(blocks[0]),
                                    narrow(blocks[1]),
                                    narrow(blocks[2]),
                                    narrow(threads[0]),
                                    narrow(threads[1]),
                                    narrow(threads[2]),
                                    narrow(shared_bytes),
                                    stream,
                                    &early,
                                    1};
        return module_->context().call("cuLaunchKernelEx", api().cuLaunchKernelEx, &config, function_,
                                       values.data(), nullptr);
    }
#endif
    module_->context().call("cuLaunchKernel", api().cuLaunchKernel, function_, narrow(blocks[0]),
                            narrow(blocks[1]), narrow(blocks[2]), narrow(threads[0]), narrow(threads[1]),
                            narrow(threads[2]), narrow(shared_bytes), stream, values.data(), nullptr);
}

namespace {

class program final : public driver::program {
public:
    program(const context_ref& context, const std::string& stored)
        : module_(std::make_shared<loaded_module>(context, stored)) {}
    native_handle handle() const override { return to_handle(module_->get()); }
    std::unique_ptr<driver::function> find(const std::string& name) const override {
        return std::make_unique<function>(module_, name);
    }
    std::string binary() const override { return module_->binary(); }

private:
    std::shared_ptr<const loaded_module> module_;
};

} // namespace

void context::make_current() const {
    check(api().cuCtxSetCurrent(context_->get()), "cuCtxSetCurrent");
}

std::unique_ptr<driver::program> context::compile(const std::string& text, const std::string& options) {
    const compilation compiled = cuda::compile(text, options, traits_);
    return load(compiled.signatures + '\0' + compiled.binary, options);
}

std::unique_ptr<driver::program> context::load(const std::string& binary, const std::string&) {
    return std::make_unique<program>(context_, binary);
}

} // namespace vex::detail::cuda
