#include "algorithms/groups/even_bins.hpp"

#include "base/text.hpp"
#include "generate/function_file.hpp"
#include "terms/formula.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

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
        formatted("histogram: the range [{}, {}) cannot be divided; {}", spell(low), spell(high), fix));
}

const type_ref& word_for(bool is_narrow) {
    return is_narrow ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
}

constexpr std::size_t most_narrow_bins = std::numeric_limits<std::int32_t>::max();

using exact = even_bins::exact;

/// A number's size is digits * 2^exponent, where the digits are odd or 0.
struct binary_parts {
    std::uint64_t digits;
    int exponent;
};

binary_parts binary_parts_of(exact number) {
    if (number == 0) return {0, 0};
    const int exponent = std::ilogb(number) - 63;
    const auto digits = static_cast<std::uint64_t>(std::ldexp(std::abs(number), -exponent));
    return {digits >> std::countr_zero(digits), exponent + std::countr_zero(digits)};
}

template <class Real>
std::pair<exact, exact> reals_within(exact low, exact high) {
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    constexpr exact largest = std::numeric_limits<Real>::max();
    const auto first = static_cast<Real>(std::clamp(low, -largest, largest));
    const auto last = static_cast<Real>(std::clamp(high, -largest, largest));
    return {first < low ? std::nextafter(first, infinity) : first,
            last < high ? last : std::nextafter(last, -infinity)};
}

std::pair<exact, exact> integers_within(const type_info& type, exact low, exact high) {
    const exact values = std::ldexp(exact{1}, 8 * static_cast<int>(type.size));
    const exact least = type.kind == type_kind::signed_integer ? -values / 2 : 0;
    return {std::max(std::ceil(low), least), std::min(std::ceil(high), least + values) - 1};
}

/// The first and the last value of the type that lie in the range; if none does, 1 and 0.
std::pair<exact, exact> samples_within(const type_info& type, exact low, exact high) {
    const auto ends = type.kind != type_kind::real ? integers_within(type, low, high)
                      : type.size == sizeof(float) ? reals_within<float>(low, high)
                                                   : reals_within<double>(low, high);
    return ends.first <= ends.second ? ends : std::pair<exact, exact>{1, 0};
}

constexpr function_file<> edge_functions{"thread/even_bins.cl"};

constexpr std::string_view bin_at_nearest_edge = R"(typedef {} real;
    const bool is_inside = (sample >= first) & (sample <= last);
    const real value = is_inside ? (real)sample : low;
    const int edge = (value - low) * scale + 0.5f;
    const bool falls_short = fma(value, multiple, -fma((real)edge, stride, first_edge)) < 0;
    return is_inside ? edge - falls_short : -1;)";

constexpr std::string_view bin_by_search = R"(typedef {} real;
    typedef {} word;
    if (!(sample >= first && sample <= last)) return -1;
    const real estimate = (real)({}) * scale + start;
    const real error = (estimate + 1) * (sizeof(real) == 4 ? 0x1p-21f : 0x1p-50f);
    word bin = fmax(estimate - error, (real)0), most = min((word)(estimate + error), count - 1);
    while (bin < most) {{
        {}
        const word edge = most - (most - bin) / 2;
        if (reaches_edge(edge, count, sample < 0 ? -1 : 1, digits, exponent, low_sign, low_digits, low_exponent,
                         high_sign, high_digits, high_exponent))
            bin = edge;
        else
            most = edge - 1;
    }}
    return bin;)";

constexpr std::string_view parts_of_integer = R"(const int exponent = 0;
        const ulong digits = sample < 0 ? 0 - (ulong)sample : (ulong)sample;)";

constexpr std::string_view parts_of_real = R"(int exponent;
        const ulong digits = frexp(fabs(sample), &exponent) * 0x1p53f;
        exponent -= 53;)";

} // namespace

even_bins::even_bins(const term& samples, const bin_bound& low, const bin_bound& high, std::size_t count)
    : count_(count) {
    const exact from = as<exact>(low);
    const exact to = as<exact>(high);
    if (!(from < to)) refuse(low, high, "low must be below high");
    if (std::isinf(from) || std::isinf(to)) refuse(low, high, "the bounds must be finite");

    const type_info& sample = *samples.type();
    const auto is_integer = [](exact bound) {
        return std::trunc(bound) == bound && std::abs(bound) <= 0x1p64L;
    };
    if (sample.kind != type_kind::real && is_integer(from) && is_integer(to) && to - from < 0x1p64L)
        bins_ = of_integers(samples, from, to);
    else if (sample.kind == type_kind::real && sample.size == sizeof(double))
        bins_ = of_reals<double>(samples, from, to);
    else
        bins_ = of_reals<float>(samples, from, to);
}

template <class T>
term even_bins::kept(const type_ref& type, T value) {
    std::memcpy(&scalars_.emplace_back(), &value, type->size);
    return scalar_term(type, &scalars_.back());
}

term even_bins::kept_sample(const type_ref& type, exact value) {
    if (type->kind != type_kind::real) return kept(type, static_cast<wide>(value));
    return type->size == sizeof(float) ? kept(type, static_cast<float>(value))
                                       : kept(type, static_cast<double>(value));
}

