// Writes kernel text in the dialect of a device. The text does not depend on the global locale.
#pragma once

#include <vexil/backend/select.hpp>
#include <vexil/compiled/describe/device_traits.hpp>
#include <vexil/compiled/describe/function_info.hpp>
#include <vexil/types.hpp>

#include <memory>
#include <sstream>
#include <string>
#include <string_view>

namespace vex {

namespace detail {
class symbol_table;
} // namespace detail

namespace backend {

class command_queue;

/// The dialect's prelude, then the program headers pushed for the queue's device.
std::string standard_kernel_header(const command_queue& queue);

/// The text of a program, which is built up by these calls and by `<<`.
class source_generator {
public:
    /// Empty text, in the dialect of the compile flag.
    source_generator(detail::dialect language = default_dialect);
    /// In the dialect of the queue's device. By default it begins with the standard_kernel_header.
    source_generator(const command_queue& queue, bool standard_header = true);
    /// @private
    source_generator(const detail::device_traits& device, std::string header);
    source_generator(source_generator&&) noexcept;
    source_generator& operator=(source_generator&&) noexcept;
    ~source_generator();

    /// The text so far.
    std::string str() const;

    template <class T>
    source_generator& operator<<(const T& value) {
        text_ << value;
        return *this;
    }

    /// For std::endl and its kind.
    source_generator& operator<<(std::ostream& (*manipulator)(std::ostream&)) {
        text_ << manipulator;
        return *this;
    }

    /// Starts a line, at the current indentation.
    source_generator& new_line();

    /// Starts a line with `bracket` and indents what follows.
    source_generator& open(std::string_view bracket);
    /// Ends the indentation that `open` began, and starts a line with `bracket`.
    source_generator& close(std::string_view bracket);

    /// Writes a kernel's head. Its parameters follow, and then its body.
    source_generator& begin_kernel(std::string_view name);
    /// Opens the list of parameters.
    source_generator& begin_kernel_parameters() { return open("("); }
    /// Closes that, and opens the body.
    source_generator& end_kernel_parameters() { return close(")").open("{"); }
    /// Closes the body.
    source_generator& end_kernel() { return close("}"); }

    /// Writes the head of a function that kernels can call.
    source_generator& begin_function(std::string_view result, std::string_view name);
    /// As for a kernel.
    source_generator& begin_function_parameters() { return open("("); }
    /// As for a kernel.
    source_generator& end_function_parameters() { return close(")").open("{"); }
    /// As for a kernel.
    source_generator& end_function() { return close("}"); }

    template <class Result>
    source_generator& begin_function(std::string_view name) {
        return begin_function(declare(*detail::type_of<Result>()), name);
    }

    /// The earlier spelling of begin_kernel, which is followed by `open("(")`.
    source_generator& kernel(std::string_view name) { return begin_kernel(name); }

    /// Likewise, for begin_function.
    source_generator& function(std::string_view result, std::string_view name) {
        return begin_function(result, name);
    }

    template <class Result>
    source_generator& function(std::string_view name) {
        return begin_function<Result>(name);
    }

    /// Commas are automatic. Text streamed next extends the name.
    source_generator& parameter(std::string_view type, std::string_view name);

    template <class T>
    source_generator& parameter(std::string_view name) {
        return parameter(declare(*detail::type_of<T>()), name);
    }

    /// Shared memory sized at launch is a parameter on OpenCL and a declaration on CUDA. Write both: each
    /// emits nothing in the other dialect.
    template <class T>
    source_generator& smem_parameter(std::string_view name = "smem") {
        return takes_shared_as_parameter() ? parameter<shared_ptr<T>>(name) : *this;
    }

    /// The declaration that goes with smem_parameter, in the kernel's body.
    template <class T>
    source_generator& smem_declaration(std::string_view name = "smem") {
        return declare_dynamic_shared(declare(*detail::type_of<T>()), name);
    }

    /// Declares shared memory of a fixed size.
    source_generator& smem_static_var(std::string_view type, std::string_view name);
    /// Makes a block's threads wait for each other. `global` orders their use of global memory too.
    source_generator& barrier(bool global = false);

    /// The head of a loop that deals [0, bound) out: strided on GPUs, in contiguous chunks on CPUs.
    source_generator& grid_stride_loop(std::string_view index = "idx", std::string_view bound = "n");

    /// Device code for a thread's index in the whole launch.
    std::string global_id(int axis) const;
    /// Device code for the number of threads in the launch.
    std::string global_size(int axis) const;
    /// Device code for a thread's index in its block.
    std::string local_id(int axis) const;
    /// Device code for the number of threads in a block.
    std::string local_size(int axis) const;
    /// Device code for a block's index.
    std::string group_id(int axis) const;
    /// Device code for the number of blocks.
    std::string num_groups(int axis) const;

    /// Returns the type's spelling. The definition of a VEX_STRUCT goes after the header, once.
    /// @private
    std::string declare(const detail::type_info& type);

    /// Writes a function under `name`, after those of its dependencies that the text still lacks.
    /// @private
    source_generator& define(const detail::function_ref& function, const std::string& name);

    /// Writes a function once, under a symbol that no other has, and returns the symbol.
    /// @private
    std::string define(const detail::function_ref& function);

private:
    friend class detail::symbol_table;

    /// For a function that writes itself into the program that has these symbols.
    source_generator(detail::dialect language, std::shared_ptr<detail::symbol_table> symbols);

    source_generator& declare_dynamic_shared(std::string_view type, std::string_view name);
    bool takes_shared_as_parameter() const;

    detail::dialect language_;
    bool for_host_ = false;
    int indent_ = 0;
    bool first_parameter_ = true;
    std::string header_;
    std::ostringstream text_;
    std::shared_ptr<detail::symbol_table> symbols_;
};

} // namespace backend

namespace detail {

/// Completes the description of a function that has `write`.
function_ref make_written_function(function_info description);

/// Lets the body use the names in `spellings`, which are the types of the result and of each parameter as
/// C++ spells them.
function_info with_signature_aliases(function_info description, const std::vector<std::string>& spellings);

/// For `boost::mpl::for_each` over a list of types: declares the parameters NAME0, NAME1...
template <template <class> class Pointer, bool Const = false>
class pointer_param {
public:
    pointer_param(backend::source_generator& source, std::string name)
        : source_(source), name_(std::move(name)) {}

    template <class T>
    void operator()(T) {
        source_.parameter<Pointer<std::conditional_t<Const, const T, T>>>(name_) << position_++;
    }

private:
    backend::source_generator& source_;
    std::string name_;
    int position_ = 0;
};

} // namespace detail
} // namespace vex
