// Owning handles and checked calls over the OpenCL 1.2 API.
#pragma once

#include "base/threads.hpp"

#include <CL/cl.h>

#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace vex::detail::opencl {

/// Throws a backend::error, or out_of_memory, unless `status` is CL_SUCCESS.
void check(cl_int status, const char* call);

template <auto Release>
struct releaser {
    template <class Handle>
    void operator()(Handle handle) const noexcept {
        if (!is_forked()) Release(handle);
    }
};

template <class Handle, auto Release>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser<Release>>;

/// Takes a reference to the caller's object.
template <class Handle>
Handle retained(cl_int (*retain)(Handle), Handle handle) {
    require_unforked();
    check(retain(handle), "retaining an object");
    return handle;
}

/// Calls a function whose last parameter receives the status.
template <class Function, class... Arguments>
auto create(const char* call, Function function, Arguments... arguments) {
    require_unforked();
    cl_int status = CL_SUCCESS;
    const auto created = function(arguments..., &status);
    check(status, call);
    return created;
}

/// Calls one of the clGet...Info functions.
template <class T, class Function, class... Subjects>
T query(Function function, Subjects... subjects) {
    require_unforked();
    T value{};
    if constexpr (std::is_same_v<T, std::string>) {
        std::size_t size = 0;
        check(function(subjects..., 0, nullptr, &size), "a query");
        value.resize(size);
        if (size > 0) check(function(subjects..., size, value.data(), nullptr), "a query");
        value.resize(std::strlen(value.c_str()));
    } else {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the value may be a handle
        check(function(subjects..., sizeof value, static_cast<void*>(&value), nullptr), "a query");
    }
    return value;
}

/// The devices of a context.
std::vector<cl_device_id> devices_of(cl_context context);

} // namespace vex::detail::opencl
