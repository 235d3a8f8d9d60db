#include "primitives/even_bins.hpp"

#include "core/concat.hpp"
#include "runtime/formula.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

namespace vex::detail {
namespace {

/// Holds every signed and unsigned 64-bit integer, and their differences.
__extension__ using wide = __int128;
__extension__ using unsigned_wide = unsigned __int128;

template <class T>
T as(const bin_bound& bound) {
    return std::visit([](auto value) { return static_cast<T>(value); }, bound);
}

std::string spell(const bin_bound& bound) {
    std::array<char, 32> digits{};
    std::visit([&](auto value) { std::to_chars(digits.data(), digits.data() + digits.size(), value); },
               bound);
    return digits.data();
}

[[noreturn]] void refuse(const bin_bound& low, const bin_bound& high, std::string_view fix) {
    throw error(
        concat("histogram: the range [", spell(low), ", ", spell(high), ") cannot be divided; ", fix));
}

const type_ref& word_for(bool is_narrow) {
    return is_narrow ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
}

constexpr std::size_t most_narrow_bins = std::numeric_limits<std::int32_t>::max();

} // namespace

even_bins::even_bins(const term& samples, const bin_bound& low, const bin_bound& high, std::size_t count)
    : count_(count) {
    const type_info& sample = *samples.type();
    if (sample.kind == type_kind::real && sample.size == sizeof(float))
        bins_ = of_reals<float>(samples, low, high);
    else if (sample.kind == type_kind::real || std::holds_alternative<double>(low) ||
             std::holds_alternative<double>(high))
        bins_ = of_reals<double>(samples, low, high);
    else
        bins_ = of_integers(samples, low, high);
}

template <class T>
term even_bins::kept(const type_ref& type, T value) {
    std::memcpy(&scalars_.emplace_back(), &value, type->size);
    return scalar_term(type, &scalars_.back());
}

// The bin is floor(offset * count / width). The device has that ratio as a whole part and two words of
// fraction, rounded up. An offset fits one word, so the product errs by less than 1 / width: too little to
// reach the next integer.
term even_bins::of_integers(const term& samples, const bin_bound& low, const bin_bound& high) {
    const wide signed_width = as<wide>(high) - as<wide>(low);
    if (signed_width <= 0) refuse(low, high, "low must be below high");
    if (signed_width > std::numeric_limits<std::uint64_t>::max())
        refuse(low, high, "it must be narrower than 2^64");
    const auto width = static_cast<unsigned_wide>(signed_width);

    const type_ref& word = word_for(width <= std::uint64_t{1} << 32 && count_ <= most_narrow_bins);
    const std::size_t word_bits = 8 * word->size;
    const unsigned_wide remainder = count_ % width << word_bits;
    const unsigned_wide fraction =
        (remainder / width << word_bits) + ((remainder % width << word_bits) + width - 1) / width;

    // The samples that the range holds; if none, `last` comes before `first`.
    const type_ref& type = samples.type();
    const wide values = wide{1} << 8 * type->size;
    const wide least = type->kind == type_kind::signed_integer ? -values / 2 : 0;
    const wide first = std::max(as<wide>(low), least);
    const wide last = std::min(as<wide>(high), least + values) - 1;

    const char* product = "mul_hi(offset, upper) + (mul_hi(offset, lower) > ~(offset * upper))";
    if (word->size == 4) product = "(uint)(((ulong)offset * upper + ((ulong)offset * lower >> 32)) >> 32)";
    if (fraction == 0) product = "0";
    return formula(word,
                   concat("const ", word->name, " offset = sample - low, bin = offset * whole + ", product,
                          ";\nreturn (sample >= first) & (sample <= last) ? bin : -1;"),
                   {{"sample", samples},
                    {"first", kept(type, first <= last ? first : 1)},
                    {"last", kept(type, first <= last ? last : 0)},
                    {"low", kept(word, as<wide>(low))},
                    {"whole", kept(word, count_ / width)},
                    {"upper", kept(word, fraction >> word_bits)},
                    {"lower", kept(word, fraction)}});
}

template <class Real>
term even_bins::of_reals(const term& samples, const bin_bound& low, const bin_bound& high) {
    const Real width = as<Real>(high) - as<Real>(low);
    if (!(width > 0)) refuse(low, high, concat("low must be below high, as a ", type_of<Real>()->name));

    // Rounded up, so that a sample right on an edge does not fall short of its bin.
    const auto bins = static_cast<Real>(count_);
    Real scale = bins / width;
    if (std::fma(scale, width, -bins) < 0)
        scale = std::nextafter(scale, std::numeric_limits<Real>::infinity());
    if (!std::isfinite(width) || !std::isfinite(scale))
        refuse(low, high,
               concat("its width, and the bins per unit, must be finite as a ", type_of<Real>()->name));

    const type_ref& word = word_for(count_ <= most_narrow_bins);
    const type_ref& real = type_of<Real>();
    return formula(word,
                   concat("const bool is_inside = (sample >= low) & (sample < high);\nconst ", word->name,
                          " bin = is_inside ? (sample - low) * scale : 0;\n"
                          "return !is_inside ? -1 : bin < last_bin ? bin : last_bin;"),
                   {{"sample", samples},
                    {"low", kept(real, as<Real>(low))},
                    {"high", kept(real, as<Real>(high))},
                    {"scale", kept(real, scale)},
                    {"last_bin", kept(word, count_ - 1)}});
}

} // namespace vex::detail
