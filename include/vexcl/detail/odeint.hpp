// What the VexCL adapter of Boost.odeint needs. Its vexcl_abs.hpp overloads `abs` for multivectors with
// Boost.Proto, which our `abs` makes needless, so that file's include guard is set here to skip it.
#pragma once

#include <vexcl/detail/proto_names.hpp>
#include <vexil/builtins.hpp>
#include <vexil/multivector.hpp>

#ifndef BOOST_NUMERIC_ODEINT_EXTERNAL_VEXCL_VEXCL_ABS_HPP_DEFINED
#define BOOST_NUMERIC_ODEINT_EXTERNAL_VEXCL_VEXCL_ABS_HPP_DEFINED
#else
// That file is the one that includes us, so its overloads follow. They get names to parse, and are never
// called.
#include <boost/ref.hpp>

namespace vex {

struct abs_func {};
struct fabs_func {};

/// It wins over the adapter's overloads by being constrained.
template <class T, std::size_t N>
    requires(N > 0)
decltype(auto) abs(const multivector<T, N>& value) {
    return vex::abs(detail::as_node(value));
}

} // namespace vex

// These agree with Proto's own declarations or yield to them, so a program may include it too.
namespace boost::proto {

namespace tagns_::tag {
struct function;
}
using namespace tagns_;

template <class Tag>
void make_expr(::vex::detail::without_proto::results::make_expr<Tag>);

} // namespace boost::proto
#endif
