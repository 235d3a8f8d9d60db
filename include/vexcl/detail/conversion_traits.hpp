// Boost's numeric conversions take `x[i]` for its value, so that BOOST_CHECK_CLOSE accepts it.
#pragma once

#include <vexil/detail/vector_iterator.hpp>

#include <type_traits>

namespace boost::numeric {

template <class T, class S>
struct conversion_traits;

template <class T, class S>
struct conversion_traits<vex::detail::item_proxy<T>, S> : conversion_traits<std::remove_const_t<T>, S> {};

template <class T, class S>
    requires std::is_arithmetic_v<T>
struct conversion_traits<T, vex::detail::item_proxy<S>> : conversion_traits<T, std::remove_const_t<S>> {};

} // namespace boost::numeric
