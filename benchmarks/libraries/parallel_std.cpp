#include "libraries/host_sorts.hpp"
#include "libraries/libraries.hpp"

#include <tbb/version.h>

#include <algorithm>
#include <cstdint>
#include <execution>
#include <iterator>
#include <numeric>

namespace bench {

namespace {

using std::execution::par;
using std::execution::par_unseq;

struct entries {
    contender operator()(const copy& work) const {
        const host_array<float> x = work.x.host();
        const host_array<float> y(x.size());
        return make_contender(work, [=] { std::copy(par_unseq, x.begin(), x.end(), y.begin()); }, y);
    }

    contender operator()(const saxpy& work) const {
        const host_array<float> x = work.x.host();
        const host_array<float> z = work.z.host();
        const host_array<float> y(x.size());
        const auto call = [=] {
            std::transform(par_unseq, x.begin(), x.end(), z.begin(), y.begin(),
                           [](float a, float b) { return a + 2 * b; });
        };
        return make_contender(work, call, y);
    }

    contender operator()(const sum& work) const {
        const host_array<float> x = work.x.host();
        const host_array<float> total(1);
        return make_contender(work, [=] { total[0] = std::reduce(par_unseq, x.begin(), x.end()); }, total);
    }

    contender operator()(const min_element& work) const {
        const host_array<float> x = work.x.host();
        const host_array<std::uint32_t> index(1);
        const auto call = [=] {
            index[0] =
                static_cast<std::uint32_t>(std::min_element(par_unseq, x.begin(), x.end()) - x.begin());
        };
        return make_contender(work, call, index);
    }

    template <class T>
    contender operator()(const scan<T>& work) const {
        const host_array<T> x = work.x.host();
        const host_array<T> y(x.size());
        const auto call = [=] {
            std::inclusive_scan(par, x.begin(), x.end(), y.begin(), typename scan<T>::operation());
        };
        return make_contender(work, call, y);
    }

    template <class T>
    contender operator()(const sort_keys<T>& work) const {
        return sort_on_host(work, [](T* begin, T* end) { std::sort(par, begin, end); });
    }

    contender operator()(const sort_uint32_pairs& work) const {
        return sort_packed(work, [](auto* begin, auto* end) { std::sort(par, begin, end); });
    }

    contender operator()(const sort_by_comparator& work) const {
        return sort_on_host(work, [](auto* begin, auto* end) { std::sort(par, begin, end, user_order()); });
    }

    contender operator()(const segmented_sort& work) const {
        const host_array<std::uint32_t> offsets = work.offsets.host();
        return sort_on_host(work, [=](auto* keys, auto*) {
            std::for_each(par, offsets.begin(), offsets.end() - 1, [=](const std::uint32_t& offset) {
                std::sort(keys + offset, keys + *std::next(&offset));
            });
        });
    }

    contender operator()(const copy_if& work) const {
        const host_array<std::uint32_t> x = work.x.host();
        const host_array<std::uint32_t> kept(x.size());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            const std::uint32_t* end = std::copy_if(par_unseq, x.begin(), x.end(), kept.begin(),
                                                    [](std::uint32_t item) { return item % 2 != 0; });
            count[0] = static_cast<std::uint32_t>(end - kept.begin());
        };
        return make_contender(work, call, kept, count);
    }

    contender operator()(const unique& work) const {
        const host_array<std::uint32_t> keys = work.keys.host();
        const host_array<std::uint32_t> run_keys(work.runs());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            const std::uint32_t* end =
                std::unique_copy(par_unseq, keys.begin(), keys.end(), run_keys.begin());
            count[0] = static_cast<std::uint32_t>(end - run_keys.begin());
        };
        return make_contender(work, call, run_keys, count);
    }

    contender operator()(const merge& work) const {
        const host_array<std::uint32_t> a = work.a.host();
        const host_array<std::uint32_t> b = work.b.host();
        const host_array<std::uint32_t> merged(a.size() + b.size());
        const auto call = [=] { std::merge(par, a.begin(), a.end(), b.begin(), b.end(), merged.begin()); };
        return make_contender(work, call, merged);
    }

    contender operator()(const lower_bound& work) const {
        const host_array<std::uint32_t> sorted = work.sorted.host();
        const host_array<std::uint32_t> needles = work.needles.host();
        const host_array<std::uint32_t> positions(needles.size());
        const auto call = [=] {
            std::transform(par, needles.begin(), needles.end(), positions.begin(), [&](std::uint32_t needle) {
                return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, needle) - sorted.begin());
            });
        };
        return make_contender(work, call, positions);
    }

    contender operator()(const segmented_reduce& work) const {
        const host_array<float> values = work.values.host();
        const host_array<std::uint32_t> offsets = work.offsets.host();
        const host_array<float> totals(work.segments());
        const auto call = [=] {
            std::transform(par, offsets.begin(), offsets.end() - 1, offsets.begin() + 1, totals.begin(),
                           [items = values.data()](std::uint32_t begin, std::uint32_t end) {
                               return std::reduce(std::execution::unseq, items + begin, items + end);
                           });
        };
        return make_contender(work, call, totals);
    }
};

struct stable_entries {
    contender operator()(const sort_keys<std::uint32_t>& work) const {
        return sort_on_host(work, [](auto* begin, auto* end) { std::stable_sort(par, begin, end); });
    }

    contender operator()(const sort_uint32_pairs& work) const {
        return sort_packed(work, [](auto* begin, auto* end) {
            std::stable_sort(par, begin, end, [](auto a, auto b) { return key_of(a) < key_of(b); });
        });
    }

    contender operator()(const sort_by_comparator& work) const {
        return sort_on_host(work,
                            [](auto* begin, auto* end) { std::stable_sort(par, begin, end, user_order()); });
    }
};

} // namespace

library parallel_std_library() {
    return make_library("TBB",
                        "the standard parallel algorithms, on TBB " TBB_VERSION_STRING
                        "; sorts with std::sort, pairs as 64-bit keys",
                        entries{});
}

library parallel_stable_sort_library() {
    return make_library("TBB stable", "std::stable_sort with std::execution::par", stable_entries{});
}

} // namespace bench
