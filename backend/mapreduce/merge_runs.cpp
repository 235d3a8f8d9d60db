// Only a device can compare keys. So the first keys of all the pages are sorted there, which cuts the keys
// into buckets of a known size. A bucket is then independent of the others: a device loads the pages that may
// hold its keys, drops what lies outside, and sorts the rest.
#include "mapreduce/runs.hpp"

#include "base/text.hpp"
#include "mapreduce/dataset.hpp"
#include "mapreduce/key_range.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace vex::detail::mapreduce {
namespace {

/// The distinct first keys are numbered in order, and a bucket is a range of those ordinals.
class run_merger {
public:
    run_merger(const job_setting& setting, const job_info& job, std::span<const page_list> runs)
        : setting_(setting), job_(job), order_(job), runs_(runs) {
        number_pages();
        setting.empty_pools();
    }

    void merge(record_consumer& next) const {
        const layout shares =
            setting_.files
                ? setting_.shares_of_batch(1)
                : layout::share(setting_.queues, std::reduce(ordinal_bytes_.begin(), ordinal_bytes_.end()));
        for (std::vector<std::size_t> cuts{0}; cuts.back() < ordinal_bytes_.size();) {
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
    void number_pages() {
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

        ordinal_of_page_.resize(pages.size());
        ordinal_bytes_.resize(starts.size() - 1);
        for (std::size_t ordinal = 0; ordinal < ordinal_bytes_.size(); ++ordinal) {
            page_of_ordinal_.push_back(pages[starts[ordinal]]);
            for (std::size_t n = starts[ordinal]; n < starts[ordinal + 1]; ++n) {
                ordinal_of_page_[pages[n]] = ordinal;
                ordinal_bytes_[ordinal] += page_bytes[pages[n]];
            }
        }
    }

    /// Each device's bucket ends with the ordinal that fills its share.
    std::vector<std::size_t> cut_wave(std::size_t ordinal, const layout& shares) const {
        std::vector<std::size_t> cuts{ordinal};
        for (std::size_t device = 0, filled = 0; device < shares.parts(); ++device) {
            for (; ordinal < ordinal_bytes_.size() && filled < shares.offsets[device + 1]; ++ordinal) {
                require_room_for(ordinal);
                filled += ordinal_bytes_[ordinal];
            }
            cuts.push_back(ordinal);
        }
        return cuts;
    }

    /// Of a run's pages that begin with one key, all but the last hold nothing else.
    /// One record may have any size.
    void require_room_for(std::size_t ordinal) const {
        if (!setting_.files || job_.combine || ordinal_bytes_[ordinal] <= setting_.files->memory) return;
        std::size_t own_bytes = 0;
        std::size_t own_records = 0;
        for (std::size_t run = 0; run < runs_.size(); ++run) {
            const std::size_t end = pages_below(run, ordinal + 1);
            for (std::size_t page = pages_below(run, ordinal); page < end; ++page) {
                if (page + 1 == end && runs_[run].page_records(page) > 1) continue;
                own_bytes += runs_[run].page_bytes(page);
                own_records += runs_[run].page_records(page);
            }
        }
        if (own_bytes > setting_.files->memory && own_records > 1) refuse_large_key(own_bytes);
    }

    std::size_t pages_below(std::size_t run, std::size_t ordinal) const {
        const auto ordinals = std::span(ordinal_of_page_).subspan(first_page_[run], runs_[run].pages());
        return std::ranges::lower_bound(ordinals, ordinal) - ordinals.begin();
    }

    batch bucket(const backend::command_queue& queue, std::size_t begin, std::size_t end) const {
        batch loaded = load(queue, begin, end);
        loaded = records_in({key_of(begin), key_of(end)}, order_, loaded);
        if (!job_.combine) return order_.sorted(loaded);
        loaded = order_.combined(loaded, job_.combine);
        return order_.sorted_once_combined(loaded);
    }

    /// The page before a run's first one in the bucket may end with its keys.
    batch load(const backend::command_queue& queue, std::size_t begin, std::size_t end) const {
        std::vector<page_range> ranges;
        ranges.reserve(runs_.size());
        for (std::size_t run = 0; run < runs_.size(); ++run)
            ranges.push_back(
                {runs_[run], std::max<std::size_t>(pages_below(run, begin), 1) - 1, pages_below(run, end)});
        return page_list::read(ranges).upload(queue);
    }

    std::optional<std::string> key_of(std::size_t ordinal) const {
        if (ordinal == page_of_ordinal_.size()) return std::nullopt;
        const std::size_t page = page_of_ordinal_[ordinal];
        const std::size_t run = std::ranges::upper_bound(first_page_, page) - first_page_.begin() - 1;
        return runs_[run].first_key(page - first_page_[run]);
    }

    [[noreturn]] void refuse_large_key(std::size_t own_bytes) const {
        throw error(formatted("{}: the records of one key take {} bytes or more, and the memory budget is "
                              "{}; give the job a combiner, or more memory",
                              setting_.operation, own_bytes, setting_.files->memory));
    }

    const job_setting& setting_;
    const job_info& job_;
    key_order order_;
    std::span<const page_list> runs_;
    std::vector<std::size_t> first_page_; ///< of each run, among those of all
    std::vector<std::size_t> ordinal_of_page_;
    std::vector<std::size_t> ordinal_bytes_;   ///< of the pages that begin with the key
    std::vector<std::size_t> page_of_ordinal_; ///< one of those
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
