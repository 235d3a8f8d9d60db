#include "harness/floor.hpp"

#include "harness/race.hpp"
#include "workloads/distributions.hpp"

#include <algorithm>

namespace bench {

namespace {

template <class Work, class... Kinds>
constexpr bool is_one_of = (std::is_same_v<Work, Kinds> || ...);

struct byte_counter {
    /// Most work writes as much as it reads.
    template <class Work>
    std::size_t operator()(const Work& work) const {
        if (is_one_of<Work, upload, download, launches>) return 0;
        const bool writes_little = std::is_base_of_v<graph_work, Work> || requires {
            work.shape;
        } || is_one_of<Work, sum, min_element, dot_product, top_k, histogram, reduce_by_group, pipeline>;
        return work.input_bytes() * (writes_little ? 1 : 2);
    }

    std::size_t operator()(const saxpy& work) const { return 3 * work.x.bytes(); }
    std::size_t operator()(const axpy& work) const { return 3 * work.x.bytes(); }
    std::size_t operator()(const damped_wave& work) const { return 3 * work.x.bytes(); }
    std::size_t operator()(const multivector_saxpy& work) const { return 3 * work.x.bytes(); }
    template <class Key, class T>
    std::size_t operator()(const scan_by_key<Key, T>& work) const {
        return work.input_bytes() + work.values.bytes();
    }
    template <class Key, class T>
    std::size_t operator()(const reduce_by_key<Key, T>& work) const {
        return work.input_bytes() + (sizeof(Key) + sizeof(T)) * work.runs();
    }
    template <class T>
    std::size_t operator()(const exact_sum<T>& work) const {
        return work.input_bytes();
    }
    std::size_t operator()(const exact_reduce_by_key& work) const {
        return work.input_bytes() + 8 * work.runs();
    }
    std::size_t operator()(const unique& work) const { return work.input_bytes() + 4 * work.runs(); }
    std::size_t operator()(const copy_if& work) const { return work.x.bytes() * 3 / 2; }
    std::size_t operator()(const lower_bound& work) const { return 2 * work.needles.bytes(); }
    std::size_t operator()(const segmented_sort& work) const {
        return work.input_bytes() + work.keys.bytes();
    }
    std::size_t operator()(const segmented_reduce& work) const {
        return work.input_bytes() + 4 * work.segments();
    }
};

} // namespace

std::size_t least_bytes(const workload& work) {
    return std::visit(byte_counter(), work);
}

double copy_bandwidth(const std::vector<library>& libraries, std::size_t size, int rounds) {
    const input<float> x = random_items<float>(size, 1);
    double best = 0;
    for (const outcome& each : race(libraries, copy{x}, rounds))
        if (each.microseconds) best = std::max(best, static_cast<double>(2 * x.bytes()) / *each.microseconds);
    return best;
}

} // namespace bench
