// What the files of the CUDA driver share.
#pragma once

#include "drivers/cuda/api.hpp"
#include "drivers/driver.hpp"

#include <mutex>

namespace vex::detail::cuda {

using context_ref = std::shared_ptr<const held_context>;

/// Owns a driver handle, and keeps its context alive. A failure to destroy it is ignored: at exit the driver
/// may be gone already.
template <class Handle>
class owned {
public:
    owned(context_ref context, CUresult (*destroy)(Handle))
        : context_(std::move(context)), destroy_(destroy) {}

    /// The caller's handle, which is never destroyed.
    owned(context_ref context, Handle lent) : context_(std::move(context)), handle_(lent) {}

    owned(const owned&) = delete;
    owned& operator=(const owned&) = delete;
    ~owned() {
        if (!is_lent() && handle_ != Handle{}) context_->attempt(destroy_, handle_);
    }

    const context_ref& context() const { return context_; }
    Handle get() const { return handle_; }
    bool is_lent() const { return destroy_ == nullptr; }

    /// Where a creating call puts the handle.
    Handle* receiver() { return &handle_; }

private:
    context_ref context_;
    CUresult (*destroy_)(Handle) = nullptr;
    Handle handle_{};
};

inline CUdeviceptr address_of(const driver::memory& buffer) {
    return buffer.handle();
}

class event final : public driver::event {
public:
    /// Completes when the work that is in the stream now has.
    event(const context_ref& context, CUstream stream);
    event(const context_ref& context, CUevent lent) : event_(context, lent) {}
    native_handle handle() const override { return to_handle(event_.get()); }
    void wait() const override;

private:
    owned<CUevent> event_;
};

class loaded_module;

class function final : public driver::function {
public:
    function(std::shared_ptr<const loaded_module> code, const std::string& name);
    native_handle handle() const override { return to_handle(function_); }
    driver::function_limits limits() const override;
    void launch(CUstream stream, const driver::grid& shape,
                std::span<const driver::argument> arguments) const;

private:
    void check_arguments(std::span<const std::size_t> sizes) const;
    void allow_shared(std::size_t bytes) const;

    std::shared_ptr<const loaded_module> module_;
    std::string name_;
    CUfunction function_ = nullptr;
    std::vector<std::size_t> parameter_sizes_;
    bool may_start_early_; ///< before the kernel ahead of it has ended
    mutable std::mutex allowing_;
    mutable std::size_t allowed_shared_bytes_ = 0;
};

class context final : public driver::context {
public:
    context(context_ref held, device_traits traits) : context_(std::move(held)), traits_(std::move(traits)) {}
    native_handle handle() const override { return to_handle(context_->get()); }
    const context_ref& held() const { return context_; }

    std::unique_ptr<driver::stream> make_stream(std::uint64_t properties) override;
    void make_current() const override;
    std::unique_ptr<driver::program> compile(const std::string& text, const std::string& options) override;
    std::unique_ptr<driver::program> load(const std::string& binary, const std::string& options) override;

private:
    context_ref context_;
    device_traits traits_;
};

std::unique_ptr<driver::device> wrap_device(CUdevice id);
std::unique_ptr<driver::stream> borrow_stream(const context_ref& context, CUstream lent);

// As the stream's methods. `capturer` is a new stream, which no other thread can queue work on.
std::unique_ptr<driver::graph> capture_rounds(std::unique_ptr<driver::stream> capturer,
                                              const context_ref& context, const driver::stream_work& work,
                                              std::size_t rounds);
std::unique_ptr<driver::graph> capture_loop(std::unique_ptr<driver::stream> capturer,
                                            const context_ref& context, const driver::stream_work& test,
                                            const driver::stream_work& work);

const driver::importer& importer();

} // namespace vex::detail::cuda
