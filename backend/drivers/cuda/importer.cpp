// Wraps the caller's CUDA objects. CUDA counts no references, so the caller must keep them alive.
#include "drivers/importer.hpp"

#include "base/text.hpp"
#include "drivers/cuda/objects.hpp"

#include <vexil/error.hpp>

namespace vex::detail::cuda {
namespace {

class lent_memory final : public driver::memory {
public:
    explicit lent_memory(CUdeviceptr address) : address_(address) {}
    native_handle handle() const override { return address_; }

private:
    CUdeviceptr address_;
};

/// All are 0 for an address that the driver does not know.
struct pointer_facts {
    pointer_facts(const held_context& context, CUdeviceptr address) {
        std::array asked{CU_POINTER_ATTRIBUTE_CONTEXT,          CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                         CU_POINTER_ATTRIBUTE_IS_MANAGED,       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                         CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
        std::array<void*, asked.size()> answers{
            static_cast<void*>(&owner), &type, &is_managed, &device, &begin, &bytes};
        context.call("cuPointerGetAttributes", api().cuPointerGetAttributes,
                     static_cast<unsigned>(asked.size()), asked.data(), answers.data(), address);
    }

    CUcontext owner = nullptr; ///< null for memory from a stream-ordered pool
    unsigned type = 0;
    unsigned is_managed = 0;
    int device = 0;
    CUdeviceptr begin = 0;
    std::size_t bytes = 0;
};

/// For the objects that do not tell their context.
CUcontext known_or_current(native_handle known, const char* object) {
    auto* context = from_handle<CUcontext>(known);
    if (context == nullptr) check(api().cuCtxGetCurrent(&context), "cuCtxGetCurrent");
    if (context == nullptr)
        throw error(formatted("adopt: {} does not tell its context, and this thread has none; call "
                              "cudaSetDevice or vex::backend::select_context first",
                              object));
    return context;
}

CUcontext context_of_stream(CUstream stream, native_handle known) {
    if (stream == CU_STREAM_PER_THREAD)
        throw error("adopt: cudaStreamPerThread is another stream in each thread; create a stream");
    if (stream == nullptr || stream == CU_STREAM_LEGACY) return known_or_current(known, "the default stream");
    CUcontext context = nullptr;
    check(api().cuStreamGetCtx(stream, &context), "cuStreamGetCtx");
    return context;
}

class cuda_importer final : public driver::importer {
public:
    dialect language() const override { return dialect::cuda; }

    driver::origin origin_of(driver::object_kind kind, native_handle handle,
                             native_handle known) const override {
        using enum driver::object_kind;
        if (handle == 0 && kind != stream)
            throw error(formatted("adopt: the {} is null", kind == context ? "CUcontext" : "CUevent"));
        check(api().cuInit(0), "starting the NVIDIA driver");

        CUcontext in = kind == context  ? from_handle<CUcontext>(handle)
                       : kind == stream ? context_of_stream(from_handle<CUstream>(handle), known)
                                        : known_or_current(known, "an event");
        CUdevice on = 0;
        check(attempt_in(in, api().cuCtxGetDevice, &on), "cuCtxGetDevice");
        return {to_handle(in), to_handle(on)};
    }

    std::unique_ptr<driver::device> adopt_device(native_handle handle) const override {
        return wrap_device(from_handle<CUdevice>(handle));
    }

    std::shared_ptr<driver::context> adopt_context(native_handle handle,
                                                   const driver::device& on) const override {
        const auto id = from_handle<CUdevice>(on.handle());
        auto held = std::make_shared<held_context>(id, from_handle<CUcontext>(handle));
        CUdevice actual = 0;
        held->call("cuCtxGetDevice", api().cuCtxGetDevice, &actual);
        if (actual != id)
            throw error(formatted("the CUDA context {} is on device {}, not on device {}",
                                  driver::handle_text(handle), actual, id));
        return std::make_shared<context>(std::move(held), on.traits());
    }

    std::unique_ptr<driver::stream> adopt_stream(native_handle handle,
                                                 const driver::context& in) const override {
        return borrow_stream(held(in), from_handle<CUstream>(handle));
    }

    std::unique_ptr<driver::event> adopt_event(native_handle handle,
                                               const driver::context& in) const override {
        return std::make_unique<event>(held(in), from_handle<CUevent>(handle));
    }

    // The driver cannot count the parameters of a module's kernels, so launches could not be checked.
    std::unique_ptr<driver::program> adopt_program(native_handle, const driver::context&) const override {
        throw error("adopt: a CUmodule cannot be adopted; build its text with build_sources");
    }

    driver::foreign_memory adopt_memory(native_handle address, const driver::context* in) const override {
        if (address == 0) throw error("adopt: the device pointer is null");
        const held_context& user = *held(*in);
        const pointer_facts facts(user, address);
        if (facts.is_managed == 0 && facts.type != CU_MEMORYTYPE_DEVICE)
            throw error(formatted("adopt: {} is not device memory; copy host memory into a vector",
                                  driver::handle_text(address)));
        if (facts.is_managed == 0 && facts.device != user.device())
            throw error(formatted("adopt: {} is on device {}, but the queue is on device {}",
                                  driver::handle_text(address), facts.device, user.device()));

        const bool suits_any_context = facts.is_managed != 0 || facts.owner == nullptr;
        return {.whole = std::make_unique<lent_memory>(facts.begin),
                .context = to_handle(suits_any_context ? user.get() : facts.owner),
                .capacity = facts.bytes,
                .offset = address - facts.begin,
                .bytes = facts.begin + facts.bytes - address,
                .address = facts.begin};
    }

private:
    static const context_ref& held(const driver::context& in) {
        return static_cast<const context&>(in).held();
    }
};

} // namespace

const driver::importer& importer() {
    static constexpr cuda_importer instance;
    return instance;
}

} // namespace vex::detail::cuda
