// Devices, and the contexts that own their memory and programs. Both are shared handles.
#pragma once

#include <vexil/backend/native.hpp>
#include <vexil/backend/select.hpp>
#include <vexil/compiled/describe/device_traits.hpp>

#include <cstddef>
#include <iosfwd>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace vex {

namespace detail {
struct device_state;
struct context_state;
} // namespace detail

namespace backend {

/// A GPU, a CPU or an accelerator, as one backend offers it.
class device : public detail::native_access<device, _cl_device_id*, int> {
public:
    device() = default;
    /// @private
    explicit device(std::shared_ptr<detail::device_state> state) : state_(std::move(state)) {}

    template <detail::cl_wrapper_of<_cl_device_id*> Device>
    device(const Device& wrapper) : device(unwrap(wrapper())) {}

    /// What its driver calls it.
    const std::string& name() const { return traits().name; }
    /// Who made it.
    const std::string& vendor() const { return traits().vendor; }
    /// The name of its OpenCL platform, or of its backend.
    const std::string& platform() const { return traits().platform; }
    /// Its number of compute units.
    std::size_t multiprocessor_count() const { return traits().compute_units; }
    /// The largest block that it can launch.
    std::size_t max_threads_per_block() const { return traits().max_threads; }
    /// In bytes.
    std::size_t max_shared_memory_per_block() const { return traits().shared_bytes; }

    /// 32 on NVIDIA GPUs; 1 elsewhere.
    std::size_t warp_size() const { return traits().compute_capability > 0 ? 32 : 1; }

    /// (major, minor) on NVIDIA GPUs; (0, 0) elsewhere.
    std::tuple<int, int> compute_capability() const {
        return {traits().compute_capability / 10, traits().compute_capability % 10};
    }

    /// Why it cannot run Vexil's kernels, and what to do about that; empty if it can.
    std::string obstacle() const;

    bool operator==(const device& other) const;

    /// @private
    const detail::device_traits& traits() const;
    /// @private
    detail::device_state& state() const;
    /// @private
    detail::native_handle native(api wanted) const;
    /// @private
    static device adopt(const driver& source, detail::native_handle handle);

private:
    std::shared_ptr<detail::device_state> state_;
};

/// The owner of memory and programs on one device. Its queues can all use them.
class context : public detail::native_access<context, _cl_context*, CUctx_st*> {
public:
    context() = default;
    explicit context(const backend::device& on);
    /// @private
    explicit context(std::shared_ptr<detail::context_state> state) : state_(std::move(state)) {}

    /// A cl::Context of several devices stands for its first.
    template <detail::cl_wrapper_of<_cl_context*> Context>
    context(const Context& wrapper) : context(unwrap(wrapper())) {}

    /// The device that it is on.
    const backend::device& device() const;

    /// On CUDA, makes it this thread's current context, for your own calls. Ours do not need that.
    void set_current() const;

    bool operator==(const context& other) const { return state_ == other.state_; }

    /// @private
    detail::context_state& state() const;
    /// @private
    detail::native_handle native(api wanted) const;
    /// @private
    static context adopt(const driver& source, detail::native_handle handle);

private:
    std::shared_ptr<detail::context_state> state_;
};

} // namespace backend
} // namespace vex

// NOLINTBEGIN(bugprone-std-namespace-modification)
VEXIL_DETAIL_LIST_OF(device, _cl_device_id*);
VEXIL_DETAIL_LIST_OF(context, _cl_context*);
// NOLINTEND(bugprone-std-namespace-modification)

namespace vex {
namespace backend {

/// An order for the keys of a map.
struct compare_contexts {
    bool operator()(const context& a, const context& b) const;
};

/// The type of the driver's own handle of a device.
using device_id = device::raw_for<default_dialect>;
/// The same for a context.
using context_id = context::raw_for<default_dialect>;

/// Prints `NAME (PLATFORM)`.
std::ostream& operator<<(std::ostream& out, const device& shown);

/// Prints a numbered line per device.
std::ostream& operator<<(std::ostream& out, const std::vector<device>& devices);

/// Every available device of a driver. Throws if the driver itself is missing.
std::vector<device> all_devices(const driver& source = default_driver());

} // namespace backend

using backend::device;

} // namespace vex
