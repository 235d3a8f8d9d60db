// The way from our handles to the drivers' own. It needs none of their headers: a native handle is a pointer
// to an opaque struct, and a class of CL/opencl.hpp is known by the handle that it wraps.
#pragma once

#include <vexil/backend/select.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are Khronos'
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;
struct _cl_program;
// NOLINTEND(bugprone-reserved-identifier)

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace vex {

namespace backend {
/// `api::opencl` or `api::cuda`. A program that links both says which it means: `queue.raw<api::cuda>()`.
using api = detail::dialect;
} // namespace backend

namespace detail {

/// Any handle of either driver, or a CUDA address.
using native_handle = std::uintptr_t;

template <class Raw>
native_handle to_handle(Raw raw) {
    if constexpr (std::is_pointer_v<Raw>)
        return reinterpret_cast<native_handle>(raw);
    else
        return static_cast<native_handle>(raw);
}

template <class Raw>
Raw from_handle(native_handle handle) {
    if constexpr (std::is_pointer_v<Raw>)
        return reinterpret_cast<Raw>(handle); // NOLINT(performance-no-int-to-ptr)
    else
        return static_cast<Raw>(handle);
}

/// A class such as cl::Context, for the handle cl_context.
template <class Wrapper, class Raw>
concept cl_wrapper_of = std::same_as<typename Wrapper::cl_type, Raw>;

/// `type` is the cl:: class for a handle. Include <vexil/opencl.hpp> to define it.
template <class Raw>
struct class_from_vexil_opencl_hpp;

/// What all our handles offer. `Self` has `native(dialect)`, and static `adopt(driver, native_handle)`.
/// @exposed
template <class Self, class OpenCL, class Cuda>
class native_access {
public:
    /// @private
    template <dialect Api>
    using raw_for = std::conditional_t<Api == dialect::opencl, OpenCL, Cuda>;

    /// The driver's handle, which stays ours; null if this one is empty. Throws if it is the other driver's.
    template <dialect Api = backend::default_dialect>
    raw_for<Api> raw() const {
        return detail::from_handle<raw_for<Api>>(static_cast<const Self&>(*this).native(Api));
    }

    /// OpenCL's handle. This and the rest are spelled as in CL/opencl.hpp.
    OpenCL operator()() const { return raw<dialect::opencl>(); }
    /// The same.
    OpenCL get() const { return raw<dialect::opencl>(); }

    template <cl_wrapper_of<OpenCL> Wrapper>
        requires std::constructible_from<Wrapper, OpenCL, bool>
    operator Wrapper() const {
        return Wrapper(get(), /*retainObject=*/true);
    }

    /// Asks the OpenCL driver about the object.
    template <auto Name>
    auto getInfo(std::int32_t* status = nullptr) const {
        return wrapped().template getInfo<Name>(status);
    }

    template <class T>
    std::int32_t getInfo(std::uint32_t name, T* value) const {
        return wrapped().getInfo(name, value);
    }

private:
    friend Self;
    native_access() = default;

    template <class Raw = OpenCL>
    auto wrapped() const {
        return typename class_from_vexil_opencl_hpp<Raw>::type(get(), /*retainObject=*/true);
    }

    static Self unwrap(OpenCL held) {
        return held == nullptr ? Self() : Self(Self::adopt(backend::opencl(), detail::to_handle(held)));
    }
};

template <class T>
struct list_allocator : std::allocator<T> {
    using std::allocator<T>::allocator;
};

/// What a std::vector of our handles is specialised as, so that it converts to and from a list of the cl::
/// class, as the handles themselves do.
template <class Handle, class OpenCL>
class handle_list : public std::vector<Handle, list_allocator<Handle>> {
public:
    using std::vector<Handle, list_allocator<Handle>>::vector;

    template <cl_wrapper_of<OpenCL> Wrapper>
    handle_list(const std::vector<Wrapper>& wrappers) : handle_list(wrappers.begin(), wrappers.end()) {}

    template <cl_wrapper_of<OpenCL> Wrapper>
    operator std::vector<Wrapper>() const {
        return {this->begin(), this->end()};
    }
};

} // namespace detail
} // namespace vex

#define VEXIL_DETAIL_LIST_OF(handle, opencl)                              \
    template <>                                                           \
    class std::vector<vex::backend::handle>                               \
        : public vex::detail::handle_list<vex::backend::handle, opencl> { \
    public:                                                               \
        using handle_list::handle_list;                                   \
    }
