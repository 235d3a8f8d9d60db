// A Fourier transform of flat vectors, whose lengths are fixed beforehand.
#pragma once

#include <vexil/arrays/view.hpp>
#include <vexil/compiled/algorithms/fft.hpp>
#include <vexil/context.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <vector>

namespace vex {

/// VexCL has a namespace of this name. A struct can share it with the function.
struct fft {
    /// An inverse transform is divided by its length. An axis with `none` numbers a batch of transforms.
    enum direction { forward, inverse, none };

    /// Accepted for VexCL's sake. The radices come from the library's own tables.
    struct planner {
        planner(std::size_t /*max_radix*/ = 25) {}
        /// As next_fast_len.
        std::size_t best_size(std::size_t least) const { return detail::fast_fft_length(least); }
    };
};

namespace detail {

template <class T>
struct fft_part {
    using type = typename complex_traits<T>::part;
};

template <cl_vector T>
    requires(lane_count<T> == 2)
struct fft_part<T> {
    using type = lane_t<T>;
};

/// To the expression around it, a vector. Each use computes it afresh.
template <class Result, class Source>
struct planned_transform : vector_expression<planned_transform<Result, Source>> {
    using value_type = Result;
    static constexpr std::size_t components = Source::components;

    static const expr& structure() {
        static const immortal<expr> description{planned_fft_structure(type_of<Result>())};
        return *description;
    }

    void collect(const collector& into) const {
        add_planned_fft(into, *plan, detail::lower_component(source, into.component));
    }

    std::shared_ptr<const planned_fft> plan;
    Source source;
};

/// One length, or a list.
struct fft_lengths : extent_list {
    using extent_list::extent_list;

    template <std::integral Length>
    fft_lengths(Length only) : extent_list{only} {}
};

/// One direction for all the axes, or one for each.
struct fft_directions {
    fft_directions(fft::direction all) : each{all}, is_for_all(true) {}
    fft_directions(std::initializer_list<fft::direction> listed) : each(listed) {}
    fft_directions(const std::vector<fft::direction>& listed) : each(listed) {}

    std::vector<int> signs(std::size_t axes) const {
        std::vector<int> found;
        for (const fft::direction way : each)
            found.insert(found.end(), is_for_all ? axes : 1,
                         way == fft::forward   ? -1
                         : way == fft::inverse ? 1
                                               : 0);
        return found;
    }

    std::vector<fft::direction> each;
    bool is_for_all = false;
};

} // namespace detail

/// Transforms a row-major array of the given lengths. `In` and `Out` are reals, `std::complex`, `cl_float2`
/// or `cl_double2`, of one precision. A real output is the real part of the result. Copies share the plan.
template <class In, class Out = In>
class FFT {
    using part = typename detail::fft_part<In>::type;
    static_assert(std::same_as<part, float> || std::same_as<part, double>,
                  "an FFT takes float, double, std::complex, cl_float2 or cl_double2");
    static_assert(std::same_as<part, typename detail::fft_part<Out>::type>,
                  "the input and the output of an FFT must have the same precision");

public:
    using input_t = In; ///< the type of the source's items
    using value_type = Out;

    FFT(const std::vector<backend::command_queue>& queues, const detail::fft_lengths& lengths,
        const detail::fft_directions& directions = fft::forward, const fft::planner& = {})
        : plan_(std::make_shared<const detail::planned_fft>(queues, detail::type_of<part>(), lengths.values,
                                                            directions.signs(lengths.values.size()))) {}

#ifndef VEXCL_NO_STATIC_CONTEXT_CONSTRUCTORS
    FFT(const detail::fft_lengths& lengths, const detail::fft_directions& directions = fft::forward,
        const fft::planner& = {})
        : FFT(current_context().queue(), lengths, directions) {}
#endif

    /// An expression. The source must have as many items as the plan.
    template <detail::expression_of<In> E>
    decltype(auto) operator()(const E& source) const {
        if constexpr (std::same_as<detail::value_t<const E&>, In>)
            return detail::planned_transform<Out, detail::node_t<const E&>>{
                {}, plan_, detail::as_node(source)};
        else
            return (*this)(vex::cast<In>(source));
    }

private:
    std::shared_ptr<const detail::planned_fft> plan_;
};

} // namespace vex
