// The device's side of `emit`. A user's function is given one more parameter, an emitter, and is compiled
// once for each thing that can be done with its records.
#pragma once

#include <vexil/mapreduce/job.hpp>

#include <string>
#include <vector>

namespace vex::detail::mapreduce {

enum class emit_pass {
    count, ///< it only advances
    write, ///< it stores what fits before the ends that it was given
    keep   ///< it holds the latest record, whose parts have a fixed size
};

/// The stage's function, whose first parameter is now the address of a `vex_emitter`. That has the members
///
///   at, end               the index of the next record, and the end of the room for them
///   keys, values          the items of the two columns
///   key, value            for strings: their `heap`, and an `at` and an `end` in it
///   rejected              the first place given to `reject`, with 1 added to its file; or zeros
///   kept_key, kept_value
function_ref with_emitter(const stage& step, emit_pass pass);

/// A function whose `body` calls `inner` as `run`. It takes its own parameters, and then the `passed` last
/// ones of `inner`, which the body calls PASSED, with a comma before each.
function_ref around(const function_ref& inner, std::size_t passed, function_info outer);

} // namespace vex::detail::mapreduce
