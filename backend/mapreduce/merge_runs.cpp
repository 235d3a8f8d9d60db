// Only a device can compare keys. So the first keys of all the pages are sorted there, which cuts the keys
// into buckets of a known size. A bucket is then independent of the others: a device loads the pages that may
// hold its keys, drops what lies outside, and sorts the rest.
#include "mapreduce/merge_runs.hpp"

#include "core/concat.hpp"
#include "mapreduce/dataset.hpp"
#include "mapreduce/key_range.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace vex::detail::mapreduce {
namespace {

/// The distinct first keys are numbered in order, and a bucket is a range of those ranks.
class run_merger {
public:
    run_merger(const job_setting& setting, const job_info& job, std::span<const page_list> runs)
        : setting_(setting), job_(job), order_(job), runs_(runs) {
        rank_pages();
        setting.empty_pools();
    }

    void merge(record_consumer& next) const {
        const layout shares =
            setting_.files
                ? setting_.shares_of_batch(1)
                : layout::share(setting_.queues, std::reduce(rank_bytes_.begin(), rank_bytes_.end()));
        for (std::vector<std::size_t> cuts{0}; cuts.back() < rank_bytes_.size();) {
            cuts = cut_wave(cuts.back(), shares);
            setting_.for_each_device([&](std::size_t device) {
                if (cuts[device] == cuts[device + 1]) return;
                next.add(device, bucket(setting_.queues[device], cuts[device], cuts[device + 1]));
                setting_.trim_pool(device);
            });
            next.end_wave();
        }
    }

private:
    void rank_pages() {
        host_column firsts(job_.map.key);
        std::vector<std::size_t> page_bytes;
        for (const page_list& run : runs_) {
            first_page_.push_back(page_bytes.size());
            for (std::size_t page = 0; page < run.pages(); ++page) {
                firsts.push_back(run.first_key(page));
                page_bytes.push_back(run.page_bytes(page));
            }
        }
        const auto [pages, starts] = put_in_order(firsts, order_, setting_.queues.front());

        rank_of_page_.resize(pages.size());
        rank_bytes_.resize(starts.size() - 1);
        for (std::size_t rank = 0; rank < rank_bytes_.size(); ++rank) {
            page_of_rank_.push_back(pages[starts[rank]]);
            for (std::size_t n = starts[rank]; n < starts[rank + 1]; ++n) {
                rank_of_page_[pages[n]] = rank;
                rank_bytes_[rank] += page_bytes[pages[n]];
            }
        }
    }

    /// Each device's bucket ends with the rank that fills its share.
    std::vector<std::size_t> cut_wave(std::size_t rank, const layout& shares) const {
        std::vector<std::size_t> cuts{rank};
        for (std::size_t device = 0, filled = 0; device < shares.parts(); ++device) {
            for (; rank < rank_bytes_.size() && filled < shares.offsets[device + 1]; ++rank) {
                require_room_for(rank);
                filled += rank_bytes_[rank];
            }
            cuts.push_back(rank);
        }
        return cuts;
    }

    /// Of a run's pages that begin with one key, all but the last hold nothing else.
    /// One record may have any size.
    void require_room_for(std::size_t rank) const {
        if (!setting_.files || job_.combine || rank_bytes_[rank] <= setting_.files->memory) return;
        std::size_t own_bytes = 0;
        std::size_t own_records = 0;
        for (std::size_t run = 0; run < runs_.size(); ++run) {
            const std::size_t end = pages_below(run, rank + 1);
            for (std::size_t page = pages_below(run, rank); page < end; ++page) {
                if (page + 1 == end && runs_[run].page_records(page) > 1) continue;
                own_bytes += runs_[run].page_bytes(page);
                own_records += runs_[run].page_records(page);
            }
        }
        if (own_bytes > setting_.files->memory && own_records > 1) refuse_large_key(own_bytes);
    }

    std::size_t pages_below(std::size_t run, std::size_t rank) const {
        const auto ranks = std::span(rank_of_page_).subspan(first_page_[run], runs_[run].pages());
        return std::ranges::lower_bound(ranks, rank) - ranks.begin();
    }

    table bucket(const backend::command_queue& queue, std::size_t begin, std::size_t end) const {
        table loaded = load(queue, begin, end);
        loaded = records_in({key_of(begin), key_of(end)}, order_, loaded);
        if (!job_.combine) return order_.sorted(loaded);
        loaded = order_.combined(loaded, job_.combine);
        return order_.sorted_once_combined(loaded);
    }

    /// The page before a run's first one in the bucket may end with its keys.
    table load(const backend::command_queue& queue, std::size_t begin, std::size_t end) const {
        std::vector<page_range> ranges;
        ranges.reserve(runs_.size());
        for (std::size_t run = 0; run < runs_.size(); ++run)
            ranges.push_back(
                {runs_[run], std::max<std::size_t>(pages_below(run, begin), 1) - 1, pages_below(run, end)});
        return page_list::read(ranges).upload(queue);
    }

    std::optional<std::string> key_of(std::size_t rank) const {
        if (rank == page_of_rank_.size()) return std::nullopt;
        const std::size_t page = page_of_rank_[rank];
        const std::size_t run = std::ranges::upper_bound(first_page_, page) - first_page_.begin() - 1;
        return runs_[run].first_key(page - first_page_[run]);
    }

    [[noreturn]] void refuse_large_key(std::size_t own_bytes) const {
        throw error(concat(setting_.operation, ": the records of one key take ", own_bytes,
                           " bytes or more, and the memory budget is ", setting_.files->memory,
                           "; give the job a combiner, or more memory"));
    }

    const job_setting& setting_;
    const job_info& job_;
    key_order order_;
    std::span<const page_list> runs_;
    std::vector<std::size_t> first_page_; ///< of each run, among those of all
    std::vector<std::size_t> rank_of_page_;
    std::vector<std::size_t> rank_bytes_;   ///< of the pages that begin with the key
    std::vector<std::size_t> page_of_rank_; ///< one of those
};

/// How many of the first runs can be merged at once. Each bucket loads a page too many of each.
std::size_t mergeable(const job_setting& setting, std::span<const page_list> runs) {
    if (!setting.files) return runs.size();
    std::size_t count = 0;
    for (std::size_t spare_bytes = 0; count < std::min(runs.size(), most_merged_runs); ++count) {
        spare_bytes += runs[count].page_bytes(runs[count].pages() / 2);
        if (count >= 2 && spare_bytes > setting.batch_bytes) break;
    }
    return count;
}

} // namespace

void merge_runs(const job_setting& setting, const job_info& job, std::vector<page_list> runs,
                record_consumer& next) {
    while (mergeable(setting, runs) < runs.size()) {
        const std::shared_ptr<spill_file> file = make_spill_file(setting);
        std::vector<page_list> longer;
        for (std::span<const page_list> rest = runs; !rest.empty();) {
            const std::size_t count = mergeable(setting, rest);
            dataset_builder merged(setting, job.map.key, job.map.value, file);
            run_merger(setting, job, rest.first(count)).merge(merged);
            rest = rest.subspan(count);
            longer.push_back(std::move(merged).finish_run());
        }
        runs = std::move(longer);
    }
    if (!runs.empty()) run_merger(setting, job, runs).merge(next);
}

} // namespace vex::detail::mapreduce
