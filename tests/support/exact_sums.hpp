// A serial reference for exact sums, items that are hard to add, and checks of each primitive against it.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/grouping.hpp>
#include <vexil/multi_array.hpp>
#include <vexil/reduce_by_key.hpp>
#include <vexil/reductor.hpp>
#include <vexil/segments.hpp>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <random>
#include <span>

namespace test::summing {

template <class T>
using limits = std::numeric_limits<T>;

template <class T>
using bits_t = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
bits_t<T> bits(T number) {
    return std::bit_cast<bits_t<T>>(number);
}

template <class T>
std::vector<bits_t<T>> bits(const std::vector<T>& numbers) {
    std::vector<bits_t<T>> all(numbers.size());
    std::ranges::transform(numbers, all.begin(), [](T number) { return bits(number); });
    return all;
}

/// Adds in hexadecimal digits, and has the C library round the text.
template <class T>
T true_sum(const std::vector<T>& items) {
    T special = 0;
    for (const T item : items)
        if (!std::isfinite(item)) special += item;
    if (!std::isfinite(special)) return std::isnan(special) ? limits<T>::quiet_NaN() : special;

    constexpr int lowest = limits<T>::min_exponent - 2 * limits<T>::digits;
    for (const int sign : {1, -1}) {
        std::vector<std::int64_t> digits((limits<T>::max_exponent - lowest) / 4 + 20);
        for (const T item : items) {
            int exponent = 0;
            const T whole = std::ldexp(std::frexp(std::abs(item), &exponent), limits<T>::digits);
            const int place = exponent - limits<T>::digits - lowest;
            auto digit = digits.begin() + place / 4;
            for (auto rest = static_cast<std::int64_t>(whole) << place % 4; rest != 0; rest /= 16)
                *digit++ += rest % 16 * (item < 0 ? -sign : sign);
        }
        std::string text;
        std::int64_t carry = 0;
        for (const std::int64_t digit : digits) {
            text += "0123456789abcdef"[(carry += digit) & 15];
            carry >>= 4;
        }
        if (carry < 0) continue;
        text += sign > 0 ? "x0" : "x0-";
        std::ranges::reverse(text);
        text.append("p").append(std::to_string(lowest));
        if constexpr (sizeof(T) == 4)
            return std::strtof(text.c_str(), nullptr);
        else
            return std::strtod(text.c_str(), nullptr);
    }
    throw std::logic_error("a sum is negative with either sign");
}

template <class T>
using run_list = std::vector<std::vector<T>>;

/// Items whose sum is known without the reference.
template <class T>
struct known_sum {
    std::vector<T> items;
    T sum;
};

template <class T>
std::vector<known_sum<T>> known_sums() {
    constexpr T most = limits<T>::max();
    constexpr T least = limits<T>::denorm_min();
    constexpr T normal = limits<T>::min();
    constexpr T infinity = limits<T>::infinity();
    constexpr T nan = limits<T>::quiet_NaN();
    constexpr T step = limits<T>::epsilon();
    const T last_half_step = std::ldexp(step, limits<T>::max_exponent - 2);
    return {{{1, most, 1, -most}, 2},
            {{most, least, -most}, least},
            {{most, most, -most}, most},
            {{most, last_half_step}, infinity},
            {{most, last_half_step, -least}, most},
            {{-most, -most}, -infinity},
            {{1, step / 2}, 1},
            {{1, step / 2, least}, 1 + step},
            {{1 + step, step / 2}, 1 + 2 * step},
            {{1 + step, step / 2, -least}, 1 + step},
            {{-1, -step / 2, -least}, -1 - step},
            {{-1, -step / 2, 3 * least, -2 * least}, -1},
            {{2 - step, step / 2}, 2},
            {{1, -least}, 1},
            {{least, least, least}, 3 * least},
            {{normal, -least}, normal - least},
            {{least - normal, -least}, -normal},
            {{-T(0), -T(0)}, 0},
            {{-3, 3}, 0},
            {{infinity, -most, -most}, infinity},
            {{1, -infinity}, -infinity},
            {{infinity, 1, -infinity}, nan},
            {{1, -nan}, nan},
            {{std::bit_cast<T>(static_cast<bits_t<T>>(bits(nan) | 1)), infinity}, nan}};
}

/// Draws only raw bits, so that every standard library gives the same items.
template <class T>
class sampler {
public:
    explicit sampler(std::uint64_t seed) : engine_(seed) {}

    std::size_t below(std::size_t end) { return engine_() % end; }

    /// Its exponent is one of `spread` from `lowest`. Some have few digits, so that sums tie.
    T item(int lowest, int spread) {
        const std::uint64_t digits = engine_() >> (64 - (below(4) == 0 ? 2 : limits<T>::digits));
        const int exponent =
            lowest + static_cast<int>(below(spread)) - static_cast<int>(std::bit_width(digits));
        return std::ldexp(static_cast<T>(digits), exponent) * (below(2) == 0 ? 1 : -1);
    }

