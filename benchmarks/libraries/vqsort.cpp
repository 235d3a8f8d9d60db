#include "libraries/host_sorts.hpp"
#include "libraries/libraries.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <cstddef>

namespace bench {

namespace {

const auto sort_ascending = [](auto* begin, auto* end) {
    static const hwy::Sorter sorter;
    sorter(begin, static_cast<std::size_t>(end - begin), hwy::SortAscending());
};

struct entries {
    template <class T>
    contender operator()(const sort_keys<T>& work) const {
        return sort_on_host(work, sort_ascending);
    }

    contender operator()(const sort_pairs& work) const { return sort_packed(work, sort_ascending); }
};

} // namespace

library vqsort_library() {
    return make_library(
        "vqsort", "Highway's vectorised quicksort: one thread, not stable; pairs as 64-bit keys", entries{});
}

} // namespace bench
