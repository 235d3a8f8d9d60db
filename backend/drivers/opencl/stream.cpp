// An in-order OpenCL command queue, and the memory that it works on.
#include "base/huge_pages.hpp"
#include "drivers/opencl/objects.hpp"

namespace vex::detail::opencl {
namespace {

using owned_queue = owned<cl_command_queue, clReleaseCommandQueue>;

void* map_buffer(cl_command_queue queue, cl_mem buffer, std::size_t bytes, std::size_t offset = 0) {
    return create("clEnqueueMapBuffer", clEnqueueMapBuffer, queue, buffer, CL_TRUE,
                  CL_MAP_READ | CL_MAP_WRITE, offset, bytes, 0, nullptr, nullptr);
}

/// OpenCL pins host memory by way of a buffer that is allocated on the host and stays mapped.
class pinned_memory final : public driver::pinned_memory {
public:
    pinned_memory(cl_context context, cl_command_queue queue, std::size_t bytes)
        : buffer_(create("clCreateBuffer", clCreateBuffer, context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr)),
          data_(map_buffer(queue, buffer_.get(), bytes)) {
        clRetainCommandQueue(queue);
        queue_.reset(queue);
    }
    ~pinned_memory() override {
        if (is_forked()) return;
        clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), data_, 0, nullptr, nullptr);
        clFinish(queue_.get());
    }
    std::byte* data() const override { return static_cast<std::byte*>(data_); }

private:
    owned_queue queue_;
    owned_buffer buffer_;
    void* data_;
};

class gate final : public driver::gate {
public:
    explicit gate(cl_context context) : event_(create("clCreateUserEvent", clCreateUserEvent, context)) {}
    ~gate() override {
        if (!is_forked()) clSetUserEventStatus(event_.get(), CL_COMPLETE);
    }
    native_handle handle() const override { return to_handle(event_.get()); }

private:
    owned<cl_event, clReleaseEvent> event_;
};

class stream final : public driver::stream {
public:
    stream(cl_context context, cl_command_queue created, const device_traits& traits)
        : context_(context), queue_(created), on_host_(traits.is_host()),
          starts_by_itself_(on_host_ || traits.family == gpu_family::nvidia) {}
    ~stream() override {
        if (!is_forked()) clFinish(queue_.get());
    }
    native_handle handle() const override { return to_handle(queue_.get()); }

    std::unique_ptr<driver::memory> allocate(std::size_t bytes, std::uint64_t flags, void* host) override {
        // PoCL would otherwise find the memory at its first use, and abort if there is none.
        const cl_mem_flags placement = on_host_ && host == nullptr ? CL_MEM_ALLOC_HOST_PTR : 0;
        auto buffer = std::make_unique<memory>(
            create("clCreateBuffer", clCreateBuffer, context_, flags | placement, bytes, host));
        // GPU drivers find the memory at its first use. Use it now, so that a shortage shows here.
        if (!on_host_ && host == nullptr) fill_zero(*buffer, 0, 1);
        if (on_host_ && flags == CL_MEM_READ_WRITE) advise_huge_pages(*buffer, bytes);
        return buffer;
    }

    std::unique_ptr<driver::memory> allocate_shared(std::size_t bytes) override {
        return make_shared_memory(
            context_, query<cl_device_id>(clGetCommandQueueInfo, queue(), CL_QUEUE_DEVICE), bytes);
    }

    std::unique_ptr<driver::pinned_memory> allocate_pinned(std::size_t bytes) override {
        return std::make_unique<pinned_memory>(context_, queue(), bytes);
    }

