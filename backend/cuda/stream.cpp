// A CUDA stream, and the memory that it works on.
#include "cuda/objects.hpp"

namespace vex::detail::cuda {

memory::memory(const context_ref& context, std::size_t bytes) : address_(context, api().cuMemFree) {
    context->call("cuMemAlloc", api().cuMemAlloc, address_.receiver(), bytes);
}

// cuMemFree does not promise to wait for the work that uses the memory.
memory::~memory() {
    address_.context()->attempt(api().cuCtxSynchronize);
}

namespace {

class pinned_memory final : public driver::pinned_memory {
public:
    pinned_memory(const context_ref& context, std::size_t bytes) : data_(context, api().cuMemFreeHost) {
        context->call("cuMemAllocHost", api().cuMemAllocHost, data_.receiver(), bytes);
    }
    std::byte* data() const override { return static_cast<std::byte*>(data_.get()); }

private:
    owned<void*> data_;
};

class event final : public driver::event {
public:
    event(const context_ref& context, CUstream stream) : event_(context, api().cuEventDestroy) {
        context->call("cuEventCreate", api().cuEventCreate, event_.receiver(), CU_EVENT_DISABLE_TIMING);
        context->call("cuEventRecord", api().cuEventRecord, event_.get(), stream);
    }
    void wait() const override {
        event_.context()->call("cuEventSynchronize", api().cuEventSynchronize, event_.get());
    }

private:
    owned<CUevent> event_;
};

class stream final : public driver::stream {
public:
    explicit stream(const context_ref& context) : stream_(context, api().cuStreamDestroy) {
        context->call("cuStreamCreate", api().cuStreamCreate, stream_.receiver(), CU_STREAM_NON_BLOCKING);
    }
    ~stream() override { stream_.context()->attempt(api().cuStreamSynchronize, stream_.get()); }

    std::unique_ptr<driver::memory> allocate(std::size_t bytes, std::uint64_t, void*) override {
        return std::make_unique<memory>(stream_.context(), bytes);
    }

    std::unique_ptr<driver::pinned_memory> allocate_pinned(std::size_t bytes) override {
        return std::make_unique<pinned_memory>(stream_.context(), bytes);
    }

    void write(const driver::memory& to, std::size_t offset, std::size_t bytes, const void* host) override {
        call("cuMemcpyHtoDAsync", api().cuMemcpyHtoDAsync, address_of(to) + offset, host, bytes);
    }

    void read(const driver::memory& from, std::size_t offset, std::size_t bytes, void* host) override {
        call("cuMemcpyDtoHAsync", api().cuMemcpyDtoHAsync, host, address_of(from) + offset, bytes);
    }

    void copy(const driver::memory& from, std::size_t from_offset, const driver::memory& to,
              std::size_t to_offset, std::size_t bytes) override {
        call("cuMemcpyDtoDAsync", api().cuMemcpyDtoDAsync, address_of(to) + to_offset,
             address_of(from) + from_offset, bytes);
    }

    void fill_zero(const driver::memory& to, std::size_t offset, std::size_t bytes) override {
        call("cuMemsetD8Async", api().cuMemsetD8Async, address_of(to) + offset, static_cast<unsigned char>(0),
             bytes);
    }

    void launch(const driver::function& kernel, const driver::grid& shape,
                std::span<const driver::argument> arguments) override {
        static_cast<const function&>(kernel).launch(stream_.get(), shape, arguments);
    }

    std::unique_ptr<driver::event> mark() override {
        return std::make_unique<event>(stream_.context(), stream_.get());
    }
    void finish() override { call("cuStreamSynchronize", api().cuStreamSynchronize); }

private:
    /// Makes a call whose last parameter is the stream.
    template <class Function, class... Arguments>
    void call(const char* name, Function function, Arguments... arguments) {
        stream_.context()->call(name, function, arguments..., stream_.get());
    }

    owned<CUstream> stream_;
};

} // namespace

std::unique_ptr<driver::stream> make_stream(const context_ref& context) {
    return std::make_unique<stream>(context);
}

} // namespace vex::detail::cuda
