#include <vexil/compiled/algorithms/recorded_kernel.hpp>

#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/error.hpp>

#include <utility>

namespace vex::detail {
namespace {

bool is_written_back(const recorded_variable& parameter) {
    return parameter.role == symbol_role::vector_parameter && parameter.access == constness::writable;
}

type_ref address_of(const type_ref& item) {
    return make_pointer_type(item, address_space::global, constness::writable);
}

} // namespace

recorded_kernel::recorded_kernel(queue_list queues, std::string name)
    : queues_(std::move(queues)), name_(std::move(name)) {}

void recorded_kernel::add_parameter(symbol variable) {
    parameters_.push_back(variable_of(variable));
    if (parameters_.back().role != symbol_role::local) return;
    parameters_.pop_back();
    throw error(formatted("kernel {}: symbol {} is a local variable; construct it as a VectorParameter or a "
                          "ScalarParameter",
                          name_, parameters_.size() + 1));
}

void recorded_kernel::build(const std::string& body) {
    function_info function{.name = "recorded",
                           .result = type_of<void>(),
                           .parameters = {{type_of<std::uint64_t>(), "idx"}},
                           .body = {},
                           .written_by = author::user};
    std::string loads;
    std::string stores;
    for (const recorded_variable& parameter : parameters_) {
        const std::string& name = parameter.name;
        if (!is_written_back(parameter)) {
            function.parameters.push_back({parameter.type, name});
            continue;
        }
        function.parameters.push_back({address_of(parameter.type), name + "_item"});
        function.types.push_back({name + "_type", parameter.type});
        loads += formatted("{0}_type {0} = *{0}_item; ", name);
        stores += formatted("*{0}_item = {0};\n", name);
    }
    function.body = formatted("{}{}\n{}", loads, body, stores);
    function_ = make_recorded_function(std::move(function));
}

void recorded_kernel::push(term argument) {
    arguments_.push_back(std::move(argument));
}

void recorded_kernel::push_for_each_device(const type_ref& type, std::span<const std::byte> values) {
    if (values.size() != queues_.size() * type->size) {
        arguments_.clear();
        throw error(formatted("kernel {}: {} values for {} devices; a std::vector gives one to each", name_,
                              values.size() / type->size, queues_.size()));
    }
    push(per_partition_term(type, values));
}

term recorded_kernel::passed_as(const recorded_variable& parameter, term argument) const {
    if (!is_written_back(parameter)) return argument;
    if (argument.structure->kind != node_kind::vector || argument.operands.front().pending ||
        argument.type()->id != parameter.type->id)
        throw error(formatted("kernel {}: it writes to parameter {}, which therefore takes a vector of {}",
                              name_, &parameter - parameters_.data() + 1, parameter.type->name));
    argument.operands.front().is_written = true;
    argument.structure = make_node(node_kind::prefix, address_of(parameter.type), "&", {argument.structure});
    return argument;
}

void recorded_kernel::launch() {
    std::vector<term> arguments = std::exchange(arguments_, {});
    if (!function_) throw error(formatted("kernel {}: it has no body; call build first", name_));
    if (arguments.size() != parameters_.size())
        throw error(formatted("kernel {}: {} arguments for {} parameters", name_, arguments.size(),
                              parameters_.size()));
    for (std::size_t n = 0; n < arguments.size(); ++n)
        arguments[n] = passed_as(parameters_[n], std::move(arguments[n]));
    arguments.insert(arguments.begin(), position_term());

    term call = apply_function(function_, std::move(arguments));
    require_same_contexts(name_.c_str(), queues_, first_queues({&call}));
    evaluate(std::move(call));
}

std::string recorded_body(const std::string& steps, symbol result, std::span<const symbol> parameters) {
    std::string loads;
    for (std::size_t n = 0; n < parameters.size(); ++n) {
        const recorded_variable variable = variable_of(parameters[n]);
        loads += formatted("{} {} = prm{};\n", spelling(*variable.type), variable.name, n + 1);
    }
    return formatted("{}{}\nreturn {};", loads, steps, variable_of(result).name);
}

} // namespace vex::detail
