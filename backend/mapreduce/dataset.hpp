// The results of a job, and what gathers them.
#pragma once

#include "mapreduce/page_list.hpp"

#include <vexil/compiled/mapreduce/mapreduce.hpp>

namespace vex::detail::mapreduce {

struct dataset {
    queue_list queues;
    std::optional<streaming_options> files;
    std::vector<std::size_t> shares{}; ///< where the records of each rank begin, and then their number

    // This rank's records.
    std::vector<batch> parts{}; ///< without file options, one for each device
    page_list stored;           ///< with them
};

/// The same records with string keys that the host has rewritten, a page at a time; or null, if no rank
/// changed any. They come from a job on files, and nothing else may read them meanwhile.
dataset_ref with_rewritten_keys(const dataset& records, const key_rewriter& rewrite);

class dataset_builder : public record_consumer {
public:
    /// Given a file, which several may share, it builds a run for a merge.
    dataset_builder(const job_setting& setting, const type_ref& key, const type_ref& value,
                    const std::shared_ptr<spill_file>& file = {});

    void add(std::size_t device, batch records) override;
    void end_wave() override;

    /// In memory there is only one wave.
    dataset_ref finish() &&;

    page_list finish_run() && { return std::move(stored_); }

private:
    const job_setting& setting_;
    type_ref key_;
    type_ref value_;
    page_list stored_;

    // The current wave, by device.
    std::vector<std::vector<batch>> batches_;
    std::vector<page_list> pages_;
};

} // namespace vex::detail::mapreduce
