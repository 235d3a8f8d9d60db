// What a library hands to the harness.
#pragma once

#include "harness/workloads.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace bench {

/// Running totals of the device memory asked of the driver.
struct memory_use {
    std::size_t allocations = 0;
    std::size_t bytes = 0;
};

/// One library, set up for one workload.
struct contender {
    std::function<void()> restore; ///< puts back what `run` overwrites, and waits; never timed
    std::function<void()> run;     ///< returns once the result is complete
    std::function<void()> poison;
    std::function<bool()> is_right;
    std::function<memory_use()> memory{}; ///< empty if the library keeps no count
};

/// An output that is also the call's input.
template <class Output>
struct in_place : Output {
    std::function<void()> restore;
};

template <class Output>
void restore_if_in_place(const Output& output) {
    if constexpr (requires { output.restore(); }) output.restore();
}

/// An output is a shared handle that has `poison()`, and a `read()` that gives a host_array.
template <class Work, class... Outputs>
contender make_contender(const Work& work, std::function<void()> run, const Outputs&... outputs) {
    return {.restore = [=] { (restore_if_in_place(outputs), ...); },
            .run = std::move(run),
            .poison = [=] { (outputs.poison(), ...); },
            .is_right = [=] { return work.is_right(outputs.read()...); }};
}

/// A column of the tables.
struct library {
    std::string name;
    std::string description;
    std::function<std::optional<contender>(const workload&)> enter;
};

/// `entries` has an `operator()` for each kind of workload that the library can do.
template <class Entries>
library make_library(std::string name, std::string description, Entries entries) {
    const auto enter = [entries]<class Work>(const Work& work) -> std::optional<contender> {
        if constexpr (std::is_invocable_v<const Entries&, const Work&>)
            return entries(work);
        else
            return std::nullopt;
    };
    return {std::move(name), std::move(description),
            [enter](const workload& work) { return std::visit(enter, work); }};
}

} // namespace bench
