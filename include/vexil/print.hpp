// Vectors, arrays and expressions as text.
#pragma once

#include <vexil/compiled/algorithms/whole_arrays.hpp>
#include <vexil/copy.hpp>
#include <vexil/vector.hpp>

#include <array>
#include <bit>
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

/// Prints an array, a view or any other expression as NumPy does: in nested brackets and, beyond 1,000 items,
/// with only three at each end of an axis. Each item follows the stream's settings.
template <std::derived_from<detail::node_base> E, class T = detail::value_t<E>>
    requires(!detail::is_vector<E> && detail::node_t<E>::components == 0 && !std::is_pointer_v<T> &&
             requires(std::ostream& out, const T& item) { out << item; })
std::ostream& operator<<(std::ostream& out, const E& items) {
    detail::print_array(out, detail::lower_operand(items), [](std::ostream& text, const void* bytes) {
        const auto item = std::bit_cast<T>(*static_cast<const std::array<std::byte, sizeof(T)>*>(bytes));
        if constexpr (std::integral<T>)
            text << +item;
        else
            text << item;
    });
    return out;
}

} // namespace vex
