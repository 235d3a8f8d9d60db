// Wraps the caller's OpenCL objects, and retains them.
#include "drivers/importer.hpp"

#include "base/text.hpp"
#include "drivers/opencl/objects.hpp"

#include <vexil/error.hpp>

namespace vex::detail::opencl {
namespace {

template <class Handle>
Handle not_null(native_handle handle, const char* type) {
    if (handle == 0) throw error(formatted("adopt: the {} is null", type));
    return from_handle<Handle>(handle);
}

driver::origin origin_in(cl_context context) {
    return {to_handle(context), to_handle(devices_of(context).front())};
}

driver::origin origin_of_queue(cl_command_queue queue) {
    const auto properties =
        query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        throw error(formatted("adopt: the cl_command_queue {} runs out of order; make one without "
                              "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
                              driver::handle_text(to_handle(queue))));
    return {to_handle(query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
            to_handle(query<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)), properties};
}

class opencl_importer final : public driver::importer {
public:
    dialect language() const override { return dialect::opencl; }

    driver::origin origin_of(driver::object_kind kind, native_handle handle, native_handle) const override {
        using enum driver::object_kind;
        if (kind == stream) return origin_of_queue(not_null<cl_command_queue>(handle, "cl_command_queue"));
        if (kind == event)
            return origin_in(
                query<cl_context>(clGetEventInfo, not_null<cl_event>(handle, "cl_event"), CL_EVENT_CONTEXT));
        if (kind == program)
            return origin_in(query<cl_context>(clGetProgramInfo, not_null<cl_program>(handle, "cl_program"),
                                               CL_PROGRAM_CONTEXT));
        return origin_in(not_null<cl_context>(handle, "cl_context"));
    }

    std::unique_ptr<driver::device> adopt_device(native_handle handle) const override {
        return wrap_device(not_null<cl_device_id>(handle, "cl_device_id"));
    }

    std::shared_ptr<driver::context> adopt_context(native_handle handle,
                                                   const driver::device& on) const override {
        return std::make_shared<context>(retained(clRetainContext, from_handle<cl_context>(handle)),
                                         from_handle<cl_device_id>(on.handle()), on.traits());
    }

    std::unique_ptr<driver::stream> adopt_stream(native_handle handle,
                                                 const driver::context& in) const override {
        return wrap_queue(retained(clRetainCommandQueue, from_handle<cl_command_queue>(handle)), own(in));
    }

    std::unique_ptr<driver::event> adopt_event(native_handle handle,
                                               const driver::context& in) const override {
        return std::make_unique<event>(retained(clRetainEvent, from_handle<cl_event>(handle)), own(in).get());
    }

    std::unique_ptr<driver::program> adopt_program(native_handle handle,
                                                   const driver::context& in) const override {
        return std::make_unique<program>(retained(clRetainProgram, from_handle<cl_program>(handle)),
                                         own(in).device());
    }

    driver::foreign_memory adopt_memory(native_handle handle, const driver::context*) const override {
        auto* named = not_null<cl_mem>(handle, "cl_mem");
        if (query<cl_mem_object_type>(clGetMemObjectInfo, named, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
            throw error(formatted("adopt: the cl_mem {} is not a buffer", driver::handle_text(handle)));

        auto* parent = query<cl_mem>(clGetMemObjectInfo, named, CL_MEM_ASSOCIATED_MEMOBJECT);
        cl_mem whole = parent != nullptr ? parent : named;
        return {.whole = std::make_unique<memory>(retained(clRetainMemObject, whole)),
                .context = to_handle(query<cl_context>(clGetMemObjectInfo, whole, CL_MEM_CONTEXT)),
                .capacity = query<std::size_t>(clGetMemObjectInfo, whole, CL_MEM_SIZE),
                .offset = query<std::size_t>(clGetMemObjectInfo, named, CL_MEM_OFFSET),
                .bytes = query<std::size_t>(clGetMemObjectInfo, named, CL_MEM_SIZE),
                .address = to_handle(query<void*>(clGetMemObjectInfo, whole, CL_MEM_HOST_PTR))};
    }

private:
    static const context& own(const driver::context& in) { return static_cast<const context&>(in); }
};

} // namespace

const driver::importer& importer() {
    static constexpr opencl_importer instance;
    return instance;
}

} // namespace vex::detail::opencl
