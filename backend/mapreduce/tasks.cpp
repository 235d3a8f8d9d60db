#include "mapreduce/tasks.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/groups/bins.hpp"
#include "base/text.hpp"
#include "mapreduce/emitter.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/describe/type_info.hpp>

#include <algorithm>
#include <array>
#include <ranges>

namespace vex::detail::mapreduce {
namespace {

/// What tasks emit. The device's version leaves out the words of a column that has no strings.
struct tally {
    std::uint64_t records = 0;
    std::uint64_t key_words = 0;
    std::uint64_t value_words = 0;
};

struct tally_member {
    const char* name;
    const char* cursor; ///< the emitter's member whose `at` and `end` it is
    std::uint64_t tally::* on_host;
};

class task_runner {
public:
    task_runner(const job_setting& setting, const stage& step, const tasks& work)
        : setting_(setting), step_(step), work_(work), queue_(setting.queues[work.device]) {
        members_.push_back({"records", "out", &tally::records});
        if (is_string(step.key)) members_.push_back({"key_words", "out.key", &tally::key_words});
        if (is_string(step.value)) members_.push_back({"value_words", "out.value", &tally::value_words});
        std::vector<record_member> fields;
        fields.reserve(members_.size());
        for (const tally_member& member : members_)
            fields.push_back({member.name, type_of<std::uint64_t>()});
        tally_type_ = make_plain_record("vex_tally", fields);
    }

    void run(std::size_t batch_bytes, record_consumer& next) const {
        if (is_one_to_one(batch_bytes))
            return next.add_terms(work_.device, queue_, {kept("key", step_.key), kept("value", step_.value)});

        const untyped_vector starts = count();
        for (std::size_t begin = 0, end = 0; begin < work_.size; begin = end) {
            const tally before = read(starts, begin);
            const auto emitted = [&](std::size_t stop) {
                const tally after = read(starts, stop);
                return tally{after.records - before.records, after.key_words - before.key_words,
                             after.value_words - before.value_words};
            };
            end = work_.size;
            tally amount = emitted(end);
            if (bytes_of(amount) > batch_bytes) {
                const auto fits_with = [&](std::size_t task) {
                    return bytes_of(emitted(task + 1)) <= batch_bytes;
                };
                const auto later = std::views::iota(begin + 1, work_.size);
                end = begin + 1 + (std::ranges::partition_point(later, fits_with) - later.begin());
                amount = emitted(end);
            }
            if (batch written = write(starts, begin, end, amount); written.size() > 0)
                next.add(work_.device, std::move(written));
            setting_.trim_pool(work_.device);
        }
    }

private:
    std::size_t bytes_of(const tally& amount) const {
        return amount.records * (stored_type(step_.key)->size + stored_type(step_.value)->size) +
               8 * (amount.key_words + amount.value_words);
    }

    /// Calls a function that does `before`, the task and `after`. It takes `own`, then the task's arguments.
    term call(emit_pass pass, const type_ref& result, const std::vector<named_term>& own,
              const std::string& before, const std::string& after) const {
        function_info outer{
            .name = "task",
            .result = result,
            .parameters = {},
            .body = formatted("vex_emitter out = {{0}};\n{}run(&out PASSED);\n{}", before, after)};
        std::vector<term> arguments;
        for (const auto& [name, value] : own) {
            outer.parameters.push_back({value.type(), name});
            arguments.push_back(value);
        }
        arguments.insert(arguments.end(), work_.arguments.begin(), work_.arguments.end());
        function_ref inner = with_emitter(step_, pass);
        if (work_.adapt != nullptr) inner = work_.adapt(inner);
        return apply_function(around(inner, work_.arguments.size(), std::move(outer)), arguments);
    }

    /// If each task emits one fixed-size record, the records are just expressions, and need no room. The
    /// check costs little where the compiler can see the answer.
    bool is_one_to_one(std::size_t batch_bytes) const {
        const auto type_of_parameter = [](const auto& each) -> const type_info& { return *each.type; };
        if (members_.size() > 1 || work_.adapt != nullptr || setting_.all_queues.size() > 1 ||
            std::ranges::any_of(step_.function->parameters, is_writable_pointer, type_of_parameter) ||
            (setting_.files && bytes_of({work_.size}) > batch_bytes))
            return false;
        const term differs =
            call(emit_pass::count, type_of<int>(), {}, "", "return out.at != 1 || out.rejected.file != 0;");
        return !any_item({queue_, 0, 0, work_.size}, differs);
    }

    term kept(const char* part, const type_ref& type) const {
        return call(emit_pass::keep, type, {{"task", indices(work_.size)}}, "",
                    formatted("return out.kept_{};", part));
    }

