#pragma once

#include <vexil/copy.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <vector>

namespace vex {

/// Prints the items in braces, in rows of 10 integers or 5 of anything else, each led by its first index.
template <class T>
std::ostream& operator<<(std::ostream& out, const vector<T>& items) {
    constexpr std::size_t per_row = std::integral<T> ? 10 : 5;
    std::vector<T> host(items.size());
    vex::copy(items, host);

    std::ostringstream text;
    text.imbue(out.getloc());
    text << '{' << std::scientific << std::setprecision(6);
    for (std::size_t i = 0; i < host.size(); ++i) {
        if (i % per_row == 0) text << '\n' << std::setw(6) << i << ':';
        if constexpr (std::integral<T>)
            text << ' ' << std::setw(6) << +host[i];
        else if constexpr (detail::cl_vector<T> || detail::complex_number<T>)
            text << ' ' << host[i];
        else
            text << std::setw(14) << host[i];
    }
    return out << text.str() << "\n}\n";
}

} // namespace vex
