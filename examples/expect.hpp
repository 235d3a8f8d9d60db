// Lets an example state the result of each step, and fail if the device disagrees.
#pragma once

#include <vexil/copy.hpp>
#include <vexil/vector.hpp>

#include <cstdlib>
#include <iostream>
#include <source_location>
#include <vector>

inline void expect(bool holds, std::source_location where = std::source_location::current()) {
    if (holds) return;
    std::cerr << where.file_name() << ':' << where.line() << ": unexpected result\n";
    std::quick_exit(EXIT_FAILURE);
}

template <class T>
void expect(const vex::vector<T>& actual, const std::vector<T>& expected,
            std::source_location where = std::source_location::current()) {
    std::vector<T> items(actual.size());
    vex::copy(actual, items);
    expect(items == expected, where);
}
