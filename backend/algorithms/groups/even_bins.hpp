// Bins of equal width over [low, high). A sample gets the bin that arithmetic without rounding would give it.
#pragma once

#include <vexil/compiled/algorithms/groups.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>

namespace vex::detail {

class even_bins {
public:
    /// Holds any bound and any sample.
    using exact = long double;
    static_assert(std::numeric_limits<exact>::digits >= 64);

    /// Throws unless the bounds make a range.
    even_bins(const term& samples, const bin_bound& low, const bin_bound& high, std::size_t count);
    even_bins(const even_bins&) = delete;
    even_bins& operator=(const even_bins&) = delete;

    /// The bin of each sample; for one outside the range, a number that is no bin.
    const term& of_samples() const { return bins_; }

private:
    term of_integers(const term& samples, exact low, exact high);

    // These two take integer samples too, and estimate in the type Real.
    template <class Real>
    term of_reals(const term& samples, exact low, exact high);

    template <class Real>
    term by_search(const term& samples, exact low, exact high);

    /// A scalar that lives as long as this object. It has the leading bytes of the value.
    template <class T>
    term kept(const type_ref& type, T value);
    term kept_sample(const type_ref& type, exact value);

    std::size_t count_;
    std::deque<std::uint64_t> scalars_;
    term bins_;
};

} // namespace vex::detail
