// Predicates for BOOST_TEST that explain their failures.
#pragma once

#include "support/backends.hpp"

#include <vexil/copy.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <iostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace test {

using verdict = boost::test_tools::assertion_result;

template <class... Parts>
verdict failure(const Parts&... explanation) {
    verdict result(false);
    (result.message() << ... << explanation);
    return result;
}

/// For the precondition of a suite. CTest shows a test that prints this as skipped.
inline verdict holds_or_skips(bool is_met, std::string_view need) {
    if (!is_met) std::cout << "skipped: " << need << '\n';
    return is_met;
}

/// The precondition of the suites that take long or need a large GPU.
inline verdict is_long_run(boost::unit_test::test_unit_id) {
    return holds_or_skips(!variable("VEXIL_TEST_LONG").empty(),
                          "set VEXIL_TEST_LONG, as docs/contributing.md tells");
}

template <class T>
std::vector<T> download(const vex::vector<T>& items) {
    std::vector<T> host(items.size());
    vex::copy(items, host);
    return host;
}

/// Compares the sizes and every item.
template <class T>
verdict holds(const std::vector<T>& actual, const std::vector<T>& expected) {
    if (actual.size() != expected.size())
        return failure("there are ", actual.size(), " items, not ", expected.size());

    const auto [found, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin());
    if (found == actual.end()) return true;
    if constexpr (std::is_arithmetic_v<T>)
        return failure("item ", found - actual.begin(), " is ", +*found, ", not ", +*wanted);
    else
        return failure("item ", found - actual.begin(), " is ", *found, ", not ", *wanted);
}

template <class T>
verdict holds(const vex::vector<T>& actual, const std::vector<T>& expected) {
    return holds(download(actual), expected);
}

inline verdict mentions(const std::string& text, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts)
        if (text.find(part) == std::string::npos) return failure("no \"", part, "\" in: ", text);
    return true;
}

/// The call throws an `Error` whose message has all the parts.
template <class Error = vex::error>
verdict throws(const std::function<void()>& call, std::initializer_list<std::string_view> parts = {}) {
    try {
        call();
    } catch (const Error& error) {
        return mentions(error.what(), parts);
    }
    return failure("nothing was thrown");
}

} // namespace test
