#include "algorithms/fft/passes.hpp"

#include "algorithms/fft/radices.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

/// The arrays that a pass may read or write.
enum pass_array : unsigned { read_signal, written_signal, whole_spectrum, work_array, pass_arrays };

/// A digit of an axis, or all of an axis that is not transformed.
struct axis_digit {
    std::size_t axis;
    std::size_t points;
    std::size_t kept;            ///< of its spectrum
    std::size_t signal_weight;   ///< in the position along the axis
    std::size_t spectrum_weight; ///< likewise
    bool is_real;
    std::array<std::size_t, pass_arrays> strides;
};

enum class pass_leg { there, turning, back };

/// Gives each prime to the digit that is smallest so far.
std::vector<std::size_t> even_digits(const std::vector<std::size_t>& primes, std::size_t count) {
    std::vector<std::size_t> digits(count, 1);
    for (std::size_t n = primes.size(); n-- > 0;)
        *std::ranges::min_element(digits, {}, least_padded) *= primes[n];
    return digits;
}

/// The digits of an axis, the signal's most significant first. None if it has a prime that no block can take.
/// `inner` items lie between two of its points.
std::vector<std::size_t> split_axis(std::size_t length, std::size_t inner, bool is_real,
                                    const fft_limits& limits) {
    const std::size_t numbers = is_real && length % 2 == 0 ? length / 2 : length;
    if (least_padded(numbers) <= std::max(limits.longest_row / inner, limits.longest_column)) return {length};

    const std::vector<std::size_t> primes = prime_factors(length);
    if (least_padded(primes.back()) > limits.longest_row) return {};
    const auto fits = [&](std::size_t digit) {
        return least_padded(digit) <= limits.longest_column || std::ranges::binary_search(primes, digit);
    };
    std::vector<std::size_t> digits;
    for (std::size_t count = 1; digits.empty() || !std::ranges::all_of(digits, fits); ++count)
        digits = even_digits(primes, count);

    // Reals cost half as much in an even digit.
    if (is_real) std::ranges::stable_partition(digits, [](std::size_t digit) { return digit % 2 == 0; });
    return digits;
}

/// Joins the neighbours that can be counted as one.
short_list<fft_digit, 4> merged_digits(const short_list<fft_digit, 4>& digits) {
    short_list<fft_digit, 4> merged;
    for (const fft_digit& digit : digits) {
        const auto continues = [&](const fft_digit& lower) {
            const auto is_next = [&](std::uint64_t low, std::uint64_t high) {
                return low * lower.count == high;
            };
            return is_next(lower.position, digit.position) &&
                   std::ranges::equal(lower.strides, digit.strides, is_next);
        };
        if (!merged.empty() && continues(merged.back()))
            merged.back().count *= digit.count;
        else
            merged.push_back(digit);
    }
    return merged;
}

class pass_planner {
public:
    pass_planner(const fft_problem& problem, const fft_limits& limits) : problem_(problem) {
        std::array<std::size_t, pass_arrays> strides{1, 1, 1, 1};
        for (std::size_t axis = problem.axes.size(); axis-- > 0;)
            add_axis(axis, limits, strides);
        work_items_ = strides[work_array];
        std::ranges::stable_partition(digits_,
                                      [&](const axis_digit& d) { return d.axis == problem.leading; });
    }

    fft_plan plan() const {
        std::vector<std::pair<const axis_digit*, pass_leg>> route;
        for (const axis_digit& digit : digits_)
            if (problem_.transforms(digit.axis)) route.emplace_back(&digit, pass_leg::there);
        const std::size_t there = route.size();
        if (problem_.course != fft_course::to_spectrum) {
            const bool filters = problem_.course == fft_course::filter;
            if (filters) route.back().second = pass_leg::turning;
            for (std::size_t n = filters ? there - 1 : there; n-- > 0;)
                route.emplace_back(route[n].first, pass_leg::back);
            if (!filters) route.erase(route.begin(), route.begin() + static_cast<std::ptrdiff_t>(there));
        }

        const pass_array input = problem_.course == fft_course::from_spectrum ? whole_spectrum : read_signal;
        const pass_array output =
            problem_.course == fft_course::to_spectrum ? whole_spectrum : written_signal;
        fft_plan made{.passes = {}, .work_items = work_items_};
        for (std::size_t n = 0; n < route.size(); ++n) {
            const pass_array from = n == 0 ? input : work_array;
            const pass_array to = n + 1 == route.size() ? output : work_array;
            const auto [digit, leg] = route[n];
            made.passes.push_back(
                pass_along(*digit, leg, {from, leg == pass_leg::turning ? whole_spectrum : from, to}));
        }
        return made;
    }

private:
    using side_arrays = std::array<pass_array, fft_sides>;

    /// `strides` are the axis's own, and become those of the axis before it.
    void add_axis(std::size_t axis, const fft_limits& limits, std::array<std::size_t, pass_arrays>& strides) {
        const std::size_t length = problem_.axes[axis].length;
        const bool leads = axis == problem_.leading;
        const bool is_real = leads && problem_.is_real;
        if (leads) leading_stride_ = strides[read_signal];

        std::size_t done = 1;
        for (const std::size_t points : problem_.transforms(axis)
                                            ? split_axis(length, strides[work_array], is_real, limits)
                                            : std::vector{length}) {
            const bool takes_reals = is_real && done == 1;
            const std::size_t rest = length / done / points;
            digits_.push_back({axis,
                               points,
                               takes_reals ? points / 2 + 1 : points,
                               rest,
                               done,
                               takes_reals,
                               {rest * strides[read_signal], rest * strides[written_signal],
                                done * strides[whole_spectrum], strides[work_array]}});
            strides[work_array] *= digits_.back().kept;
            done *= points;
        }
        strides[read_signal] *= leads && problem_.read.size > 0 ? problem_.read.size : length;
        strides[written_signal] *= leads && problem_.written.size > 0 ? problem_.written.size : length;
        strides[whole_spectrum] *= is_real ? length / 2 + 1 : length;
    }

