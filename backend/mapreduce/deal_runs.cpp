// Every rank offers a sample of its pages' first keys, each with the bytes that it stands for. All sort the
// same samples, and so choose the same splitters. Pages then travel as they are, a batch in each round.
#include "mapreduce/runs.hpp"

#include "base/message.hpp"

#include <algorithm>
#include <numeric>

namespace vex::detail::mapreduce {
namespace {

constexpr std::size_t samples_of_rank = 256;

class run_dealer {
public:
    run_dealer(const job_setting& setting, const job_info& job, const std::vector<page_list>& runs)
        : setting_(setting), ranks_(setting.ranks), map_(job.map), order_(job), runs_(runs),
          first_keys_(job.map.key) {
        for (const page_list& run : runs) {
            for (std::size_t page = 0; page < run.pages(); ++page) {
                first_keys_.push_back(run.first_key(page));
                page_bytes_.push_back(run.page_bytes(page));
            }
        }
    }

    dealt_runs deal() const {
        const host_column splitters = choose_splitters();
        dealt_runs own;
        if (ranks_.rank() > 0 && ranks_.rank() <= splitters.size())
            own.keys.low = splitters[ranks_.rank() - 1];
        if (ranks_.rank() < splitters.size()) own.keys.high = splitters[ranks_.rank()];
        own.runs = send(cut_runs(splitters));
        return own;
    }

private:
    std::vector<std::uint64_t> in_order(const host_column& keys) const {
        if (keys.size() == 0) return {};
        return put_in_order(keys, order_, setting_.queues.front()).indices;
    }

    std::string sample() const {
        const std::vector<std::uint64_t> pages = in_order(first_keys_);
        const std::size_t stride = std::reduce(page_bytes_.begin(), page_bytes_.end()) / samples_of_rank;
        std::string message;
        for (auto page = pages.begin(); page != pages.end();) {
            pack(message, first_keys_[*page]);
            std::size_t bytes = 0;
            while (page != pages.end() && bytes <= stride)
                bytes += page_bytes_[*page++];
            pack(message, bytes);
        }
        return message;
    }

    /// The lowest key of each rank but the first. Ranks beyond the last splitter get nothing.
    host_column choose_splitters() const {
        host_column samples(map_.key);
        std::vector<std::size_t> bytes;
        for (std::string_view message : ranks_.gather(sample())) {
            while (!message.empty()) {
                samples.push_back(unpacked<std::string>(message));
                bytes.push_back(unpacked<std::size_t>(message));
            }
        }

        const std::vector<std::size_t> starts =
            setting_.shares_of_ranks(std::reduce(bytes.begin(), bytes.end()));
        host_column splitters(map_.key);
        std::size_t before = 0;
        for (const std::uint64_t sample : in_order(samples)) {
            while (splitters.size() + 1 < ranks_.size() && before >= starts[splitters.size() + 1])
                splitters.push_back(samples[sample]);
            before += bytes[sample];
        }
        return splitters;
    }

    /// For each page, the rank that gets its first key.
    std::vector<std::size_t> ranks_of_pages(const host_column& splitters) const {
        host_column keys = splitters;
        keys.append(first_keys_, 0, first_keys_.size());
        std::vector<std::size_t> ranks(first_keys_.size());
        std::size_t passed = 0;
        for (const std::uint64_t index : in_order(keys)) {
            if (index < splitters.size())
                ++passed;
            else
                ranks[index - splitters.size()] = passed;
        }
        return ranks;
    }

    /// What each rank needs of each run. The page before its first one may end with its keys.
    std::vector<std::vector<page_list>> cut_runs(const host_column& splitters) const {
        const std::vector<std::size_t> ranks = ranks_of_pages(splitters);
        std::vector<std::vector<page_list>> stretches(ranks_.size());
        std::span rest(ranks);
        for (const page_list& run : runs_) {
            const std::span own = rest.first(run.pages());
            rest = rest.subspan(run.pages());
            for (std::size_t rank = 0; rank <= splitters.size(); ++rank) {
                const std::size_t begin = std::ranges::lower_bound(own, rank) - own.begin();
                const std::size_t end = std::ranges::upper_bound(own, rank) - own.begin();
                if (end > 0) stretches[rank].push_back(run.stretch(std::max<std::size_t>(begin, 1) - 1, end));
            }
        }
        return stretches;
    }

    /// How far the pages for one rank have been sent.
    struct cursor {
        std::size_t run = 0;
        std::size_t page = 0;
    };

    std::string next_parcel(const std::vector<page_list>& runs, cursor& next) const {
        const std::size_t room = std::min(setting_.batch_bytes, ranks_.round_bytes()) / ranks_.size();
        std::string message;
        while (next.run < runs.size() && message.size() <= room) {
            pack(message, next.run);
            runs[next.run].pack_page(next.page, message);
            if (++next.page == runs[next.run].pages()) next = {next.run + 1, 0};
        }
        return message;
    }

    std::vector<page_list> send(std::vector<std::vector<page_list>> stretches) const {
        const page_list no_pages(make_spill_file(setting_), map_.key, map_.value);
        std::vector<std::vector<page_list>> received(ranks_.size());
        received[ranks_.rank()].swap(stretches[ranks_.rank()]);

        for (std::vector<cursor> next(ranks_.size());;) {
            std::vector<std::string> messages(ranks_.size());
            for (std::size_t rank = 0; rank < messages.size(); ++rank)
                messages[rank] = next_parcel(stretches[rank], next[rank]);
            if (!ranks_.any(!std::ranges::all_of(messages, &std::string::empty))) break;

            messages = ranks_.exchange(std::move(messages));
            for (std::size_t rank = 0; rank < messages.size(); ++rank) {
                for (std::string_view message = messages[rank]; !message.empty();) {
                    received[rank].resize(unpacked<std::size_t>(message) + 1, no_pages);
                    received[rank].back().unpack_page(message);
                }
            }
        }

        std::vector<page_list> all;
        for (std::vector<page_list>& runs : received)
            std::ranges::move(runs, std::back_inserter(all));
        return all;
    }

    const job_setting& setting_;
    rank_group& ranks_;
    const stage& map_;
    key_order order_;
    const std::vector<page_list>& runs_;
    host_column first_keys_; ///< of every page
    std::vector<std::size_t> page_bytes_;
};

} // namespace

dealt_runs deal_runs(const job_setting& setting, const job_info& job, const std::vector<page_list>& runs) {
    return run_dealer(setting, job, runs).deal();
}

} // namespace vex::detail::mapreduce
