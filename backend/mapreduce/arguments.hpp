// Matches a call's arguments to the parameters of its job, and throws if they do not fit.
#pragma once

#include "mapreduce/tasks.hpp"

#include <vexil/compiled/mapreduce/mapreduce.hpp>

namespace vex::detail::mapreduce {

class job_arguments {
public:
    job_arguments(const char* operation, job_mode mode, const job_info& job, const job_input& input);

    const queue_list& queues() const { return shape_.queues; }

    /// If the arguments are the input: how many items each device has.
    const layout& shape() const { return shape_; }

    place_parameter place() const { return place_; }

    // Each appends the arguments that the function takes, as that device sees them.
    void add_for_map(std::size_t device, std::vector<term>& to) const { add(for_map_, device, to); }
    void add_for_reduce(std::size_t device, std::vector<term>& to) const { add(for_reduce_, device, to); }

private:
    void require_parameters(const function_info& function, std::size_t first,
                            const std::vector<type_ref>& given) const;
    void require_side_data(const std::vector<term>& arguments) const;
    void add(const std::vector<term>& arguments, std::size_t device, std::vector<term>& to) const;

    const char* operation_;
    layout shape_;
    place_parameter place_ = place_parameter::absent;
    std::vector<term> for_map_;
    std::vector<term> for_reduce_;
};

} // namespace vex::detail::mapreduce
