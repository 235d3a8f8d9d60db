// The interface that every backend implements. It is as thin as their APIs allow: pooling, caching,
// staging and checking are written once, in the runtime above it.
//
// Every call is thread-safe and reports failure as a backend::error. No call gets a size of zero. Each object
// keeps alive what it needs, and its destructor tolerates a driver that has already shut down.
#pragma once

#include <vexil/backend/native.hpp>
#include <vexil/backend/select.hpp>
#include <vexil/compiled/describe/device_traits.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace vex::detail::driver {

class object {
public:
    object() = default;
    object(const object&) = delete;
    object& operator=(const object&) = delete;
    virtual ~object() = default;

    /// The driver's own name for it.
    virtual native_handle handle() const { return 0; }
};

/// Device memory. It may be destroyed while queued work still uses it.
class memory : public object {
public:
    /// A handle for some of the bytes, which lasts as long as this. Throws if the driver cannot name them.
    virtual native_handle window(std::size_t offset, std::size_t /*bytes*/) const {
        return handle() + offset;
    }

    /// Its address on both sides, if it came from allocate_shared.
    virtual std::uintptr_t shared_address() const { return handle(); }

    /// Null, unless it came from allocate_on_host.
    virtual std::byte* on_host() const { return nullptr; }
};

/// Host memory that the device reads and writes at the bus's full speed.
class pinned_memory : public object {
public:
    virtual std::byte* data() const = 0;
};

class event : public object {
public:
    virtual void wait() const = 0;

    /// It may say no when it cannot tell.
    virtual bool is_complete() const { return false; }
};

/// Holds a stream's later work back for as long as it lives.
class gate : public object {};

struct function_limits {
    std::size_t max_threads = 1;
    std::size_t thread_multiple = 1;
    std::size_t static_shared_bytes = 0;
};

class function : public object {
public:
    virtual function_limits limits() const = 0;
};

class program : public object {
public:
    virtual std::unique_ptr<function> find(const std::string& name) const = 0;

    /// What context::load takes.
    virtual std::string binary() const = 0;
};

struct argument {
    enum class kind { value, buffer, shared_memory };

    kind what;
    const void* value;      ///< of a value
    const memory* buffer;   ///< of a buffer; null for an empty one
    std::size_t bytes;      ///< of a value, of shared memory, or of a buffer from its offset on
    std::size_t offset = 0; ///< where in the buffer the kernel's pointer points
};

struct grid {
    std::array<std::size_t, 3> blocks;
    std::array<std::size_t, 3> threads;
};

enum class number_format { float16, bfloat16, float32, float64, complex64, complex128 };

/// A batch of matrices, each of whose rows is contiguous; or each column, if they are transposed.
struct stored_matrices {
    const memory* buffer;
    std::size_t offset;       ///< in bytes
    std::size_t batch_stride; ///< in items
    std::size_t pitch;        ///< the items from one of those rows or columns to the next
    bool is_transposed = false;
};

/// The factors have the format, and so has the result, except that 16-bit reals give float32. Every count
/// fits an int.
struct matrix_product {
    number_format format;
    std::size_t batches, rows, inner, columns;
    stored_matrices left, right, result;
};

class stream;

/// Calls that queue work on the stream that they are given.
using stream_work = std::function<void(stream&)>;

/// Work that the driver has taken in once, and then queues as a whole.
class graph : public object {
public:
    virtual void launch(stream& on) const = 0;
};

/// Runs work in order. Calls return once it is queued, unless they say otherwise.
class stream : public object {
public:
    /// `host` is null unless the flags ask for the caller's memory to be used. Throws out_of_memory.
    virtual std::unique_ptr<memory> allocate(std::size_t bytes, std::uint64_t flags, void* host) = 0;
    virtual std::unique_ptr<pinned_memory> allocate_pinned(std::size_t bytes) = 0;

    /// Memory that has one address on the host and the device. The host may use it while it is mapped.
    virtual std::unique_ptr<memory> allocate_shared(std::size_t bytes) { return allocate(bytes, 0, nullptr); }

    /// Host memory that kernels can write too; or null, if the driver has none.
    virtual std::unique_ptr<memory> allocate_on_host(std::size_t /*bytes*/) { return nullptr; }

