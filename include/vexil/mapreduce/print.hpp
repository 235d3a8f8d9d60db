// Records and groups as text: a line for each, with a tab before each value. In strings, a tab, a line end
// and a backslash are written as `\t`, `\n`, `\r` and `\\`.
#pragma once

#include <vexil/mapreduce/record_set.hpp>

#include <limits>
#include <locale>
#include <ostream>
#include <string>

namespace vex {

namespace detail::mapreduce {

void print_escaped(std::ostream& out, std::string_view string);

template <class T>
void print_part(std::ostream& out, const T& part) {
    if constexpr (std::same_as<T, std::string>)
        print_escaped(out, part);
    else if constexpr (std::integral<T> && !std::same_as<T, char>)
        out << +part;
    else if constexpr (std::same_as<T, char>)
        print_escaped(out, {&part, 1});
    else
        out << part;
}

} // namespace detail::mapreduce

template <class Key, class Value>
std::ostream& operator<<(std::ostream& out, const record_set<Key, Value>& records) {
    for (const auto& [key, value] : records) {
        detail::mapreduce::print_part(out, key);
        detail::mapreduce::print_part(out << '\t', value);
        out << '\n';
    }
    return out;
}

template <class Key, class Value>
std::ostream& operator<<(std::ostream& out, const group_set<Key, Value>& groups) {
    for (const auto& [key, values] : groups) {
        detail::mapreduce::print_part(out, key);
        for (const auto& value : values)
            detail::mapreduce::print_part(out << '\t', value);
        out << '\n';
    }
    return out;
}

/// Prints records or groups to a file, with all the digits of reals. The file appears whole or not at all.
template <template <class, class> class Set, class Key, class Value>
    requires std::same_as<Set<Key, Value>, record_set<Key, Value>> ||
             std::same_as<Set<Key, Value>, group_set<Key, Value>>
void save(const Set<Key, Value>& set, const std::string& path) {
    detail::mapreduce::write_whole_file(set.dataset(), path, [&](std::ostream& out) {
        out.imbue(std::locale::classic());
        out.precision(std::numeric_limits<double>::max_digits10);
        out << set;
    });
}

} // namespace vex