    /// Items within 2^spread of each other, anywhere in the type's range. If `cancels`, most come in pairs.
    std::vector<T> run(std::size_t size, int spread, bool cancels) {
        constexpr int least = limits<T>::min_exponent - limits<T>::digits;
        spread = std::min(spread, limits<T>::max_exponent - least);
        const int lowest = least + static_cast<int>(below(limits<T>::max_exponent - least - spread + 1));
        std::vector<T> items;
        while (items.size() < size) {
            items.push_back(item(lowest, spread));
            if (cancels && items.size() + 2 < size) items.push_back(-items.back());
        }
        shuffle(items);
        return items;
    }

    template <class Item>
    void shuffle(std::vector<Item>& items) {
        for (std::size_t size = items.size(); size > 1; --size)
            std::swap(items[size - 1], items[below(size)]);
    }

private:
    std::mt19937_64 engine_;
};

/// A first attempt decides the sums of `narrow` runs of doubles, and not those of `whole` ones.
enum class range { narrow, whole };

/// Short runs, and one of `longest` items in their midst.
template <class T>
run_list<T> random_runs(range exponents, std::size_t count, std::size_t longest, std::uint64_t seed = 1) {
    sampler<T> draw(seed);
    run_list<T> runs;
    for (std::size_t r = 0; r < count; ++r) {
        const int spread = exponents == range::narrow ? 1 + static_cast<int>(r % 90) : 2 << r % 12;
        runs.push_back(draw.run(r == count / 2 ? longest : 1 + draw.below(12), spread, r % 3 == 0));
    }
    if (exponents == range::whole)
        for (const known_sum<T>& each : known_sums<T>())
            runs.push_back(each.items);
    return runs;
}

/// Runs as the primitives take them, and the bits of their sums.
template <class T>
struct keyed_runs {
    explicit keyed_runs(const run_list<T>& given) : runs(given) {
        for (const std::vector<T>& run : runs) {
            values.insert(values.end(), run.begin(), run.end());
            keys.resize(values.size(), static_cast<int>(sums.size()));
            offsets.push_back(static_cast<int>(values.size()));
            sums.push_back(bits(true_sum(run)));
        }
    }

    run_list<T> runs;
    std::vector<T> values;
    std::vector<int> keys;
    std::vector<int> offsets{0};
    std::vector<bits_t<T>> sums;
};

template <class T>
verdict has_bits(const vex::vector<T>& actual, const std::vector<bits_t<T>>& expected) {
    return holds(bits(download(actual)), expected);
}

template <class T>
verdict sums_to(const queue_list& queues, const std::vector<T>& items, T expected) {
    const T sum = vex::Reductor<T, vex::SUM_Exact>(queues)(vex::vector<T>(queues, items));
    if (bits(sum) == bits(expected)) return true;
    return failure(items.size(), " items sum to the bits ", bits(sum), ", not ", bits(expected));
}

template <class T>
verdict sums_by_key(const queue_list& queues, const keyed_runs<T>& input) {
    vex::vector<int> keys(queues, input.keys);
    vex::vector<T> values(queues, input.values);
    vex::reduce_by_key(keys, values, keys, values, vex::equal_to<int>(), vex::exact_plus<T>());
    return has_bits(values, input.sums);
}

template <class T>
verdict sums_segments(const queue_list& queues, const keyed_runs<T>& input, T init) {
    std::vector<int> offsets = input.offsets;
    offsets.push_back(offsets.back());
    run_list<T> with_init = input.runs;
    with_init.emplace_back();
    for (std::vector<T>& run : with_init)
        run.push_back(init);

    vex::vector<T> totals;
    vex::segmented_reduce(vex::vector<T>(queues, input.values), vex::vector<int>(queues, offsets), totals,
                          init, vex::exact_plus<T>());
    return has_bits(totals, keyed_runs<T>(with_init).sums);
}

/// Shuffles the items first.
template <class T>
verdict sums_groups(const queue_list& queues, const keyed_runs<T>& input, vex::detail::group_method method) {
    std::vector<int> shuffled_keys = input.keys;
    std::vector<T> shuffled_values = input.values;
    sampler<T>(5).shuffle(shuffled_keys);
    sampler<T>(5).shuffle(shuffled_values);

    vex::vector<int> keys(queues, shuffled_keys);
    vex::vector<T> values(queues, shuffled_values);
    vex::detail::reduce_groups<vex::exact_plus<T>>(keys, values, keys, values, method);
    return has_bits(values, input.sums);
}

/// Each run, filled up with zeros, is a row if `axis` is 1, and a column if it is 0.
template <class T>
verdict sums_along(const queue_list& queues, const keyed_runs<T>& input, int axis) {
    const std::size_t count = input.runs.size();
    const std::size_t length = std::ranges::max(input.runs, {}, &std::vector<T>::size).size();
    std::vector<T> items(count * length);
    for (std::size_t r = 0; r < count; ++r)
        for (std::size_t k = 0; k < input.runs[r].size(); ++k)
            items[axis == 1 ? r * length + k : k * count + r] = input.runs[r][k];

    const vex::multi_array<T, 2> table(
        queues, axis == 1 ? vex::extents[count][length] : vex::extents[length][count], items);
    vex::vector<T> totals(queues, count);
    totals = vex::reduce<vex::SUM_Exact>(table, axis);
    return has_bits(totals, input.sums);
}

} // namespace test::summing
