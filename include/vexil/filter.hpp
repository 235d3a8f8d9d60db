// Filters choose the devices of a Context. Any callable `bool(const backend::device&)` is one.
#pragma once

#include <vexil/backend/device.hpp>
#include <vexil/compiled/base/digest.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

namespace vex {

/// Anything that can be called on a device, and says whether to take it.
template <class F>
concept device_filter = std::is_invocable_r_v<bool, std::decay_t<F>&, const backend::device&>;

/// The same test, as a trait.
template <class F>
struct is_device_filter : std::bool_constant<device_filter<F>> {};

namespace Filter {

/// Holds any filter. Empty, it accepts every device.
class General {
public:
    General() = default;

    template <class F>
        requires(!std::same_as<F, General> && device_filter<F>)
    General(F filter) : accepts_(std::move(filter)) {}

    bool operator()(const backend::device& device) const { return !accepts_ || accepts_(device); }

private:
    std::function<bool(const backend::device&)> accepts_;
};

/// Tests one of the device's flags; with none, accepts every device.
struct Flag {
    /// @private
    using member = bool detail::device_traits::*; // spelled in place, it draws a warning from nvcc

    /// @private
    member flag;
    bool operator()(const backend::device& device) const { return flag == nullptr || device.traits().*flag; }
};

inline constexpr Flag Any{nullptr};                                         ///< every device
inline constexpr Flag All{nullptr};                                         ///< the same
inline constexpr Flag GPU{&detail::device_traits::is_gpu};                  ///< the GPUs
inline constexpr Flag CPU{&detail::device_traits::is_cpu};                  ///< the CPUs
inline constexpr Flag Accelerator{&detail::device_traits::is_accelerator};  ///< OpenCL's accelerators
inline constexpr Flag DoublePrecision{&detail::device_traits::has_doubles}; ///< those that have `double`

/// Looks for a case-sensitive substring in one of the device's texts.
template <std::string detail::device_traits::* Text>
struct Contains {
    explicit Contains(std::string wanted) : part(std::move(wanted)) {}
    bool operator()(const backend::device& device) const {
        return (device.traits().*Text).find(part) != std::string::npos;
    }
    /// @private
    std::string part;
};

using Name = Contains<&detail::device_traits::name>;            ///< `Name("H100")`
using Vendor = Contains<&detail::device_traits::vendor>;        ///< `Vendor("NVIDIA")`
using Platform = Contains<&detail::device_traits::platform>;    ///< by the platform's name
using Extension = Contains<&detail::device_traits::extensions>; ///< by an OpenCL extension

/// The type of GLSharing.
struct GLSharingFilter {
    bool operator()(const backend::device& device) const { return Extension("_gl_sharing")(device); }
};
/// The devices that can share memory with OpenGL.
inline constexpr GLSharingFilter GLSharing{};

/// By a `cl_device_type` mask, or by a text that contains CPU, GPU or ACCELERATOR (otherwise any type).
class Type {
public:
    explicit Type(std::uint64_t mask) : mask_(mask) {}
    explicit Type(const std::string& name);
    bool operator()(const backend::device& device) const;

private:
    std::uint64_t mask_;
};

/// Accepts at least the given version.
template <int detail::device_traits::* Version>
struct AtLeast {
    AtLeast(int major, int minor) : wanted(major * 10 + minor) {}
    bool operator()(const backend::device& device) const { return device.traits().*Version >= wanted; }
    /// @private
    int wanted;
};

/// `CLVersion(2, 0)` accepts that version of OpenCL, and later ones.
using CLVersion = AtLeast<&detail::device_traits::opencl_version>;
/// The same for NVIDIA's compute capability.
using CC = AtLeast<&detail::device_traits::compute_capability>;

/// The first `count` devices that reach it. Put it last.
class Count {
public:
    explicit Count(int count) : left_(count) {}
    bool operator()(const backend::device&) const { return left_-- > 0; }

private:
    mutable int left_;
};

/// The device that reaches it at `position`, counted from 0.
class Position {
public:
    explicit Position(int position) : left_(position) {}
    bool operator()(const backend::device&) const { return left_-- == 0; }

private:
    mutable int left_;
};

/// Requires, in this order, whichever are set: OCL_PLATFORM, OCL_VENDOR, OCL_DEVICE, OCL_TYPE,
/// OCL_EXTENSION, OCL_MAX_DEVICES, OCL_POSITION. CUDA devices heed OCL_DEVICE and the last two.
class EnvFilter {
public:
    bool operator()(const backend::device& device) const;

private:
    mutable std::size_t matched_ = 0;
    mutable detail::digest first_match_; ///< meeting that device again begins a new search
};
/// The devices that the `OCL_*` variables ask for; all, if none is set.
inline constinit const EnvFilter Env{};

/// Accepts the devices that pass `filter` and that no other process has taken this way, and keeps them
/// until the process ends. Lock files go in $VEXCL_LOCK_DIR, by default the temporary folder. CUDA devices
/// are not locked: their compute mode does that.
General Exclusive(General filter);

/// Operands are copied, and run left to right with short-circuit.
template <device_filter Left, device_filter Right>
General operator&&(Left left, Right right) {
    return [left, right](const backend::device& device) mutable { return left(device) && right(device); };
}

template <device_filter Left, device_filter Right>
General operator||(Left left, Right right) {
    return [left, right](const backend::device& device) mutable { return left(device) || right(device); };
}

template <device_filter F>
General operator!(F filter) {
    return [filter](const backend::device& device) mutable { return !filter(device); };
}

} // namespace Filter
} // namespace vex
