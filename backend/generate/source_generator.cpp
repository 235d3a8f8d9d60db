#include <vexil/backend/source_generator.hpp>

#include "base/text.hpp"
#include "generate/device_text.hpp"
#include "generate/dialects.hpp"
#include "generate/symbol_table.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <limits>
#include <locale>
#include <utility>

namespace vex::backend {

using detail::coordinate;
using detail::dialect;
using detail::formatted;

namespace {

std::string spell_coordinate(dialect language, coordinate which, int axis) {
    if (axis < 0 || axis > 2)
        throw vex::error(formatted("source_generator: axis {}; a grid has axes 0, 1 and 2", axis));
    const std::string_view pattern = row_of(language).coordinates.at(static_cast<std::size_t>(which));
    return formatted(fmt::runtime(pattern), axis, "xyz"[axis]);
}

} // namespace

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
    return formatted("{}{}{}", before, before.empty() ? "" : detail::line_marker(1, "generated text"),
                     text_.str());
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
    return new_line() << row_of(language_).kernel << name;
}

source_generator& source_generator::begin_function(std::string_view result, std::string_view name) {
    first_parameter_ = true;
    return new_line() << row_of(language_).function << result << ' ' << name;
}

source_generator& source_generator::parameter(std::string_view type, std::string_view name) {
    if (!std::exchange(first_parameter_, false)) *this << ',';
    return new_line() << type << ' ' << name;
}

bool source_generator::takes_shared_as_parameter() const {
    return row_of(language_).dynamic_shared.empty();
}

source_generator& source_generator::declare_dynamic_shared(std::string_view type, std::string_view name) {
    if (takes_shared_as_parameter()) return *this;
    return new_line() << row_of(language_).dynamic_shared << type << ' ' << name << "[];";
}

source_generator& source_generator::smem_static_var(std::string_view type, std::string_view name) {
    return new_line() << row_of(language_).shared << type << ' ' << name << ';';
}

source_generator& source_generator::barrier(bool global) {
    return *this << (global ? row_of(language_).global_barrier : row_of(language_).shared_barrier);
}

source_generator& source_generator::grid_stride_loop(std::string_view index, std::string_view bound) {
    const std::string limit = formatted("(ulong)({})", bound);
    new_line() << "for (ulong ";
    if (!for_host_)
        return *this << formatted("{} = {}; {} < {}; {} += {})", index, global_id(0), index, limit, index,
                                  global_size(0));

    const std::string chunk = formatted("{}_chunk", index);
    return *this << formatted("{} = ({} + {} - 1) / {}, ", chunk, limit, global_size(0), global_size(0))
                 << formatted("{} = {} * {}, ", index, chunk, global_id(0))
                 << formatted("{}_end = min({} + {}, {}); ", index, index, chunk, limit)
                 << formatted("{} < {}_end; ++{})", index, index, index);
}

std::string source_generator::global_id(int axis) const {
    return spell_coordinate(language_, coordinate::global_id, axis);
}

std::string source_generator::global_size(int axis) const {
    return spell_coordinate(language_, coordinate::global_size, axis);
}

std::string source_generator::local_id(int axis) const {
    return spell_coordinate(language_, coordinate::local_id, axis);
}

std::string source_generator::local_size(int axis) const {
    return spell_coordinate(language_, coordinate::local_size, axis);
}

std::string source_generator::group_id(int axis) const {
    return spell_coordinate(language_, coordinate::group_id, axis);
}

std::string source_generator::num_groups(int axis) const {
    return spell_coordinate(language_, coordinate::num_groups, axis);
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
