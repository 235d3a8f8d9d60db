#include "mapreduce/shuffle.hpp"

#include "base/sizes.hpp"
#include "mapreduce/runs.hpp"

#include <utility>

namespace vex::detail::mapreduce {
namespace {

// A hash map of totals stands in for the records kept so far, and for their copies.
constexpr std::size_t batches_in_totals = 4;

/// Combining records again does not pay unless they leave much room for more. A GPU needs less, since it
/// combines far faster than the host spills.
bool is_worth_keeping(const batch& combined, std::size_t room) {
    const bool is_host = combined.queue().device().traits().is_host();
    return combined.bytes_held() <= (is_host ? room / 2 : room / 4 * 3);
}

class range_filter : public record_consumer {
public:
    range_filter(const key_range& keys, const key_order& order, record_consumer& next)
        : keys_(keys), order_(order), next_(next) {}

    void add(std::size_t device, batch records) override {
        records = records_in(keys_, order_, records);
        if (records.size() > 0) next_.add(device, std::move(records));
    }

    void end_wave() override { next_.end_wave(); }

private:
    const key_range& keys_;
    const key_order& order_;
    record_consumer& next_;
};

} // namespace

shuffle::shuffle(const job_setting& setting, const job_info& job)
    : setting_(setting), job_(job), order_(job), file_(make_spill_file(setting)),
      devices_(setting.queues.size()) {
    for (std::size_t device = 0; device < devices_.size(); ++device)
        if (const backend::command_queue& queue = setting.queues[device]; string_totals::suits(job, queue))
            devices_[device].totals.emplace(job, queue, batches_in_totals * setting.batch_bytes);
}

void shuffle::add(std::size_t device, batch records) {
    device_state& own = devices_[device];
    if (own.totals) return own.totals->add(records, [&] { move_totals_on(own); });
    if (job_.combine) records = order_.combined(records, job_.combine);
    hold(own, std::move(records));
}

void shuffle::add_terms(std::size_t device, const backend::command_queue& queue, const records& terms) {
    if (!job_.combine || !order_.is_built_in()) return record_consumer::add_terms(device, queue, terms);
    hold(devices_[device], order_.combined(queue, terms, job_.combine));
}

void shuffle::hold(device_state& own, batch records) {
    if (setting_.files && !own.batches.empty() &&
        own.bytes_held + records.bytes_held() > setting_.batch_bytes) {
        batch all = take_batches(own);
        if (job_.combine && is_worth_keeping(all, setting_.batch_bytes)) {
            own.bytes_held = all.bytes_held();
            own.batches.push_back(std::move(all));
        } else {
            spill(own, all);
        }
    }
    own.bytes_held += records.bytes_held();
    own.batches.push_back(std::move(records));
}

// A sort needs several times the room of its records, so the totals are spilled a batch at a time.
void shuffle::move_totals_on(device_state& own) {
    if (!own.totals || own.totals->is_empty()) return;
    setting_.empty_pools();
    batch totals = own.totals->take();
    if (!setting_.files || totals.bytes_held() <= setting_.batch_bytes) return hold(own, std::move(totals));

    setting_.empty_pools();
    if (!own.batches.empty()) spill(own, take_batches(own));
    const std::size_t step = divide_up(totals.size(), divide_up(totals.bytes_held(), setting_.batch_bytes));
    for (std::size_t first = 0; first < totals.size(); first += step) {
        batch some = totals.gathered(indices(std::min(step, totals.size() - first), first));
        some.keys = some.keys.packed();
        spill(own, some);
    }
    setting_.empty_pools();
}

batch shuffle::take_batches(device_state& own) const {
    const bool needs_combining = job_.combine && own.batches.size() > 1;
    own.bytes_held = 0;
    batch all = joined(std::exchange(own.batches, {}));
    return needs_combining ? order_.combined(all, job_.combine) : all;
}

batch shuffle::in_order(const batch& records) const {
    return job_.combine ? order_.sorted_once_combined(records) : order_.sorted(records);
}

void shuffle::spill(device_state& own, const batch& records) {
    own.runs.emplace_back(file_, job_.map.key, job_.map.value).write(in_order(records), setting_);
}

void shuffle::spill_all() {
    setting_.for_each_device([&](std::size_t device) {
        device_state& own = devices_[device];
        move_totals_on(own);
        if (!own.batches.empty()) spill(own, take_batches(own));
    });
    for (device_state& own : devices_)
        for (page_list& run : std::exchange(own.runs, {}))
            runs_.push_back(std::move(run));
}

// A device's records of this wave must come before the other devices' of the next, unless their order cannot
// matter.
void shuffle::end_wave() {
    const type_ref& key = job_.map.key;
    const bool equal_keys_are_alike =
        order_.is_built_in() && (is_string(key) || (key->is_arithmetic() && key->kind != type_kind::real));
    const bool any_order = job_.combine && job_.combine->facts.commutes && equal_keys_are_alike;
    if (devices_.size() > 1 && !any_order) spill_all();
}

void shuffle::finish(record_consumer& next) && {
    setting_.for_each_device([&](std::size_t device) { move_totals_on(devices_[device]); });
    if (device_state& own = devices_.front(); setting_.all_queues.size() == 1 && own.runs.empty()) {
        if (own.batches.empty()) return;
        setting_.empty_pools();
        batch all = in_order(take_batches(own));
        next.add(0, std::move(all));
        return next.end_wave();
    }
    spill_all();
    file_.reset();
    setting_.empty_pools();
    if (setting_.ranks.size() == 1) return merge_runs(setting_, job_, std::move(runs_), next);

    dealt_runs own = deal_runs(setting_, job_, std::exchange(runs_, {}));
    range_filter filter(own.keys, order_, next);
    merge_runs(setting_, job_, std::move(own.runs), filter);
}

} // namespace vex::detail::mapreduce
