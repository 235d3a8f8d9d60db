// Brings the records of each key together. While they fit on one device, that is a sort. Otherwise each
// device writes sorted runs, and those are dealt out to the ranks and merged.
#pragma once

#include "mapreduce/key_order.hpp"
#include "mapreduce/page_list.hpp"
#include "mapreduce/string_totals.hpp"

namespace vex::detail::mapreduce {

class shuffle : public record_consumer {
public:
    shuffle(const job_setting& setting, const job_info& job);

    void add(std::size_t device, batch records) override;
    void add_terms(std::size_t device, const backend::command_queue& queue, const records& terms) override;
    void end_wave() override;

    /// `next` gets sorted batches of whole groups.
    void finish(record_consumer& next) &&;

private:
    /// Batches are combined before they come here.
    struct device_state {
        std::optional<string_totals> totals; ///< if they suit, records go there first
        std::vector<batch> batches;
        std::size_t bytes_held = 0;
        std::vector<page_list> runs; ///< of the current wave
    };

    void hold(device_state& own, batch records);
    void move_totals_on(device_state& own);
    batch take_batches(device_state& own) const;
    batch in_order(const batch& records) const;
    void spill(device_state& own, const batch& records);
    void spill_all();

    const job_setting& setting_;
    const job_info& job_;
    key_order order_;
    std::shared_ptr<spill_file> file_;
    std::vector<device_state> devices_;
    std::vector<page_list> runs_;
};

} // namespace vex::detail::mapreduce