    /// Item i is the tally of the tasks before task i. There is one more for all of them.
    untyped_vector count() const {
        std::string counts;
        std::string sums;
        for (const tally_member& member : members_) {
            counts += formatted("{}.at, ", member.cursor);
            sums += formatted("a.{} += b.{};\n", member.name, member.name);
        }
        const untyped_vector tallies(tally_type_, queue_, work_.size + 1);
        for_each({queue_, 0, 0, work_.size}, tallies.items(),
                 call(emit_pass::count, tally_type_, {}, "",
                      formatted("vex_tally own = {{{}}};\nreturn own;", counts)),
                 item_weight::heavy);

        const tally none;
        tallies.memory().write_bytes(queue_, work_.size * tally_type_->size, tally_type_->size, &none,
                                     completion::blocking);
        scan(scan_kind::exclusive, tallies.items(), tallies.items(),
             make_function({.name = "add_tallies",
                            .result = tally_type_,
                            .parameters = {{tally_type_, "a"}, {tally_type_, "b"}},
                            .body = sums + "return a;"}),
             &none);
        return tallies;
    }

    tally read(const untyped_vector& starts, std::size_t task) const {
        std::array<std::uint64_t, 3> words{};
        if (task > 0) starts.read(task, 1, words.data());
        tally before;
        for (std::size_t n = 0; n < members_.size(); ++n)
            before.*members_[n].on_host = words.at(n);
        return before;
    }

    batch write(const untyped_vector& starts, std::size_t begin, std::size_t end, const tally& amount) const {
        const batch written{{step_.key, queue_, amount.records, amount.key_words},
                            {step_.value, queue_, amount.records, amount.value_words}};
        const untyped_vector faults(type_of<std::uint32_t>(), queue_, 2);
        fill_zero(queue_, faults.memory());

        std::string before = "out.keys = keys;\nout.values = values;\nout.key.heap = key_heap;\n"
                             "out.value.heap = value_heap;\n";
        std::string after = "if (out.rejected.file != 0) faults[1] = 1;\n";
        for (const auto& [name, cursor, on_host] : members_) {
            before += formatted("{}.at = starts[task].{} - starts[first].{};\n{}.end = starts[task + 1].{} - "
                                "starts[first].{};\n",
                                cursor, name, name, cursor, name, name);
            after += formatted("if ({}.at != {}.end) faults[0] = 1;\n", cursor, cursor);
        }
        const term task = call(emit_pass::write, type_of<int>(),
                               {{"starts", starts.address()},
                                {"first", scalar_of(begin)},
                                {"task", indices(work_.size)},
                                {"keys", written.keys.items.address()},
                                {"values", written.values.items.address()},
                                {"key_heap", written.keys.heap.address()},
                                {"value_heap", written.values.heap.address()},
                                {"faults", faults.address()}},
                               before, after + "return 0;");
        for_each({queue_, 0, 0, end - begin}, gather_term(indices(end - begin, begin), task),
                 item_weight::heavy);

        std::array<std::uint32_t, 2> flags{};
        faults.read(0, flags.size(), flags.data());
        const auto [has_strayed, has_rejected] = flags;
        if (has_rejected != 0) report_rejection(begin, end);
        if (has_strayed != 0)
            throw error(formatted("{}: the {} emitted more or less on its second pass than on its first; it "
                                  "must not depend on anything that it changes",
                                  setting_.operation, step_.function->name));
        return written;
    }

    /// The tasks run again, to tell which was the first.
    [[noreturn]] void report_rejection(std::size_t begin, std::size_t end) const {
        const untyped_vector found(type_of<record_place>(), queue_, end - begin);
        const term rejected = call(emit_pass::count, found.type(), {}, "", "return out.rejected;");
        for_each({queue_, 0, 0, found.size()}, found.items(),
                 gather_term(indices(found.size(), begin), rejected), item_weight::heavy);
        std::vector<record_place> places(found.size());
        found.read(0, places.size(), places.data());
        const auto first = std::ranges::find_if(places, &record_place::file);
        const record_place place =
            first == places.end() ? record_place{} : record_place{first->position, first->file - 1};
        throw rejected_input(formatted("{}: the {} rejected position {} of file {}", setting_.operation,
                                       step_.function->name, place.position, place.file),
                             place);
    }

    const job_setting& setting_;
    const stage& step_;
    const tasks& work_;
    const backend::command_queue& queue_;
    std::vector<tally_member> members_;
    type_ref tally_type_;
};

} // namespace

void run_tasks(const job_setting& setting, const stage& step, const tasks& work, std::size_t batch_bytes,
               record_consumer& next) {
    if (work.size > 0) task_runner(setting, step, work).run(batch_bytes, next);
}

} // namespace vex::detail::mapreduce
