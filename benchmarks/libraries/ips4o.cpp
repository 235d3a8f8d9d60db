#include "libraries/host_sorts.hpp"
#include "libraries/libraries.hpp"

#include <ips4o.hpp>

namespace bench {

namespace {

const auto sort_ascending = [](auto* begin, auto* end) { ips4o::parallel::sort(begin, end); };

struct entries {
    template <class T>
    contender operator()(const sort_keys<T>& work) const {
        return sort_on_host(work, sort_ascending);
    }

    contender operator()(const sort_uint32_pairs& work) const { return sort_packed(work, sort_ascending); }

    contender operator()(const sort_by_comparator& work) const {
        return sort_on_host(work,
                            [](auto* begin, auto* end) { ips4o::parallel::sort(begin, end, user_order()); });
    }
};

} // namespace

library ips4o_library() {
    return make_library("IPS4o", "a parallel sample sort: not stable; pairs as 64-bit keys", entries{});
}

} // namespace bench
