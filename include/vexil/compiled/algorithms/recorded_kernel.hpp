// Recorded steps, as a kernel or as the body of a function.
#pragma once

#include <vexil/compiled/terms/symbols.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace vex::detail {

/// It is a function that takes the address of each item that it writes, and runs as an expression does.
class recorded_kernel {
public:
    recorded_kernel(queue_list queues, std::string name);

    void add_parameter(symbol variable);
    void build(const std::string& body);

    void push(term argument);
    void push_for_each_device(const type_ref& type, std::span<const std::byte> values);

    /// Takes the arguments that have been pushed, even if it throws.
    void launch();

private:
    term passed_as(const recorded_variable& parameter, term argument) const;

    queue_list queues_;
    std::string name_;
    std::vector<recorded_variable> parameters_;
    function_ref function_;
    std::vector<term> arguments_;
};

/// The body of a function whose parameters are prm1, prm2...
std::string recorded_body(const std::string& steps, symbol result, std::span<const symbol> parameters);

} // namespace vex::detail
