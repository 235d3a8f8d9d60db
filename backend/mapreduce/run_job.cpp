// A job is a chain of consumers: map, shuffle, reduce, and the builder of the results.
#include "base/message.hpp"
#include "mapreduce/arguments.hpp"
#include "mapreduce/dataset.hpp"
#include "mapreduce/inputs.hpp"
#include "mapreduce/shuffle.hpp"
#include "terms/formula.hpp"

#include <limits>

namespace vex::detail::mapreduce {
namespace {

constexpr std::size_t in_one_batch = std::numeric_limits<std::size_t>::max();

/// The groups of a sorted batch.
struct batch_groups {
    batch_groups(const key_order& order, const batch& records)
        : starts(order.group_starts(records.keys)), count(starts.size() - 1),
          begin(gather_term(indices(count), starts.items())),
          size(formula(starts.type(), "return end - begin;",
                       {{"begin", begin}, {"end", gather_term(indices(count, 1), starts.items())}})) {}

    untyped_vector starts;
    std::size_t count;
    term begin;
    term size;
};

class reducer : public record_consumer {
public:
    reducer(const job_setting& setting, const job_info& job, const job_arguments& arguments,
            record_consumer& next)
        : setting_(setting), job_(job), arguments_(arguments), order_(job), next_(next) {}

    void add(std::size_t device, batch records) override {
        const batch_groups groups(order_, records);
        const term values = formula(make_group_type(job_.map.value),
                                    "vex_group values = {size, items + begin, heap};\nreturn values;",
                                    {{"size", groups.size},
                                     {"begin", groups.begin},
                                     {"items", records.values.items.address()},
                                     {"heap", records.values.heap.address()}});
        tasks work{device, groups.count, {gather_term(groups.begin, records.keys.view()), values}};
        arguments_.add_for_reduce(setting_.first_device + device, work.arguments);
        run_tasks(setting_, job_.reduce, work, setting_.files ? setting_.batch_bytes : in_one_batch, next_);
    }

    void end_wave() override { next_.end_wave(); }

private:
    const job_setting& setting_;
    const job_info& job_;
    const job_arguments& arguments_;
    key_order order_;
    record_consumer& next_;
};

/// Passes the records on, and keeps the size of each group.
class group_lister : public record_consumer {
public:
    group_lister(const job_setting& setting, const job_info& job, record_consumer& next)
        : order_(job), sizes_(setting, job.map.key, type_of<std::uint64_t>()), next_(next) {}

    void add(std::size_t device, batch records) override {
        const batch_groups groups(order_, records);
        batch sizes{records.keys.gathered(groups.begin), {groups.size.type(), records.queue()}};
        sizes.values.items = evaluated(records.queue(), groups.size);
        sizes_.add(device, std::move(sizes));
        next_.add(device, std::move(records));
    }

    void end_wave() override {
        sizes_.end_wave();
        next_.end_wave();
    }

    dataset_ref finish() && { return std::move(sizes_).finish(); }

private:
    key_order order_;
    dataset_builder sizes_;
    record_consumer& next_;
};

std::optional<streaming_options> streaming_options_of(const job_input& input) {
    if (const auto* files = std::get_if<const text_files*>(&input.source)) return (*files)->options;
    if (const auto* records = std::get_if<dataset_ref>(&input.source)) return (*records)->files;
    return std::nullopt;
}

job_info with_a_map(job_info job) {
    if (!job.map.function)
        job.map.function = make_function({.name = "map",
                                          .result = type_of<void>(),
                                          .parameters = {{job.map.key, "key"}, {job.map.value, "value"}},
                                          .body = "emit(key, value);"});
    return job;
}

/// One that every rank throws, so that none has to fail.
struct shared_rejection : rejected_input {
    using rejected_input::rejected_input;
};

/// If the map rejects its input on any rank, all throw the earliest rejection.
void share_rejection(rank_group& ranks, const std::function<void()>& map) {
    std::string found;
    try {
        map();
    } catch (const rejected_input& bad) {
        pack(found, bad.place);
        found += bad.what();
    }
    for (std::string_view each : ranks.gather(std::move(found))) {
        if (each.empty()) continue;
        const auto place = unpacked<record_place>(each);
        throw shared_rejection(std::string(each), place);
    }
}

class job_runner {
public:
    job_runner(const char* operation, job_mode mode, const job_info& job, const job_input& input)
        : mode_(mode), job_(with_a_map(job)), input_(input), arguments_(operation, mode, job_, input),
          setting_(operation, arguments_.queues(), streaming_options_of(input)) {}

    job_output run() const {
        job_output output;
        std::optional<rejected_input> rejection;
        setting_.ranks.alone([&] {
            try {
                output = run_steps();
            } catch (const shared_rejection& found) {
                rejection = found;
            }
        });
        if (rejection) throw rejected_input(*rejection);
        return output;
    }

private:
    job_output run_steps() const {
        const bool reduces = mode_ == job_mode::reduce && job_.reduce.function;
        const stage& last = reduces ? job_.reduce : job_.map;
        dataset_builder results(setting_, last.key, last.value);
        dataset_ref group_sizes;
        if (mode_ == job_mode::map) {
            map_into(results);
        } else if (mode_ == job_mode::group) {
            group_lister lister(setting_, job_, results);
            shuffle_into(lister);
            group_sizes = std::move(lister).finish();
        } else if (reduces) {
            reducer reduce(setting_, job_, arguments_, results);
            shuffle_into(reduce);
        } else {
            shuffle_into(results);
        }
        setting_.empty_pools();
        return {std::move(results).finish(), group_sizes};
    }

    void shuffle_into(record_consumer& next) const {
        shuffle by_key(setting_, job_);
        map_into(by_key);
        std::move(by_key).finish(next);
    }

    void map_into(record_consumer& next) const {
        const bool has_batches = setting_.files || (job_.combine && mode_ != job_mode::map);
        const auto run = [&](tasks work) {
            arguments_.add_for_map(setting_.first_device + work.device, work.arguments);
            run_tasks(setting_, job_.map, work, has_batches ? setting_.batch_bytes : in_one_batch, next);
        };
        const task_consumer map{arguments_.place(), run, [&] { next.end_wave(); }};
        share_rejection(setting_.ranks,
                        [&] { std::visit([&](const auto& source) { deal(source, map); }, input_.source); });
    }

    void deal(const auto& source, const task_consumer& map) const { deal_tasks(setting_, *source, map); }

    void deal(std::monostate, const task_consumer& map) const {
        setting_.for_each_device([&](std::size_t device) {
            map.run({device, arguments_.shape().part_size(setting_.first_device + device), {}});
        });
        map.end_wave();
    }

    job_mode mode_;
    job_info job_;
    const job_input& input_;
    job_arguments arguments_;
    job_setting setting_;
};

} // namespace

job_output run_job(job_mode mode, const job_info& job, const job_input& input) {
    if (const auto* records = std::get_if<dataset_ref>(&input.source); records != nullptr && !*records)
        return {};
    const char* operation = mode == job_mode::map     ? "map_records"
                            : mode == job_mode::group ? "map_group"
                                                      : "map_reduce";
    return job_runner(operation, mode, job, input).run();
}

} // namespace vex::detail::mapreduce
