// The wanted cut lies between a low cut and a high one. In a round, runs offer candidates from between the
// two; every run finds where each candidate would cut it; and each such cut becomes the new low or the new
// high one. A round shrinks the ranges some hundred times.
#include "primitives/splitters.hpp"

#include "engines/search.hpp"
#include "primitives/sample.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace vex::detail {
namespace {

class cut_search {
public:
    cut_search(std::size_t rank, cut earlier, std::span<const records> sources, const function_ref& order)
        : rank_(rank), sources_(sources), order_(order), queues_(layout_of(sources.front()).queues),
          low_(std::move(earlier)) {
        for (const records& source : sources)
            for (std::size_t part = 0; part < queues_.size(); ++part)
                high_.push_back(layout_of(source).part_size(part));
    }

    cut finish() {
        for (std::size_t round = 0; rank_of(low_) < rank_ && rank_of(high_) > rank_; ++round)
            narrow(round % sources_.size());
        return rank_of(low_) == rank_ ? low_ : high_;
    }

private:
    /// By run, then by candidate.
    using bounds = std::vector<std::uint64_t>;

    static std::size_t rank_of(const cut& counts) { return std::reduce(counts.begin(), counts.end()); }

    void narrow(std::size_t source) {
        constexpr std::size_t most_candidates = 512;
        const std::size_t first_run = source * queues_.size();
        std::vector<std::vector<std::uint64_t>> offered;
        std::size_t count = 0;
        for (std::size_t run = first_run; run < first_run + queues_.size(); ++run) {
            offered.push_back(
                spread_indices(low_[run], high_[run], std::min(most_candidates, high_[run] - low_[run])));
            count += offered.back().size();
        }

        const records keys{sources_[source].keys};
        const scratch_records candidates(keys,
                                         layout::from_sizes(queues_, std::vector(queues_.size(), count)));
        broadcast(pick(keys, layout_of(keys), offered), candidates.items());
        const bounds lower = find(bound_kind::lower, candidates.items());
        const bounds upper = find(bound_kind::upper, candidates.items());

        std::size_t candidate = 0;
        for (std::size_t own = first_run; own < first_run + queues_.size(); ++own) {
            for (const std::size_t index : offered[own - first_run]) {
                cut before(low_.size());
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
                search(site::of(shape, part),
                       {sources_[source].keys, layout_of(sources_[source]).part_size(part), order_}, kind,
                       candidates.keys, scalar_term(word, &zero), vector_term(word, positions));
            positions.read(0, shape.size(), all.data() + source * shape.size(), completion::blocking,
                           queues_);
        }
        return all;
    }

    /// `before` has the records that come before a candidate of the run `own`.
    void consider(cut before, std::size_t own) {
        if (before[own] < low_[own] || before[own] >= high_[own]) return;
        for (std::size_t run = 0; run < before.size(); ++run)
            before[run] = std::clamp(before[run], low_[run], high_[run]);
        if (rank_of(before) >= rank_) {
            high_ = std::move(before);
        } else {
            low_ = std::move(before);
            ++low_[own];
        }
    }

    std::size_t rank_;
    std::span<const records> sources_;
    const function_ref& order_;
    const queue_list& queues_;
    cut low_;
    cut high_;
};

} // namespace

cut split_at(std::size_t rank, const cut& earlier, std::span<const records> sources,
             const function_ref& order) {
    return cut_search(rank, earlier, sources, order).finish();
}

} // namespace vex::detail
