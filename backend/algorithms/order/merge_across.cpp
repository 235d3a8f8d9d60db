#include "algorithms/order/merge_across.hpp"

#include "algorithms/order/merge_engine.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// Where each run of a partition begins, then where the last one ends.
using run_offsets = std::vector<std::size_t>;

void merge_runs(const work_range& where, run_offsets offsets, const records& inbox, const records& output,
                const callable& order) {
    const records* from = &inbox;
    const records* to = &output;
    for (; offsets.size() > 2; std::swap(from, to)) {
        run_offsets merged{0};
        for (std::size_t run = 0; run + 1 < offsets.size(); run += 2) {
            const std::size_t begin = offsets[run];
            const std::size_t middle = offsets[run + 1];
            const std::size_t end = offsets[std::min(run + 2, offsets.size() - 1)];
            merge(where, {*from, begin, middle - begin}, {*from, middle, end - middle}, *to, begin, order);
            merged.push_back(end);
        }
        offsets = std::move(merged);
    }
    if (from == &inbox) copy_records(where, inbox, output);
}

} // namespace

void merge_across(std::span<const records> sources, const records& inbox, const records& output,
                  const callable& order) {
    const layout& shape = layout_of(output);
    std::vector<std::vector<transfer>> sent(sources.size());
    std::vector<run_offsets> received(shape.parts(), run_offsets{0});

    const std::vector<cut> cuts = split_at(shape.offsets, sources, order);
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const cut& begin = cuts[part];
        const cut& end = cuts[part + 1];
        for (std::size_t run = 0; run < end.size(); ++run) {
            const std::size_t count = end[run] - begin[run];
            if (count == 0) continue;
            sent[run / shape.parts()].push_back(
                {run % shape.parts(), begin[run], count, shape.offsets[part] + received[part].back()});
            received[part].push_back(received[part].back() + count);
        }
    }

    for (std::size_t source = 0; source < sources.size(); ++source)
        send_records(sources[source], sent[source], inbox);
    for_each_own_part(shape.queues, [&](std::size_t part) {
        merge_runs(work_range::of(shape, part), received[part], inbox, output, order);
    });
}

} // namespace vex::detail
