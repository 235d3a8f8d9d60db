#include "mapreduce/inputs.hpp"

#include "mapreduce/chunk_reader.hpp"
#include "mapreduce/dataset.hpp"
#include "terms/formula.hpp"

#include <algorithm>
#include <future>

namespace vex::detail::mapreduce {
namespace {

// A word takes four or five times as much room as a record as it does as text.
constexpr std::size_t chunks_in_batch = 5;
constexpr std::size_t page_loads_in_batch = 2;

tasks record_tasks(std::size_t device, const batch& records, std::size_t first, place_parameter place) {
    tasks work{device, records.size(), {records.keys.view(), records.values.view()}};
    if (place == place_parameter::present)
        work.arguments.push_back(formula(type_of<record_place>(),
                                         "record_place place = {index, 0};\nreturn place;",
                                         {{"index", indices(records.size(), first)}}));
    return work;
}

queue_list duplicates_of(queue_list queues) {
    for (backend::command_queue& queue : queues)
        queue = backend::duplicate_queue(queue);
    return queues;
}

struct uploaded_chunk {
    buffer memory;
    std::size_t size = 0;
    std::vector<text_origin> origins;
};

/// A chunk for each device. They go through queues of their own, so the jobs' kernels need not wait.
class chunk_uploader {
public:
    chunk_uploader(const job_setting& setting, const text_files& files)
        : transfers_(duplicates_of(setting.queues)),
          reader_(files, own_file_shares(setting, files), transfers_.front()),
          joint_(files.separators.substr(0, 1)), shares_(setting.shares_of_batch(chunks_in_batch)) {}

    /// Returns whether any text was left.
    bool fill(std::vector<uploaded_chunk>& wave) {
        wave.resize(shares_.parts());
        for (std::size_t device = 0; device < wave.size(); ++device) {
            if (shares_.part_size(device) == 0) continue;
            const std::string_view content = read(shares_.part_size(device), wave[device].origins);
            buffer& memory = wave[device].memory;
            if (memory.bytes() < content.size()) {
                memory = {};
                memory = {transfers_[device], content.size() + content.size() / 16};
            }
            write_unstaged(transfers_[device], content, memory);
            wave[device].size = content.size();
        }
        return std::ranges::any_of(wave, [](const uploaded_chunk& chunk) { return chunk.size > 0; });
    }

private:
    /// Small files go together, with a separator between them, since each chunk costs some dozen launches.
    std::string_view read(std::size_t wanted, std::vector<text_origin>& origins) {
        chunk_reader::chunk next = reader_.next(wanted);
        origins = {{0, next.start}};
        if (next.content.empty() || next.content.size() > wanted / 2 || joint_.empty()) return next.content;
        packed_ = next.content;
        while (packed_.size() < wanted / 2 && !(next = reader_.next(wanted / 2)).content.empty()) {
            origins.push_back({(packed_ += joint_).size(), next.start});
            packed_ += next.content;
        }
        return packed_;
    }

    queue_list transfers_;
    chunk_reader reader_;
    std::string joint_;
    std::string packed_;
    layout shares_;
};

} // namespace

void deal_tasks(const job_setting& setting, const text& input, const task_consumer& map) {
    const separator_set separators(input.separators());
    const layout& shape = input.storage().shape();
    setting.for_each_device([&](std::size_t device) {
        const std::size_t part = setting.first_device + device;
        map.run(text_tasks(device, separators.upload(shape.queues[part]), input.storage().part(part),
                           shape.part_size(part), {{0, {shape.offsets[part], 0}}}, map.place));
    });
    map.end_wave();
}

// A map has read its chunk by the time it returns, since it waits to learn whether it failed.
void deal_tasks(const job_setting& setting, const text_files& input, const task_consumer& map) {
    chunk_uploader uploader(setting, input);
    std::vector<untyped_vector> separators;
    for (const backend::command_queue& queue : setting.queues)
        separators.push_back(separator_set(input.separators).upload(queue));

    // A read cannot be called off, so an error would have to wait for one that had gone ahead on a pipe.
    const std::launch reading =
        std::ranges::any_of(input.paths, may_stall) ? std::launch::deferred : std::launch::async;
    std::vector<uploaded_chunk> current;
    std::vector<uploaded_chunk> following;
    for (bool has_text = uploader.fill(current); has_text; current.swap(following)) {
        std::future<bool> prefetch = std::async(reading, [&] { return uploader.fill(following); });
        setting.for_each_device([&](std::size_t device) {
            const uploaded_chunk& chunk = current[device];
            map.run(
                text_tasks(device, separators[device], chunk.memory, chunk.size, chunk.origins, map.place));
        });
        map.end_wave();
        has_text = prefetch.get();
    }
}

void deal_tasks(const job_setting& setting, const dataset& input, const task_consumer& map) {
    const std::size_t devices = setting.queues.size();
    std::vector<std::size_t> first_record(devices + 1, input.shares.at(setting.ranks.rank()));
    if (!input.files) {
        for (std::size_t device = 0; device < devices; ++device)
            first_record[device + 1] = first_record[device] + input.parts[device].size();
        setting.for_each_device([&](std::size_t device) {
            map.run(record_tasks(device, input.parts[device], first_record[device], map.place));
        });
        return map.end_wave();
    }

    const layout shares = setting.shares_of_batch(page_loads_in_batch);
    std::vector<std::size_t> first_page(devices + 1);
    for (std::size_t page = 0, record = first_record.front(); page < input.stored.pages();) {
        for (std::size_t device = 0, filled = 0; device <= devices; ++device) {
            for (; page < input.stored.pages() && filled < shares.offsets[device]; ++page) {
                filled += input.stored.page_bytes(page);
                record += input.stored.page_records(page);
            }
            first_page[device] = page;
            first_record[device] = record;
        }
        setting.for_each_device([&](std::size_t device) {
            const batch loaded =
                input.stored.read(first_page[device], first_page[device + 1]).upload(setting.queues[device]);
            map.run(record_tasks(device, loaded, first_record[device], map.place));
        });
        map.end_wave();
    }
}

} // namespace vex::detail::mapreduce
