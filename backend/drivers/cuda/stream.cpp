// A CUDA stream, and the memory that it works on.
#include "drivers/cuda/blas.hpp"
#include "drivers/cuda/objects.hpp"

#include <set>
#include <typeinfo>

namespace vex::detail::cuda {
namespace {

enum class placement { device, managed };

class memory final : public driver::memory {
public:
    memory(const context_ref& context, std::size_t bytes, placement kind = placement::device)
        : where(kind), address_(context, api().cuMemFree) {
        if (kind == placement::device)
            context->call("cuMemAlloc", api().cuMemAlloc, address_.receiver(), bytes);
        else
            context->call("cuMemAllocManaged", api().cuMemAllocManaged, address_.receiver(), bytes,
                          unsigned{CU_MEM_ATTACH_GLOBAL});
    }

    // cuMemFree does not promise to wait for the work that uses the memory.
    ~memory() override { address_.context()->synchronize(); }

    native_handle handle() const override { return address_.get(); }

    const placement where;

private:
    owned<CUdeviceptr> address_;
};

class pinned_memory final : public driver::pinned_memory {
public:
    pinned_memory(const context_ref& context, std::size_t bytes) : data_(context, api().cuMemFreeHost) {
        context->call("cuMemAllocHost", api().cuMemAllocHost, data_.receiver(), bytes);
    }
    std::byte* data() const override { return static_cast<std::byte*>(data_.get()); }

private:
    owned<void*> data_;
};

/// With unified addressing, which every 64-bit platform has, pinned memory has one address on both sides.
class host_memory final : public driver::memory {
public:
    host_memory(const context_ref& context, std::size_t bytes) : context_(context), pinned_(context, bytes) {}
    ~host_memory() override { context_->synchronize(); }

    native_handle handle() const override { return to_handle(on_host()); }
    std::byte* on_host() const override { return pinned_.data(); }

private:
    context_ref context_;
    pinned_memory pinned_;
};

class stream final : public driver::stream {
public:
    explicit stream(const context_ref& context) : stream_(context, api().cuStreamDestroy) {
        context->call("cuStreamCreate", api().cuStreamCreate, stream_.receiver(), CU_STREAM_NON_BLOCKING);
    }
    stream(const context_ref& context, CUstream lent) : stream_(context, lent) {}
    ~stream() override {
        if (!stream_.is_lent()) stream_.context()->attempt(api().cuStreamSynchronize, stream_.get());
    }
    native_handle handle() const override { return to_handle(stream_.get()); }

    std::unique_ptr<driver::memory> allocate(std::size_t bytes, std::uint64_t, void*) override {
        return std::make_unique<memory>(stream_.context(), bytes);
    }

    std::unique_ptr<driver::memory> allocate_shared(std::size_t bytes) override {
        return std::make_unique<memory>(stream_.context(), bytes, placement::managed);
    }

    std::unique_ptr<driver::pinned_memory> allocate_pinned(std::size_t bytes) override {
        return std::make_unique<pinned_memory>(stream_.context(), bytes);
    }