// The bin is floor(offset * count / width). The device has that ratio as a whole part and two words of
// fraction, rounded up. An offset fits one word, so the product errs by less than 1 / width: too little to
// reach the next integer.
term even_bins::of_integers(const term& samples, exact low, exact high) {
    const auto width = static_cast<unsigned_wide>(high - low);
    const type_ref& word = word_for(width <= std::uint64_t{1} << 32 && count_ <= most_narrow_bins);
    const std::size_t word_bits = 8 * word->size;
    const unsigned_wide remainder = count_ % width << word_bits;
    const unsigned_wide fraction =
        (remainder / width << word_bits) + ((remainder % width << word_bits) + width - 1) / width;

    const type_ref& type = samples.type();
    const auto [first, last] = samples_within(*type, low, high);

    const char* product = "mul_hi(offset, upper) + (mul_hi(offset, lower) > ~(offset * upper))";
    if (word->size == 4) product = "(uint)(((ulong)offset * upper + ((ulong)offset * lower >> 32)) >> 32)";
    if (fraction == 0) product = "0";
    return formula(word,
                   formatted("const {} offset = sample - low, bin = offset * whole + {};\nreturn (sample >= "
                             "first) & (sample <= last) ? bin : -1;",
                             word->name, product),
                   {{"sample", samples},
                    {"first", kept_sample(type, first)},
                    {"last", kept_sample(type, last)},
                    {"low", kept(word, static_cast<wide>(low))},
                    {"whole", kept(word, count_ / width)},
                    {"upper", kept(word, fraction >> word_bits)},
                    {"lower", kept(word, fraction)}});
}

// Most ranges have bounds of few digits, so that a small multiple of every edge is a Real. Then the nearest
// edge is estimated, and one fused multiply-add, whose sign is exact, tells the side.
template <class Real>
term even_bins::of_reals(const term& samples, exact low, exact high) {
    constexpr exact most_digits = std::uint64_t{1} << std::numeric_limits<Real>::digits;
    constexpr std::size_t most_bins = 1 << 20; // the estimate errs by a quarter of a bin
    const int exponent = std::min(binary_parts_of(low == 0 ? high : low).exponent,
                                  binary_parts_of(high == 0 ? low : high).exponent);
    const exact unit =
        std::ldexp(exact{1}, samples.type()->kind == type_kind::real ? exponent : std::min(exponent, 0));
    const exact units = std::max({-low, high, high - low}) / unit;
    if (count_ > most_bins || std::abs(exponent) > 60 || units > most_digits)
        return by_search<Real>(samples, low, high);

    const std::uint64_t common = std::gcd(count_, static_cast<std::uint64_t>((high - low) / unit));
    const std::uint64_t multiple = count_ / common;
    if (units * multiple > most_digits) return by_search<Real>(samples, low, high);

    const auto [first, last] = samples_within(*samples.type(), low, high);
    const auto real = [&](exact value) { return kept(type_of<Real>(), static_cast<Real>(value)); };
    return formula(type_of<std::uint32_t>(), formatted(bin_at_nearest_edge, type_of<Real>()->name),
                   {{"sample", samples},
                    {"first", kept_sample(samples.type(), first)},
                    {"last", kept_sample(samples.type(), last)},
                    {"low", real(low)},
                    {"scale", real(count_ / (high - low))},
                    {"multiple", real(multiple)},
                    {"first_edge", real(low * multiple)},
                    {"stride", real((high - low) / common)}});
}

// An estimate leaves one bin possible, or a few for a sample near an edge, among which exact tests decide. It
// adds only positive terms, so its error is relative; a power of two keeps them from overflowing.
template <class Real>
term even_bins::by_search(const term& samples, exact low, exact high) {
    const type_ref& type = samples.type();
    const bool is_real = type->kind == type_kind::real;
    const auto [first, last] = samples_within(*type, low, high);
    const int farthest = std::numeric_limits<Real>::max_exponent - 28;
    const int spread =
        is_real && first < last ? std::clamp(std::ilogb(last - first), -farthest, farthest) : 0;
    const exact shrink = std::ldexp(exact{1}, -spread);
    const exact per_unit = count_ / (high - low);

    const type_ref& word = word_for(count_ <= most_narrow_bins);
    const auto real = [&](exact value) { return kept(type_of<Real>(), static_cast<Real>(value)); };
    std::vector<named_term> arguments{{"sample", samples},
                                      {"first", kept_sample(type, first)},
                                      {"last", kept_sample(type, last)},
                                      {"shrink", real(shrink)},
                                      {"scale", real(first < last ? per_unit / shrink : 0)},
                                      {"start", real(first <= last ? (first - low) * per_unit : 0)},
                                      {"count", kept(word, count_)}};
    for (const auto& [name, bound] : {std::pair{"low", low}, std::pair{"high", high}}) {
        const binary_parts parts = binary_parts_of(bound);
        arguments.push_back({formatted("{}_sign", name), kept(type_of<int>(), bound < 0 ? -1 : 1)});
        arguments.push_back({formatted("{}_digits", name), kept(type_of<std::uint64_t>(), parts.digits)});
        arguments.push_back({formatted("{}_exponent", name), kept(type_of<int>(), parts.exponent)});
    }

    function_info search{
        .name = "bin_by_search",
        .result = word,
        .parameters = {},
        .body = formatted(bin_by_search, type_of<Real>()->name, word->name,
                          is_real ? "sample * shrink - first * shrink" : "(ulong)sample - (ulong)first",
                          is_real ? parts_of_real : parts_of_integer),
        .dependencies = {{"reaches_edge", edge_functions("reaches_edge")}}};
    std::vector<term> values;
    for (const auto& [name, value] : arguments) {
        search.parameters.push_back({value.type(), name});
        values.push_back(value);
    }
    return apply_function(make_function(std::move(search)), values);
}

} // namespace vex::detail
