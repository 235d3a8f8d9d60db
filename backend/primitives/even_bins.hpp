// Bins of equal width over [low, high).
#pragma once

#include <vexil/detail/group_primitives.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>

namespace vex::detail {

class even_bins {
public:
    /// Throws unless the bounds make a range.
    even_bins(const term& samples, const bin_bound& low, const bin_bound& high, std::size_t count);
    even_bins(const even_bins&) = delete;
    even_bins& operator=(const even_bins&) = delete;

    /// The bin of each sample; for one outside the range, a number that is no bin.
    const term& of_samples() const { return bins_; }

private:
    term of_integers(const term& samples, const bin_bound& low, const bin_bound& high);

    template <class Real>
    term of_reals(const term& samples, const bin_bound& low, const bin_bound& high);

    /// A scalar that lives as long as this object. It has the leading bytes of the value.
    template <class T>
    term kept(const type_ref& type, T value);

    std::size_t count_;
    std::deque<std::uint64_t> scalars_;
    term bins_;
};

} // namespace vex::detail
