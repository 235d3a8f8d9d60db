// Devices, and the contexts that own their memory and programs. Both are shared handles.
#pragma once

#include <vexil/backend/select.hpp>
#include <vexil/detail/device_traits.hpp>

#include <cstddef>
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

class device {
public:
    device() = default;
    explicit device(std::shared_ptr<detail::device_state> state) : state_(std::move(state)) {}

    const std::string& name() const { return traits().name; }
    const std::string& vendor() const { return traits().vendor; }
    const std::string& platform() const { return traits().platform; }
    std::size_t multiprocessor_count() const { return traits().compute_units; }
    std::size_t max_threads_per_block() const { return traits().max_threads; }
    std::size_t max_shared_memory_per_block() const { return traits().shared_bytes; }

    /// (major, minor) on NVIDIA GPUs; (0, 0) elsewhere.
    std::tuple<int, int> compute_capability() const {
        return {traits().compute_capability / 10, traits().compute_capability % 10};
    }

    const detail::device_traits& traits() const;
    detail::device_state& state() const;

private:
    std::shared_ptr<detail::device_state> state_;
};

class context {
public:
    context() = default;
    explicit context(const backend::device& on);

    const backend::device& device() const;
    detail::context_state& state() const;
    bool operator==(const context&) const = default;

private:
    std::shared_ptr<detail::context_state> state_;
};

/// Every available device of a driver. Throws if the driver itself is missing.
std::vector<device> all_devices(const driver& source = default_driver());

} // namespace backend

using backend::device;

} // namespace vex