    fft_pass pass_along(const axis_digit& own, pass_leg leg, const side_arrays& arrays) const {
        fft_pass pass;
        pass.sign = (leg == pass_leg::back ? -1 : 1) * problem_.axes[own.axis].sign;
        pass.form.points = own.points;
        pass.form.from_reals = own.is_real && leg != pass_leg::back;
        pass.form.to_reals = own.is_real && leg != pass_leg::there;
        pass.form.filters = leg == pass_leg::turning;
        pass.form.turns = (leg == pass_leg::there ? own.signal_weight : own.spectrum_weight) > 1;
        pass.geometry.axis_length = problem_.axes[own.axis].length;
        pass.geometry.axis_stride = leading_stride_;
        pass.geometry.real_points = digits_.front().points;
        describe_sides(pass, own, arrays);

        // The digits still to come say where a line is. If there are none, the others do, at the far end.
        const bool counts_in_signal = leg == pass_leg::there ? pass.form.turns : !pass.form.turns;
        const bool needs_position =
            pass.form.turns || pass.form.window_sides != 0 || pass.form.folded_sides != 0;
        const auto as_digit = [&](const axis_digit& digit) {
            const auto weight = counts_in_signal ? &axis_digit::signal_weight : &axis_digit::spectrum_weight;
            const bool counts = needs_position && digit.axis == own.axis && digit.*weight <= own.*weight;
            return fft_digit{digit.kept,
                             counts ? digit.*weight : 0,
                             {digit.strides[arrays[0]], digit.strides[arrays[1]], digit.strides[arrays[2]]}};
        };
        pass.geometry.point = as_digit(own);
        for (const axis_digit& digit : digits_)
            if (&digit != &own && digit.kept > 1) pass.line_digits.push_back(as_digit(digit));
        order_lines(pass);
        if (pass.form.turns) pass.geometry.turn_bits = (std::bit_width(pass.turn_order()) + 1) / 2;
        return pass;
    }

    void describe_sides(fft_pass& pass, const axis_digit& own, const side_arrays& arrays) const {
        for (const fft_side side : {source_side, spectrum_side, target_side}) {
            if (side == spectrum_side && !pass.form.filters) continue;
            const pass_array array = arrays[side];
            const fft_window window = array == read_signal      ? problem_.read
                                      : array == written_signal ? problem_.written
                                                                : fft_window();
            pass.geometry.windows[side] = window;
            if (own.strides[array] == 1) pass.form.row_sides |= 1U << side;
            if (window.size > 0) pass.form.window_sides |= 1U << side;
            if (array == whole_spectrum && problem_.is_real && own.axis == problem_.leading && !own.is_real)
                pass.form.folded_sides |= 1U << side;
        }
    }

    /// Neighbouring lines are neighbours in memory on the side where they are columns.
    static void order_lines(fft_pass& pass) {
        pass_form& form = pass.form;
        const fft_side side =
            form.is_in_rows(source_side) && !form.is_in_rows(target_side) ? target_side : source_side;
        std::ranges::stable_sort(pass.line_digits, {},
                                 [&](const fft_digit& digit) { return digit.strides[side]; });
        pass.line_digits = merged_digits(pass.line_digits);

        const auto stays = [](const fft_digit& digit) {
            return digit.strides[source_side] == digit.strides[target_side];
        };
        pass.is_in_place = stays(pass.geometry.point) && std::ranges::all_of(pass.line_digits, stays) &&
                           form.window_sides == 0 && form.folded_sides == 0 && !form.from_reals &&
                           !form.to_reals;
        for (const fft_digit& digit : pass.line_digits)
            pass.geometry.lines *= digit.count;

        // Columns with one digit share the kernel of those with two.
        const bool is_all_rows = form.is_in_rows(source_side) && form.is_in_rows(target_side);
        pass.line_digits.resize(std::max<std::size_t>(pass.line_digits.size(), is_all_rows ? 1 : 2));
        form.digits = pass.line_digits.size();
        if (!is_all_rows)
            form.neighbours = std::bit_ceil(std::min<std::size_t>(pass.geometry.point.strides[side], 64));
    }

    const fft_problem& problem_;
    std::vector<axis_digit> digits_; ///< in the order of the passes to the spectrum
    std::size_t work_items_ = 0;
    std::size_t leading_stride_ = 1;
};

} // namespace

std::optional<std::size_t> unplannable_axis(const fft_problem& problem, const fft_limits& limits) {
    std::size_t inner = 1;
    for (std::size_t axis = problem.axes.size(); axis-- > 0; inner *= problem.axes[axis].length) {
        if (!problem.transforms(axis)) continue;
        const bool is_real = problem.is_real && axis == problem.leading;
        const std::size_t digits = split_axis(problem.axes[axis].length, inner, is_real, limits).size();
        if (digits == 0 || (is_real && digits > 1 && problem.transformed_axes() > 1)) return axis;
    }
    return std::nullopt;
}

fft_plan plan_passes(const fft_problem& problem, const fft_limits& limits) {
    return pass_planner(problem, limits).plan();
}

} // namespace vex::detail
