// What the files of the CUDA driver share.
#pragma once

#include "cuda/api.hpp"
#include "driver/driver.hpp"

namespace vex::detail::cuda {

using context_ref = std::shared_ptr<const primary_context>;

/// Owns a driver handle, and keeps its context alive. A failure to destroy it is ignored: at exit the driver
/// may be gone already.
template <class Handle>
class owned {
public:
    owned(context_ref context, CUresult (*destroy)(Handle))
        : context_(std::move(context)), destroy_(destroy) {}
    owned(const owned&) = delete;
    owned& operator=(const owned&) = delete;
    ~owned() {
        if (handle_ != Handle{}) context_->attempt(destroy_, handle_);
    }

    const context_ref& context() const { return context_; }
    Handle get() const { return handle_; }

    /// Where a creating call puts the handle.
    Handle* receiver() { return &handle_; }

private:
    context_ref context_;
    CUresult (*destroy_)(Handle);
    Handle handle_{};
};

class memory final : public driver::memory {
public:
    memory(const context_ref& context, std::size_t bytes);
    ~memory() override;
    CUdeviceptr address() const { return address_.get(); }

private:
    owned<CUdeviceptr> address_;
};

inline CUdeviceptr address_of(const driver::memory& buffer) {
    return static_cast<const memory&>(buffer).address();
}

class loaded_module;

class function final : public driver::function {
public:
    function(std::shared_ptr<const loaded_module> code, const std::string& name);
    driver::function_limits limits() const override;
    void launch(CUstream stream, const driver::grid& shape,
                std::span<const driver::argument> arguments) const;

private:
    void check_arguments(const std::vector<std::size_t>& sizes) const;

    std::shared_ptr<const loaded_module> module_;
    std::string name_;
    CUfunction function_ = nullptr;
    std::vector<std::size_t> parameter_sizes_;
};

std::shared_ptr<driver::context> make_context(CUdevice device, const device_traits& traits);
std::unique_ptr<driver::stream> make_stream(const context_ref& context);

} // namespace vex::detail::cuda