    std::unique_ptr<driver::memory> allocate_on_host(std::size_t bytes) override {
        return std::make_unique<host_memory>(stream_.context(), bytes);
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

    // Some GPUs let the host touch managed memory only while none of their streams is at work.
    void* map(const driver::memory& buffer, std::size_t offset, std::size_t) override {
        const auto* own = dynamic_cast<const memory*>(&buffer);
        if (own == nullptr || own->where != placement::managed) return nullptr;
        check(stream_.context()->synchronize(), "cuCtxSynchronize");
        return from_handle<void*>(buffer.handle() + offset);
    }

    void launch(const driver::function& kernel, const driver::grid& shape,
                std::span<const driver::argument> arguments) override {
        static_cast<const function&>(kernel).launch(stream_.get(), shape, arguments);
    }

    bool prepare_products(driver::number_format) override {
        return blas_.prepare(stream_.context(), stream_.get());
    }

    void multiply(const driver::matrix_product& product) override { blas_.multiply(product); }

    std::unique_ptr<driver::event> mark() override {
        return std::make_unique<event>(stream_.context(), stream_.get());
    }

    void wait_for(const driver::event& awaited) override {
        if (dynamic_cast<const event*>(&awaited) == nullptr) return awaited.wait();
        stream_.context()->call("cuStreamWaitEvent", api().cuStreamWaitEvent, stream_.get(),
                                from_handle<CUevent>(awaited.handle()), 0U);
    }

    // The caller may have destroyed a stream that it lent us, once its work was done.
    void go_before(driver::stream& other) override {
        if (stream_.is_lent()) return drain();
        other.wait_for(*mark());
    }

    bool reaches(const driver::stream& other) const override { return typeid(other) == typeid(stream); }

    void fetch(driver::stream& holder, const driver::memory& from, std::size_t from_offset,
               const driver::memory& to, std::size_t to_offset, std::size_t bytes) override {
        auto& source = static_cast<stream&>(holder);
        const held_context& own = *stream_.context();
        const held_context& peer = *source.stream_.context();
        source.hold_back(*this);
        if (own.get() == peer.get()) {
            copy(from, from_offset, to, to_offset, bytes);
        } else {
            meet(peer);
            call("cuMemcpyPeerAsync", api().cuMemcpyPeerAsync, address_of(to) + to_offset, own.get(),
                 address_of(from) + from_offset, peer.get(), bytes);
        }
        hold_back(source);
    }

    std::unique_ptr<driver::graph> capture(const driver::stream_work& work, std::size_t rounds) override {
        return capture_rounds(std::make_unique<stream>(stream_.context()), stream_.context(), work, rounds);
    }

    bool has_loops() const override { return api().has_newer_functions(); }

    std::unique_ptr<driver::graph> capture_loop(const driver::stream_work& test,
                                                const driver::stream_work& work) override {
        return cuda::capture_loop(std::make_unique<stream>(stream_.context()), stream_.context(), test, work);
    }

    void finish() override { call("cuStreamSynchronize", api().cuStreamSynchronize); }

    void drain() override {
        if (!stream_.is_lent()) return finish();
        check(stream_.context()->synchronize(), "cuCtxSynchronize");
    }

private:
    /// Has the other wait for the work queued here so far. A wait keeps what it saw, so one event serves for
    /// all.
    void hold_back(stream& other) {
        const std::scoped_lock lock(peers_mutex_);
        if (turn_)
            call("cuEventRecord", api().cuEventRecord, from_handle<CUevent>(turn_->handle()));
        else
            turn_ = mark();
        other.wait_for(*turn_);
    }

    /// Opens the direct path to another GPU, if there is one. Without it, the driver goes through the host.
    void meet(const held_context& peer) {
        const std::scoped_lock lock(peers_mutex_);
        if (!peers_.insert(peer.get()).second) return;
        const held_context& own = *stream_.context();
        int has_path = 0;
        own.attempt(api().cuDeviceCanAccessPeer, &has_path, own.device(), peer.device());
        if (has_path != 0) own.attempt(api().cuCtxEnablePeerAccess, peer.get(), 0U);
    }

    /// Makes a call whose last parameter is the stream.
    template <class Function, class... Arguments>
    void call(const char* name, Function function, Arguments... arguments) {
        stream_.context()->call(name, function, arguments..., stream_.get());
    }

    owned<CUstream> stream_;
    std::mutex peers_mutex_;
    std::set<CUcontext> peers_;
    std::unique_ptr<driver::event> turn_;
    blas blas_;
};

} // namespace

event::event(const context_ref& context, CUstream stream) : event_(context, api().cuEventDestroy) {
    context->call("cuEventCreate", api().cuEventCreate, event_.receiver(), CU_EVENT_DISABLE_TIMING);
    context->call("cuEventRecord", api().cuEventRecord, event_.get(), stream);
}

void event::wait() const {
    event_.context()->call("cuEventSynchronize", api().cuEventSynchronize, event_.get());
}

std::unique_ptr<driver::stream> context::make_stream(std::uint64_t) {
    return std::make_unique<stream>(context_);
}

std::unique_ptr<driver::stream> borrow_stream(const context_ref& context, CUstream lent) {
    return std::make_unique<stream>(context, lent);
}

} // namespace vex::detail::cuda
