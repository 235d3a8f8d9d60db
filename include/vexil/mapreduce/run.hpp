// The three ways to run a job. All block, and share the work among the devices of the input.
//
// The input is text, text files or a record_set; or else expressions, of which the map gets an item each.
// Scalars and the results of `replicate` may follow. The map takes as many of the arguments as it has
// parameters for, and the reduce takes the rest.
#pragma once

#include <vexil/mapreduce/record_set.hpp>

namespace vex {

namespace detail::mapreduce {

template <class Input>
concept is_record_set = requires(const Input& input) { input.dataset(); };

template <class Job, class Input, class... Rest>
job_output run(job_mode mode, const Input& input, const Rest&... rest) {
    const job_info job = describe_job<Job, Input>();
    if constexpr (is_record_set<Input>)
        return run_job(mode, job, {input.dataset(), {lower(as_node(rest))...}});
    else if constexpr (std::same_as<Input, text> || std::same_as<Input, text_files>)
        return run_job(mode, job, {&input, {lower(as_node(rest))...}});
    else
        return run_job(mode, job, {{}, {lower(as_node(input)), lower(as_node(rest))...}});
}

template <template <class, class> class Set, class Stage>
using set_of = Set<typename Stage::type::key_type, typename Stage::type::mapped_type>;

} // namespace detail::mapreduce

/// What the map emits, in the order of the input and then of emission.
template <class Job, class Input, expression_or_scalar... Rest>
auto map_records(const Job&, const Input& input, const Rest&... rest) {
    using namespace detail::mapreduce;
    return set_of<record_set, mapped<Job, Input>>(run<Job>(job_mode::map, input, rest...).records);
}

/// The same records by key, and within a key in that order. If the job combines, each key has one value.
template <class Job, class Input, expression_or_scalar... Rest>
auto map_group(const Job&, const Input& input, const Rest&... rest) {
    using namespace detail::mapreduce;
    return set_of<group_set, mapped<Job, Input>>(run<Job>(job_mode::group, input, rest...));
}

/// What the reduce emits for those groups, in their order; without a reduce, their records.
template <class Job, class Input, expression_or_scalar... Rest>
auto map_reduce(const Job&, const Input& input, const Rest&... rest) {
    using namespace detail::mapreduce;
    return set_of<record_set, reduced<Job, Input>>(run<Job>(job_mode::reduce, input, rest...).records);
}

} // namespace vex
