// A job is a struct with some of these public members:
//
//   VEX_MAP      emits any number of records for each input
//   combine      an associative operator, which folds all the values of a key into one
//   compare      the order of the keys, as for a sort; keys of which neither comes first are one key
//   VEX_REDUCE   emits any number of records for each key and its group of values
//
// The bodies of both macros run more than once, to count and to write, and must emit the same each time.
// They may call:
//
//   emit(key, value)
//   put_key(byte), put_value(byte)   add to a string, which the next emit ends with the bytes given to it
//   reject(place)                    makes the job throw rejected_input
//   substr(string, begin, size)      as much of that range as the string has
//   no_bytes()                       the empty string
//   value_at(values, i)              in a reduce
#pragma once

#include <vexil/detail/order.hpp>
#include <vexil/function.hpp>
#include <vexil/mapreduce/types.hpp>

/// `VEX_MAP(vex::bytes, int, (vex::bytes, word), emit(word, 1););` emits string keys with int values.
#define VEX_MAP(key, value, parameters, ...)                   \
    using map_emits = ::vex::detail::record_types<key, value>; \
    VEX_FUNCTION(void, map, parameters, __VA_ARGS__)

/// Its first two parameters are a key and a `vex::value_group` of values.
#define VEX_REDUCE(key, value, parameters, ...)                   \
    using reduce_emits = ::vex::detail::record_types<key, value>; \
    VEX_FUNCTION(void, reduce, parameters, __VA_ARGS__)

/// As VEX_FUNCTION_D: the body calls the functions that are listed.
#define VEX_MAP_D(key, value, parameters, dependencies, ...)   \
    using map_emits = ::vex::detail::record_types<key, value>; \
    VEX_FUNCTION_D(void, map, parameters, dependencies, __VA_ARGS__)

/// The same for a reduce.
#define VEX_REDUCE_D(key, value, parameters, dependencies, ...)   \
    using reduce_emits = ::vex::detail::record_types<key, value>; \
    VEX_FUNCTION_D(void, reduce, parameters, dependencies, __VA_ARGS__)

namespace vex::detail {

template <record_part Key, record_part Value>
struct record_types {
    using key_type = Key;
    using mapped_type = Value;
};

namespace mapreduce {

/// A map or a reduce, and what it emits. Without a function, records pass through.
struct stage {
    function_ref function;
    type_ref key;
    type_ref value;
};

struct job_info {
    stage map;
    stage reduce;
    callable combine{};
    callable compare{}; ///< null for the built-in order
    direction way = direction::ascending;
};

template <class Job>
concept maps = requires { typename Job::map_emits; };

template <class Job>
concept reduces = requires { typename Job::reduce_emits; };

template <class Job>
concept combines = requires(const Job& job) { job.combine; };

template <class Job>
concept compares = requires(const Job& job) { job.compare; };

// In a class that derives from this and from a job, a name is ambiguous if the job has it, even in private.
struct member_names {
    int map_emits, reduce_emits, combine, compare;
};

template <class Job>
struct with_member_names : Job, member_names {};

template <class Job, class Both = with_member_names<Job>>
concept hides_a_member =
    std::is_class_v<Job> && !std::is_final_v<Job> &&
    ((!maps<Job> && !requires { &Both::map_emits; }) ||
     (!reduces<Job> && !requires { &Both::reduce_emits; }) ||
     (!combines<Job> && !requires { &Both::combine; }) || (!compares<Job> && !requires { &Both::compare; }));

template <class Job, class Input>
struct mapped {
    static_assert(requires { typename Input::mapped_type; }, "a job without a VEX_MAP needs a record_set");
    using type = record_types<typename Input::key_type, typename Input::mapped_type>;
};

template <maps Job, class Input>
struct mapped<Job, Input> {
    using type = typename Job::map_emits;
};

template <class Job, class Input>
struct reduced : mapped<Job, Input> {};

template <reduces Job, class Input>
struct reduced<Job, Input> {
    using type = typename Job::reduce_emits;
};

template <class Emitted>
stage stage_that_emits() {
    return {nullptr, type_of<typename Emitted::key_type>(), type_of<typename Emitted::mapped_type>()};
}

/// A job is known by its type, so its lambdas have no state.
template <class Result, class T, class F>
callable member_function() {
    if constexpr (functor<F>)
        return function_of<F>();
    else if constexpr (is_traceable<F, T, T>())
        return detail::trace_lambda<Result, T, T>(F());
    else
        return {};
}

template <class Key, class Compare>
void describe_order(job_info& job) {
    if constexpr (requires { built_in_order<Compare>::way; }) {
        job.way = built_in_order<Compare>::way;
    } else {
        if constexpr (functor<Compare>)
            static_assert(fits_signature<typename device_function_t<Compare>::signature, bool, Key, Key>,
                          "a job's `compare` must say whether one key comes before another");
        else
            static_assert(fixed_size<Key>, "a lambda cannot read a string; make `compare` a VEX_FUNCTION");
        job.compare = member_function<bool, Key, Compare>();
    }
}

template <class Job, class Input>
job_info describe_job() {
    static_assert(
        !requires { requires std::is_member_function_pointer_v<decltype(&Job::combine)>; } &&
            !requires { requires std::is_member_function_pointer_v<decltype(&Job::compare)>; },
        "`combine` and `compare` run on the device: make each a VEX_FUNCTION, or a member such as "
        "vex::plus<T>");
    static_assert(
        maps<Job> == requires { &Job::map; } && reduces<Job> == requires { &Job::reduce; },
        "declare a job's map with VEX_MAP, and its reduce with VEX_REDUCE");
    static_assert(!hides_a_member<Job>,
                  "a job's map, reduce, `combine` and `compare` must be public data members");
    using emitted = typename mapped<Job, Input>::type;
    job_info job{stage_that_emits<emitted>(), stage_that_emits<typename reduced<Job, Input>::type>()};
    if constexpr (maps<Job>) job.map.function = function_of<decltype(Job::map)>();
    if constexpr (reduces<Job>) job.reduce.function = function_of<decltype(Job::reduce)>();
    if constexpr (combines<Job>) {
        using value = typename emitted::mapped_type;
        static_assert(fixed_size<value> && operator_on<decltype(Job::combine), value>,
                      "a job's `combine` must make one fixed-size value of two");
        job.combine = member_function<value, value, std::remove_cv_t<decltype(Job::combine)>>();
    }
    if constexpr (compares<Job>)
        describe_order<typename emitted::key_type, std::remove_cv_t<decltype(Job::compare)>>(job);
    return job;
}

} // namespace mapreduce
} // namespace vex::detail
