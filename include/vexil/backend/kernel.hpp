// Building and launching kernels of your own.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/compiled/runtime/argument_list.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace vex {

namespace detail {

struct compiled_program;
struct compiled_kernel;
class kept_arguments;

template <class Range>
concept cl_range = requires(const Range& range) {
    range.dimensions();
    { range.get() } -> std::same_as<const std::size_t*>;
};

} // namespace detail

namespace backend {

/// One to three extents. It converts to and from cl::NDRange.
struct ndrange {
    ndrange(std::size_t x = 1) : extents{x, 1, 1}, axes_(1) {}
    ndrange(std::size_t x, std::size_t y) : extents{x, y, 1}, axes_(2) {}
    ndrange(std::size_t x, std::size_t y, std::size_t z) : extents{x, y, z}, axes_(3) {}

    template <detail::cl_range Range>
    ndrange(const Range& range) : extents{1, 1, 1}, axes_(range.dimensions()) {
        for (std::size_t axis = 0; axis < axes_; ++axis)
            extents[axis] = range.get()[axis];
    }

    template <detail::cl_range Range>
    operator Range() const {
        const auto [x, y, z] = extents;
        return axes_ == 3 ? Range(x, y, z) : axes_ == 2 ? Range(x, y) : axes_ == 1 ? Range(x) : Range();
    }

    std::size_t operator[](std::size_t axis) const { return extents[axis]; }
    /// How many extents it was given.
    std::size_t dimensions() const { return axes_; }
    /// The product of the extents.
    std::size_t volume() const { return extents[0] * extents[1] * extents[2]; }

    std::array<std::size_t, 3> extents; ///< those that were not given are 1

private:
    std::size_t axes_;
};

/// Compiled device code: a shared handle.
class program : public detail::native_access<program, _cl_program*, CUmod_st*> {
public:
    program(std::nullptr_t = nullptr) {}
    /// @private
    explicit program(std::shared_ptr<const detail::compiled_program> state) : state_(std::move(state)) {}

    /// A cl::Program that has been built.
    template <detail::cl_wrapper_of<_cl_program*> Program>
    program(const Program& wrapper) : program(unwrap(wrapper())) {}

    explicit operator bool() const { return state_ != nullptr; }
    bool operator==(const program& other) const { return state_ == other.state_; }

    /// @private
    const std::shared_ptr<const detail::compiled_program>& state() const { return state_; }
    /// @private
    detail::native_handle native(api wanted) const;
    /// @private
    static program adopt(const driver& source, detail::native_handle handle);

private:
    std::shared_ptr<const detail::compiled_program> state_;
};

/// Compiles `source`, or finds it in the memory or disk cache. Throws build_error.
program build_sources(const command_queue& queue, const std::string& source, const std::string& options = "");

/// A kernel with its launch shape. Threads may share one if they pass the arguments to `operator()`;
/// those that use `push_arg` or `config` each take a copy, which is cheap.
class kernel : public detail::native_access<kernel, _cl_kernel*, CUfunc_st*> {
public:
    /// Maps a block's thread count to its bytes of shared memory.
    using shared_size = std::function<std::size_t(std::size_t)>;

    kernel() = default;
    kernel(const command_queue& queue, const program& code, const std::string& name,
           const shared_size& shared);
    kernel(const command_queue& queue, const program& code, const std::string& name,
           std::size_t smem_per_thread = 0)
        : kernel(queue, code, name, per_thread(smem_per_thread)) {}
    kernel(const command_queue& queue, const std::string& source, const std::string& name,
           const shared_size& shared, const std::string& options = "")
        : kernel(queue, build_sources(queue, source, options), name, shared) {}
    kernel(const command_queue& queue, const std::string& source, const std::string& name,
           std::size_t smem_per_thread = 0, const std::string& options = "")
        : kernel(queue, build_sources(queue, source, options), name, smem_per_thread) {}

    /// The function of a cl::Kernel, without the arguments that were set on that.
    template <detail::cl_wrapper_of<_cl_kernel*> Kernel>
    kernel(const command_queue& queue, const Kernel& wrapper)
        : kernel(queue, wrapper.template getInfo<cl_kernel_program>(),
                 wrapper.template getInfo<cl_kernel_function_name>()) {}

    /// Binds the next parameter to a device_vector, to a cl:: object or to a copy of a value.
    template <class T>
    void push_arg(const T& argument) {
        pushed_.add(argument);
    }

    /// Supplies the memory of `smem_parameter` and `smem_declaration`, in its place among the arguments.
    void set_smem(const shared_size& shared) { pushed_.add_shared_memory(shared(workgroup_size())); }
    void set_smem(std::size_t bytes_per_thread) { set_smem(per_thread(bytes_per_thread)); }

    /// Forgets the arguments that have been pushed since the last launch.
    void reset() { pushed_ = {}; }

    /// Queues a launch with the pushed arguments, then these. Any further parameters keep what they had in
    /// the last launch for which something was pushed.
    template <class... Arguments>
    void operator()(const command_queue& queue, const Arguments&... arguments) {
        detail::argument_list all = take_pushed();
        const bool has_pushed = !all.entries().empty();
        (all.add(arguments), ...);
        add_kept(all);
        if (has_pushed) keep(all);
        launch(queue, std::move(all));
    }

    /// Sets the launch shape. If `smem_bytes` is not 0, every launch gets that much shared memory, as its
    /// last argument.
    kernel& config(const ndrange& blocks, const ndrange& threads, std::size_t smem_bytes = 0);

    /// Restores the default shape: 8 blocks per compute unit, of as many threads as suit the device.
    kernel& config(const command_queue& queue, const shared_size& shared);

    /// Its threads per block.
    std::size_t workgroup_size() const { return threads_.volume(); }
    /// The default number of blocks.
    static std::size_t num_workgroups(const command_queue& queue);
    /// The largest block in which this kernel can run.
    std::size_t max_threads_per_block(const command_queue& queue) const;
    /// The bytes of shared memory that a launch may ask for.
    std::size_t max_shared_memory_per_block(const command_queue& queue) const;
    /// Blocks run best if their threads are a multiple of this.
    std::size_t preferred_work_group_size_multiple(const command_queue& queue) const;

    /// A cl::Kernel or a CUfunction.
    template <api Api = default_dialect>
    auto get() const {
        if constexpr (Api == api::opencl)
            return wrapped<raw_for<Api>>();
        else
            return raw<Api>();
    }

    /// @private
    detail::native_handle native(api wanted) const;

private:
    // OpenCL's values.
    static constexpr int cl_kernel_function_name = 0x1190;
    static constexpr int cl_kernel_program = 0x1194;

    static shared_size per_thread(std::size_t bytes);
    const detail::compiled_kernel& code() const;
    detail::argument_list take_pushed();
    void add_kept(detail::argument_list& arguments) const;
    void keep(const detail::argument_list& arguments);
    void launch(const command_queue& queue, detail::argument_list arguments) const;

    std::shared_ptr<const detail::compiled_kernel> code_;
    ndrange blocks_;
    ndrange threads_;
    std::size_t shared_bytes_ = 0;
    detail::argument_list pushed_;
    std::shared_ptr<const detail::kept_arguments> kept_;
};

} // namespace backend
} // namespace vex
