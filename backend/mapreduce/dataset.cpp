#include "mapreduce/dataset.hpp"

#include "runtime/exchange.hpp"

namespace vex::detail::mapreduce {
namespace {

/// Brings the records to the host a part or a page at a time.
class piece_reader {
public:
    explicit piece_reader(dataset_ref records) : records_(std::move(records)) {}

    raw_record next() {
        while (!piece_ || row_ == piece_->size()) {
            row_ = 0;
            if (records_->files)
                piece_ = records_->stored.read(pieces_, pieces_ + 1);
            else
                piece_.emplace(records_->parts.at(pieces_));
            ++pieces_;
        }
        ++row_;
        return {piece_->keys[row_ - 1], piece_->values[row_ - 1]};
    }

private:
    dataset_ref records_;
    std::optional<host_table> piece_;
    std::size_t pieces_ = 0;
    std::size_t row_ = 0;
};

} // namespace

dataset_builder::dataset_builder(const job_setting& setting, const type_ref& key, const type_ref& value,
                                 const std::shared_ptr<spill_file>& file)
    : setting_(setting), key_(key), value_(value),
      stored_(file ? file : make_spill_file(setting), key, value), tables_(setting.queues.size()),
      pages_(setting.queues.size(), stored_) {}

void dataset_builder::add(std::size_t device, table records) {
    if (setting_.files)
        pages_[device].write(records, setting_);
    else
        tables_[device].push_back(std::move(records));
}

void dataset_builder::end_wave() {
    for (page_list& own : pages_)
        stored_.take(own);
}

dataset_ref dataset_builder::finish() && {
    dataset all{.queues = setting_.queues, .files = setting_.files, .stored = std::move(stored_)};
    if (all.files) all.files->progress = nullptr; // it may not outlive the job
    for (std::size_t number = 0; number < all.stored.pages(); ++number)
        all.size += all.stored.page_records(number);
    for (std::size_t device = 0; device < tables_.size() && !all.files; ++device) {
        const backend::command_queue& queue = all.queues[device];
        if (tables_[device].empty()) tables_[device].push_back({{key_, queue}, {value_, queue}});
        all.size += all.parts.emplace_back(joined(std::move(tables_[device]))).size();
    }
    return std::make_shared<const dataset>(std::move(all));
}

std::size_t size_of(const dataset_ref& records) {
    return records ? records->size : 0;
}

record_reader read_records(const dataset_ref& records) {
    return [reader = std::make_shared<piece_reader>(records)] { return reader->next(); };
}

dataset_ref upload_records(const queue_list& queues, const type_ref& key, const type_ref& value,
                           std::size_t size, const record_reader& next) {
    const job_setting setting("record_set", queues);
    const layout shape = layout::share(queues, size);
    dataset_builder builder(setting, key, value);
    for (std::size_t device = 0; device < shape.parts(); ++device) {
        host_table own(key, value);
        while (own.size() < shape.part_size(device)) {
            const raw_record record = next();
            own.keys.push_back(record.key);
            own.values.push_back(record.value);
        }
        builder.add(device, own.upload(queues[device]));
    }
    return std::move(builder).finish();
}

void load_column(const dataset_ref& records, record_side side, vector_storage& into) {
    if (!records) return;
    into.allocate(layout::share(records->queues, records->size));
    std::size_t filled = 0;
    for (const table& part : records->parts) {
        const untyped_vector& items = (side == record_side::key ? part.keys : part.values).items;
        const transfer whole{0, 0, part.size(), filled};
        all_to_all(vector_of(items.items()), {&whole, 1}, into);
        filled += part.size();
    }
    for (std::size_t number = 0; number < records->stored.pages(); ++number) {
        const host_table page = records->stored.read(number, number + 1);
        into.write(filled, page.size(), (side == record_side::key ? page.keys : page.values).items.data(),
                   completion::blocking, records->queues);
        filled += page.size();
    }
}

} // namespace vex::detail::mapreduce