    void write(const driver::memory& to, std::size_t offset, std::size_t bytes, const void* host) override {
        check(
            clEnqueueWriteBuffer(queue(), handle_of(to), CL_FALSE, offset, bytes, host, 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
    }

    void read(const driver::memory& from, std::size_t offset, std::size_t bytes, void* host) override {
        check(
            clEnqueueReadBuffer(queue(), handle_of(from), CL_FALSE, offset, bytes, host, 0, nullptr, nullptr),
            "clEnqueueReadBuffer");
    }

    void copy(const driver::memory& from, std::size_t from_offset, const driver::memory& to,
              std::size_t to_offset, std::size_t bytes) override {
        check(clEnqueueCopyBuffer(queue(), handle_of(from), handle_of(to), from_offset, to_offset, bytes, 0,
                                  nullptr, nullptr),
              "clEnqueueCopyBuffer");
    }

    void fill_zero(const driver::memory& to, std::size_t offset, std::size_t bytes) override {
        const cl_uint zero = 0;
        const std::size_t pattern = (offset | bytes) % sizeof zero == 0 ? sizeof zero : 1;
        check(clEnqueueFillBuffer(queue(), handle_of(to), &zero, pattern, offset, bytes, 0, nullptr, nullptr),
              "clEnqueueFillBuffer");
    }

    void* map(const driver::memory& buffer, std::size_t offset, std::size_t bytes) override {
        const bool is_reachable = on_host_ || buffer.shared_address() != 0;
        return is_reachable ? map_buffer(queue(), handle_of(buffer), bytes, offset) : nullptr;
    }

    void unmap(const driver::memory& buffer, void* mapped) override {
        check(clEnqueueUnmapMemObject(queue(), handle_of(buffer), mapped, 0, nullptr, nullptr),
              "clEnqueueUnmapMemObject");
    }

    void launch(const driver::function& kernel, const driver::grid& shape,
                std::span<const driver::argument> arguments) override {
        const bool is_first = static_cast<const function&>(kernel).enqueue(queue(), shape, arguments);
        // PoCL makes machine code at the first launch, on a thread that crashes if the process exits
        // meanwhile.
        if (is_first && on_host_) finish();
        // Some drivers hold work back until it is waited for, which would make devices take turns.
        if (!starts_by_itself_) flush();
    }

    std::unique_ptr<driver::event> mark() override {
        cl_event marker = nullptr;
        check(clEnqueueMarkerWithWaitList(queue(), 0, nullptr, &marker), "clEnqueueMarkerWithWaitList");
        auto marked = std::make_unique<event>(marker, context_);
        flush();
        return marked;
    }

    void wait_for(const driver::event& awaited) override {
        const auto* own = dynamic_cast<const event*>(&awaited);
        if (own == nullptr || own->context() != context_) return awaited.wait();
        queue_barrier(*own);
    }

    bool reaches(const driver::stream& other) const override {
        const auto* alike = dynamic_cast<const stream*>(&other);
        return alike != nullptr && alike->context_ == context_;
    }

    bool has_gates() const override { return true; }

    std::unique_ptr<driver::gate> hold() override {
        auto closed = std::make_unique<gate>(context_);
        queue_barrier(*closed);
        return closed;
    }

    void flush() override { check(clFlush(queue()), "clFlush"); }
    void finish() override { check(clFinish(queue()), "clFinish"); }

private:
    void queue_barrier(const driver::object& awaited) {
        auto* marker = from_handle<cl_event>(awaited.handle());
        check(clEnqueueBarrierWithWaitList(queue(), 1, &marker, nullptr), "clEnqueueBarrierWithWaitList");
    }

    void advise_huge_pages(const memory& buffer, std::size_t bytes) {
        if (bytes < 4 * huge_page_bytes) return;
        void* mapped = map(buffer, 0, bytes);
        ask_for_huge_pages(mapped, bytes);
        unmap(buffer, mapped);
    }

    cl_command_queue queue() const {
        require_unforked();
        return queue_.get();
    }

    cl_context context_;
    owned_queue queue_;
    bool on_host_;
    bool starts_by_itself_;
};

} // namespace

void event::wait() const {
    require_unforked();
    cl_event awaited = event_.get();
    check(clWaitForEvents(1, &awaited), "clWaitForEvents");
}

bool event::is_complete() const {
    return query<cl_int>(clGetEventInfo, event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE;
}

std::unique_ptr<driver::stream> wrap_queue(cl_command_queue queue, const context& in) {
    return std::make_unique<stream>(in.get(), queue, in.traits());
}

} // namespace vex::detail::opencl
