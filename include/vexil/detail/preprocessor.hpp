// The parts of Boost.Preprocessor that the macros use.
#pragma once

// Before 1.75, Boost assumes that nvcc has no variadic macros.
#if defined(__CUDACC__) && !defined(BOOST_PREPROCESSOR_CONFIG_CONFIG_HPP) && !defined(BOOST_PP_VARIADICS)
#define BOOST_PP_VARIADICS 1
#endif

#include <boost/preprocessor/punctuation/comma_if.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/seq/for_each_i.hpp>
#include <boost/preprocessor/seq/variadic_seq_to_seq.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/tuple/elem.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
