// Each wanted cut lies in a gap between two that are known. In a round, the gaps offer candidates; every run
// finds where each candidate would cut it; and each such cut splits its gap. All gaps share the rounds, and a
// round shrinks each by about half the number of its candidates.
#include "algorithms/order/merge_across.hpp"

#include "algorithms/order/sample.hpp"
#include "algorithms/order/search_engine.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace vex::detail {
namespace {

class cut_search {
public:
    cut_search(const std::vector<std::size_t>& ordinals, std::span<const records> sources,
               const callable& order)
        : ordinals_(ordinals), sources_(sources), order_(order), queues_(layout_of(sources.front()).queues),
          found_(ordinals.size()) {
        cut ends;
        for (const records& source : sources)
            for (std::size_t part = 0; part < queues_.size(); ++part)
                ends.push_back(layout_of(source).part_size(part));
        add({cut(ends.size()), ends, 0, ordinals.size()});
    }

    std::vector<cut> finish() && {
        for (std::size_t round = 0; !gaps_.empty(); ++round)
            narrow(round % sources_.size());
        return std::move(found_);
    }

private:
    /// The wanted cuts [first, last) lie between `low` and `high`.
    struct gap {
        cut low;
        cut high;
        std::size_t first;
        std::size_t last;
    };

    /// By run, then by candidate.
    using bounds = std::vector<std::uint64_t>;

    static std::size_t ordinal_of(const cut& counts) { return std::reduce(counts.begin(), counts.end()); }

    void add(gap between) {
        while (between.first < between.last && ordinals_[between.first] <= ordinal_of(between.low))
            found_[between.first++] = between.low;
        while (between.first < between.last && ordinals_[between.last - 1] >= ordinal_of(between.high))
            found_[--between.last] = between.high;
        if (between.first < between.last) gaps_.push_back(std::move(between));
    }

    /// For each of the runs from `first_run` on, the indices of its candidates.
    std::vector<std::vector<std::uint64_t>> offer(std::size_t first_run) const {
        // Every run reports where each candidate would cut it, so the traffic of a round grows with this
        // number. With P runs, a round narrows each gap about candidates / 2P times, and at least twice.
        constexpr std::size_t candidates_in_round = 1024;
        const std::size_t for_each_cut = std::max<std::size_t>(candidates_in_round / (queues_.size() - 1), 2);

        std::vector<std::vector<std::uint64_t>> offered(queues_.size());
        for (const gap& each : gaps_) {
            std::vector<std::size_t> starts{0};
            for (std::size_t run = first_run; run < first_run + queues_.size(); ++run)
                starts.push_back(starts.back() + each.high[run] - each.low[run]);
            const std::size_t count = std::min(for_each_cut * (each.last - each.first), starts.back());
            for (const std::uint64_t index : spread_indices(0, starts.back(), count)) {
                const std::size_t part = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
                offered[part].push_back(each.low[first_run + part] + index - starts[part]);
            }
        }
        return offered;
    }

    void narrow(std::size_t source) {
        const std::size_t first_run = source * queues_.size();
        const std::vector<std::vector<std::uint64_t>> offered = offer(first_run);
        std::size_t count = 0;
        for (const std::vector<std::uint64_t>& indices : offered)
            count += indices.size();
        if (count == 0) return;

        const records keys{sources_[source].keys};
        const scratch_records candidates(keys,
                                         layout::from_sizes(queues_, std::vector(queues_.size(), count)));
        broadcast(pick(keys, layout_of(keys), offered), candidates.items());
        const bounds lower = find(bound_kind::lower, candidates.items());
        const bounds upper = find(bound_kind::upper, candidates.items());

        std::size_t candidate = 0;
        for (std::size_t own = first_run; own < first_run + queues_.size(); ++own) {
            for (const std::size_t index : offered[own - first_run]) {
                cut before(sources_.size() * queues_.size());
                for (std::size_t run = 0; run < before.size(); ++run)
                    before[run] = (run < own ? upper : lower)[run * count + candidate];
                before[own] = index;
                consider(std::move(before), own);
                ++candidate;
            }
        }
    }

    bounds find(bound_kind kind, const records& candidates) const {
        const layout& shape = layout_of(candidates);
        const type_ref& word = type_of<std::uint64_t>();
        const std::uint64_t zero = 0;
        const vector_storage positions(word->size, shape);
        bounds all(sources_.size() * shape.size());
        for (std::size_t source = 0; source < sources_.size(); ++source) {
            for (std::size_t part = 0; part < shape.parts(); ++part)
                search(work_range::of(shape, part),
                       {sources_[source].keys, layout_of(sources_[source]).part_size(part), order_}, kind,
                       candidates.keys, scalar_term(word, &zero), vector_term(word, positions));
            positions.read(0, shape.size(), all.data() + source * shape.size(), completion::blocking,
                           queues_);
        }
        return all;
    }

    /// `before` has the records that come before a candidate of the run `own`.
    void consider(cut before, std::size_t own) {
        const auto around = std::ranges::find_if(gaps_, [&](const gap& each) {
            return each.low[own] <= before[own] && before[own] < each.high[own];
        });
        if (around == gaps_.end()) return;
        const gap whole = std::move(*around);
        gaps_.erase(around);

        for (std::size_t run = 0; run < before.size(); ++run)
            before[run] = std::clamp(before[run], whole.low[run], whole.high[run]);
        const std::size_t beyond =
            std::ranges::upper_bound(ordinals_, ordinal_of(before)) - ordinals_.begin();
        const std::size_t middle = std::clamp(beyond, whole.first, whole.last);
        add({whole.low, before, whole.first, middle});
        ++before[own];
        add({before, whole.high, middle, whole.last});
    }

    const std::vector<std::size_t>& ordinals_;
    std::span<const records> sources_;
    callable order_;
    const queue_list& queues_;
    std::vector<gap> gaps_;
    std::vector<cut> found_;
};

} // namespace

std::vector<cut> split_at(const std::vector<std::size_t>& ordinals, std::span<const records> sources,
                          const callable& order) {
    return cut_search(ordinals, sources, order).finish();
}

} // namespace vex::detail
