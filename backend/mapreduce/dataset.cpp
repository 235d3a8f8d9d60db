#include "mapreduce/dataset.hpp"

#include "runtime/exchange/exchange.hpp"

#include <algorithm>

namespace vex::detail::mapreduce {
namespace {

rank_group& holders_of(const dataset& records) {
    rank_group& ranks = ranks_of(records.queues);
    if (ranks.size() + 1 != records.shares.size())
        throw error("record_set: one that was made inside locally() is for use there, and any other is not");
    return ranks;
}

/// Brings the records to the host of every rank, a part or a page at a time.
class host_reader {
public:
    explicit host_reader(dataset_ref records) : records_(std::move(records)) {}

    raw_record next() {
        while (!batch_ || row_ == batch_->size()) {
            rank_group& ranks = holders_of(*records_);
            ranks.alone([&] { fetch(ranks); });
            row_ = 0;
        }
        ++row_;
        return {batch_->keys[row_ - 1], batch_->values[row_ - 1]};
    }

private:
    void fetch(rank_group& ranks) {
        const std::size_t holder =
            std::ranges::upper_bound(records_->shares, fetched_) - records_->shares.begin() - 1;
        if (holder != ranks.rank())
            batch_.emplace(records_->stored.key_type(), records_->stored.value_type());
        else if (const std::size_t number = batches_++; records_->files)
            batch_ = records_->stored.read(number, number + 1);
        else
            batch_.emplace(records_->parts.at(number));
        if (ranks.size() > 1) batch_->take_from(holder, ranks);
        fetched_ += batch_->size();
    }

    dataset_ref records_;
    std::optional<host_batch> batch_;
    std::size_t batches_ = 0; ///< of this rank's
    std::size_t fetched_ = 0; ///< records
    std::size_t row_ = 0;
};

/// `into` is on this rank's devices, and has the size of its share.
void load_own_column(const dataset& records, record_side side, const vector_storage& into) {
    std::size_t filled = 0;
    for (const batch& part : records.parts) {
        const untyped_vector& items = (side == record_side::key ? part.keys : part.values).items;
        const transfer whole{0, 0, part.size(), filled};
        all_to_all(vector_of(items.items()), {&whole, 1}, into);
        filled += part.size();
    }
    for (std::size_t number = 0; number < records.stored.pages(); ++number) {
        const host_batch page = records.stored.read(number, number + 1);
        into.write(filled, page.size(), (side == record_side::key ? page.keys : page.values).items.data(),
                   completion::blocking, into.shape().queues);
        filled += page.size();
    }
}

} // namespace

dataset_builder::dataset_builder(const job_setting& setting, const type_ref& key, const type_ref& value,
                                 const std::shared_ptr<spill_file>& file)
    : setting_(setting), key_(key), value_(value),
      stored_(file ? file : make_spill_file(setting), key, value), batches_(setting.queues.size()),
      pages_(setting.queues.size(), stored_) {}

void dataset_builder::add(std::size_t device, batch records) {
    if (setting_.files)
        pages_[device].write(records, setting_);
    else
        batches_[device].push_back(std::move(records));
}

void dataset_builder::end_wave() {
    for (page_list& own : pages_)
        stored_.take(own);
}

dataset_ref dataset_builder::finish() && {
    dataset all{.queues = setting_.all_queues, .files = setting_.files, .stored = std::move(stored_)};
    if (all.files) all.files->progress = nullptr; // it may not outlive the job
    std::size_t size = 0;
    for (std::size_t number = 0; number < all.stored.pages(); ++number)
        size += all.stored.page_records(number);
    for (std::size_t device = 0; device < batches_.size() && !all.files; ++device) {
        const backend::command_queue& queue = setting_.queues[device];
        if (batches_[device].empty()) batches_[device].push_back({{key_, queue}, {value_, queue}});
        size += all.parts.emplace_back(joined(std::move(batches_[device]))).size();
    }
    all.shares = setting_.ranks.offsets(size);
    return std::make_shared<const dataset>(std::move(all));
}

dataset_ref with_rewritten_keys(const dataset& records, const key_rewriter& rewrite) {
    const auto rewritten = std::make_shared<dataset>(records);
    rank_group& ranks = holders_of(records);
    bool has_changed = false;
    ranks.alone([&] { has_changed = rewritten->stored.rewrite_keys(rewrite); });
    return ranks.any(has_changed) ? rewritten : nullptr;
}

std::size_t size_of(const dataset_ref& records) {
    return records ? records->shares.back() : 0;
}

record_reader read_records(const dataset_ref& records) {
    return [reader = std::make_shared<host_reader>(records)] { return reader->next(); };
}

dataset_ref upload_records(const queue_list& queues, const type_ref& key, const type_ref& value,
                           std::size_t size, const record_reader& next) {
    const job_setting setting("record_set", queues);
    const layout shape = layout::share(queues, size);
    dataset_builder builder(setting, key, value);
    for (std::size_t passed = 0; passed < shape.offsets[setting.first_device]; ++passed)
        next();
    for (std::size_t device = 0; device < setting.queues.size(); ++device) {
        host_batch own(key, value);
        while (own.size() < shape.part_size(setting.first_device + device)) {
            const raw_record record = next();
            own.keys.push_back(record.key);
            own.values.push_back(record.value);
        }
        builder.add(device, own.upload(setting.queues[device]));
    }
    return std::move(builder).finish();
}

void load_column(const dataset_ref& records, record_side side, vector_storage& into) {
    if (!records) return;
    rank_group& ranks = holders_of(*records);
    const std::size_t size = records->shares[ranks.rank() + 1] - records->shares[ranks.rank()];
    const vector_storage own(into.item_bytes(),
                             layout::share(own_devices("record_set", records->queues).queues, size));
    ranks.alone([&] { load_own_column(*records, side, own); });
    concatenate(records->queues, own, into);
}

} // namespace vex::detail::mapreduce
