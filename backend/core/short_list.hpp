#pragma once

#include <boost/container/small_vector.hpp>

#include <cstddef>

namespace vex::detail {

/// A vector that allocates only beyond `Usual` items, for the lists that each launch makes.
template <class T, std::size_t Usual = 16>
using short_list = boost::container::small_vector<T, Usual>;

} // namespace vex::detail