    virtual void write(const memory& to, std::size_t offset, std::size_t bytes, const void* host) = 0;
    virtual void read(const memory& from, std::size_t offset, std::size_t bytes, void* host) = 0;
    virtual void copy(const memory& from, std::size_t from_offset, const memory& to, std::size_t to_offset,
                      std::size_t bytes) = 0;
    virtual void fill_zero(const memory& to, std::size_t offset, std::size_t bytes) = 0;

    /// Waits, then gives the host direct access; or returns null if the device offers none.
    virtual void* map(const memory&, std::size_t /*offset*/, std::size_t /*bytes*/) { return nullptr; }
    virtual void unmap(const memory&, void* /*mapped*/) {}

    virtual void launch(const function& kernel, const grid& shape, std::span<const argument> arguments) = 0;

    /// Whether the driver has a BLAS that multiplies such matrices. The first call loads it.
    virtual bool prepare_products(number_format) { return false; }

    /// Only for a format that has been prepared.
    virtual void multiply(const matrix_product&) {}

    /// Completes when all the work queued so far has.
    virtual std::unique_ptr<event> mark() = 0;

    /// Holds later work back until the event, which may be any driver's, is complete. It may block to do so.
    virtual void wait_for(const event& awaited) { awaited.wait(); }

    /// Holds another stream's later work back until the work queued here so far is done. It may block to do
    /// so.
    virtual void go_before(stream& other) { other.wait_for(*mark()); }

    /// Whether each of the two can wait for the other's events and fetch its memory, without the host's help.
    virtual bool reaches(const stream& /*other*/) const { return false; }

    /// As copy, from the memory of a stream that this one reaches. The copy takes its turn in both.
    virtual void fetch(stream& holder, const memory& from, std::size_t from_offset, const memory& to,
                       std::size_t to_offset, std::size_t bytes) {
        holder.go_before(*this);
        copy(from, from_offset, to, to_offset, bytes);
        go_before(holder);
    }

    virtual bool has_gates() const { return false; }
    virtual std::unique_ptr<gate> hold() { return nullptr; }

    /// A graph of that many rounds of the work, which does not run; or null, if the driver cannot make one.
    virtual std::unique_ptr<graph> capture(const stream_work& /*work*/, std::size_t /*rounds*/) {
        return nullptr;
    }

    /// The same for a loop that the device steers. The test comes before each round, and after the last. It
    /// passes the graph's handle to the kernel's `steer_loop`.
    virtual bool has_loops() const { return false; }
    virtual std::unique_ptr<graph> capture_loop(const stream_work& /*test*/, const stream_work& /*work*/) {
        return nullptr;
    }

    virtual void flush() {}
    virtual void finish() = 0;

    /// As finish, for destructors: by then the caller may have destroyed a stream that it lent us.
    virtual void drain() { finish(); }
};

class context : public object {
public:
    virtual std::unique_ptr<stream> make_stream(std::uint64_t properties) = 0;
    virtual void make_current() const {}

    /// Whether the two stand for one context of the driver.
    bool is_same_as(const context& other) const {
        return this == &other || (handle() != 0 && handle() == other.handle());
    }

    /// Throws a build_error whose message is the compiler's log.
    virtual std::unique_ptr<program> compile(const std::string& text, const std::string& options) = 0;
    virtual std::unique_ptr<program> load(const std::string& binary, const std::string& options) = 0;
};

class device : public object {
public:
    virtual const device_traits& traits() const = 0;
    virtual std::shared_ptr<context> make_context() const = 0;

    /// Why it cannot run our kernels, and what to do about that; empty if it can.
    virtual std::string obstacle() const { return {}; }
};

/// Sets what follows from an NVIDIA GPU's compute capability, through either API.
inline void set_compute_capability(device_traits& traits, int major, int minor) {
    constexpr int volta = 7;
    traits.compute_capability = major * 10 + minor;
    traits.blocks_make_progress = major >= volta;
    traits.family = major >= volta ? gpu_family::nvidia : gpu_family::unmeasured;
}

class importer;

} // namespace vex::detail::driver

/// A list of devices, and a way in for the caller's objects. Being only functions, a driver can be a constant
/// that holds no handle.
class vex::backend::driver {
public:
    std::vector<std::unique_ptr<vex::detail::driver::device>> (*find_devices)();
    const vex::detail::driver::importer* importer = nullptr;
};
