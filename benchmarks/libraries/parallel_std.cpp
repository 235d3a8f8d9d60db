#include "libraries/libraries.hpp"

#include <tbb/version.h>

#include <algorithm>
#include <execution>
#include <numeric>

namespace bench {

namespace {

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

    template <class T>
    contender operator()(const scan<T>& work) const {
        const host_array<T> x = work.x.host();
        const host_array<T> y(x.size());
        const auto call = [=] { std::inclusive_scan(std::execution::par, x.begin(), x.end(), y.begin()); };
        return make_contender(work, call, y);
    }
};

} // namespace

library parallel_std_library() {
    return make_library("TBB", "the standard parallel algorithms, on TBB " TBB_VERSION_STRING, entries{});
}

} // namespace bench
