#include <vexil/backend/source_generator.hpp>

#include "core/concat.hpp"
#include "generate/device_text.hpp"
#include "generate/symbol_table.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <limits>
#include <locale>
#include <utility>

namespace vex::backend {

using detail::concat;
using detail::dialect;

source_generator::source_generator(dialect language)
    : source_generator(language, std::make_shared<detail::symbol_table>(language)) {}

source_generator::source_generator(dialect language, std::shared_ptr<detail::symbol_table> symbols)
    : language_(language), symbols_(std::move(symbols)) {
    text_.imbue(std::locale::classic());
    text_.precision(std::numeric_limits<double>::max_digits10);
}

source_generator::source_generator(const detail::device_traits& device, std::string header)
    : source_generator(device.language) {
    for_host_ = device.is_host();
    header_ = std::move(header);
}

source_generator::source_generator(source_generator&&) noexcept = default;
source_generator& source_generator::operator=(source_generator&&) noexcept = default;
source_generator::~source_generator() = default;

std::string source_generator::str() const {
    const std::string before = header_ + symbols_->definitions();
    return concat(before, before.empty() ? "" : detail::line_marker(1, "generated text"), text_.str());
}

source_generator& source_generator::new_line() {
    return *this << '\n' << std::string(4 * static_cast<std::size_t>(indent_), ' ');
}

source_generator& source_generator::open(std::string_view bracket) {
    new_line() << bracket;
    ++indent_;
    return *this;
}

source_generator& source_generator::close(std::string_view bracket) {
    indent_ = std::max(indent_ - 1, 0);
    return new_line() << bracket;
}

source_generator& source_generator::begin_kernel(std::string_view name) {
    first_parameter_ = true;
    return new_line() << (language_ == dialect::cuda ? "extern \"C\" __global__ void " : "__kernel void ")
                      << name;
}

source_generator& source_generator::begin_function(std::string_view result, std::string_view name) {
    first_parameter_ = true;
    return new_line() << (language_ == dialect::cuda ? "__device__ " : "") << result << ' ' << name;
}

source_generator& source_generator::parameter(std::string_view type, std::string_view name) {
    if (!std::exchange(first_parameter_, false)) *this << ',';
    return new_line() << type << ' ' << name;
}

source_generator& source_generator::declare_dynamic_shared(std::string_view type, std::string_view name) {
    if (language_ == dialect::cuda) new_line() << "extern __shared__ " << type << ' ' << name << "[];";
    return *this;
}

source_generator& source_generator::smem_static_var(std::string_view type, std::string_view name) {
    return new_line() << (language_ == dialect::cuda ? "__shared__ " : "__local ") << type << ' ' << name
                      << ';';
}

source_generator& source_generator::barrier(bool global) {
    if (language_ == dialect::cuda) return *this << "__syncthreads();";
    return *this << (global ? "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
                            : "barrier(CLK_LOCAL_MEM_FENCE);");
}

source_generator& source_generator::grid_stride_loop(std::string_view index, std::string_view bound) {
    const std::string limit = concat("(ulong)(", bound, ")");
    new_line() << "for (ulong ";
    if (!for_host_)
        return *this << concat(index, " = ", global_id(0), "; ", index, " < ", limit, "; ", index,
                               " += ", global_size(0), ")");

    const std::string chunk = concat(index, "_chunk");
    return *this << concat(chunk, " = (", limit, " + ", global_size(0), " - 1) / ", global_size(0), ", ")
                 << concat(index, " = ", chunk, " * ", global_id(0), ", ")
                 << concat(index, "_end = min(", index, " + ", chunk, ", ", limit, "); ")
                 << concat(index, " < ", index, "_end; ++", index, ")");
}

std::string source_generator::coordinate(std::string_view opencl, std::string_view cuda, int axis) const {
    if (axis < 0 || axis > 2)
        throw vex::error(concat("source_generator: axis ", axis, "; a grid has axes 0, 1 and 2"));
    if (language_ == dialect::opencl) return concat(opencl, "(", axis, ")");
    std::string text(cuda);
    std::ranges::replace(text, '?', "xyz"[axis]);
    return text;
}

std::string source_generator::global_id(int axis) const {
    return coordinate("get_global_id", "(threadIdx.? + (size_t)blockIdx.? * blockDim.?)", axis);
}

std::string source_generator::global_size(int axis) const {
    return coordinate("get_global_size", "((size_t)gridDim.? * blockDim.?)", axis);
}

std::string source_generator::local_id(int axis) const {
    return coordinate("get_local_id", "threadIdx.?", axis);
}

std::string source_generator::local_size(int axis) const {
    return coordinate("get_local_size", "blockDim.?", axis);
}

std::string source_generator::group_id(int axis) const {
    return coordinate("get_group_id", "blockIdx.?", axis);
}

std::string source_generator::num_groups(int axis) const {
    return coordinate("get_num_groups", "gridDim.?", axis);
}

std::string source_generator::declare(const detail::type_info& type) {
    return symbols_->spell(type);
}

source_generator& source_generator::define(const detail::function_ref& function, const std::string& name) {
    std::string definition;
    symbols_->define_as(*function, name, definition);
    return *this << definition;
}

std::string source_generator::define(const detail::function_ref& function) {
    std::string definition;
    std::string symbol = symbols_->define(*function, definition);
    *this << definition;
    return symbol;
}

} // namespace vex::backend

vex::detail::function_ref vex::detail::make_written_function(function_info description) {
    backend::source_generator sample(dialect::opencl);
    description.write(sample, description.name);
    description.body = sample.str();
    return make_function(std::move(description));
}
