#include "libraries/libraries.hpp"

#include <vexil/vexil.hpp>

#include <cstdint>
#include <memory>
#include <sstream>
#include <utility>

namespace bench {

namespace {

template <class T>
class output {
public:
    output(const vex::command_queue& queue, std::size_t size)
        : items_(std::make_shared<vex::vector<T>>(std::vector{queue}, size)) {}

    vex::vector<T>& operator*() const { return *items_; }

    void poison() const { *items_ = poison_value<T>; }

    host_array<T> read() const {
        host_array<T> host(items_->size());
        vex::copy(*items_, host.data());
        return host;
    }

private:
    std::shared_ptr<vex::vector<T>> items_;
};

/// A new queue for one row, so that its counters see all the scratch memory that the row needs.
class row_queue {
public:
    row_queue(const vex::command_queue& home, std::string place)
        : home_(home), queue_(vex::backend::duplicate_queue(home)), place_(std::move(place)) {}

    const vex::command_queue& get() const { return queue_; }

    template <class T>
    std::shared_ptr<const vex::vector<T>> view(const input<T>& items) const {
        const auto upload = [&](const host_array<T>& host) {
            vex::device_vector<T> copy(home_, host.size(), host.data());
            home_.finish();
            return copy;
        };
        return std::make_shared<vex::vector<T>>(queue_, items.copy_in(place_, upload));
    }

    /// For a call that returns only when its result is complete.
    template <class Work, class Call, class... Outputs>
    contender blocking(const Work& work, const Call& call, const Outputs&... outputs) const {
        contender entry = make_contender(work, call, outputs...);
        entry.memory = [queue = queue_] {
            const vex::backend::statistics counts = vex::backend::get_statistics(queue);
            return memory_use{counts.allocations, counts.allocated_bytes};
        };
        return entry;
    }

    /// For a call that returns once its work is queued.
    template <class Work, class Call, class... Outputs>
    contender queued(const Work& work, const Call& call, const Outputs&... outputs) const {
        const auto call_and_wait = [call, queue = queue_] {
            call();
            queue.finish();
        };
        return blocking(work, call_and_wait, outputs...);
    }

private:
    vex::command_queue home_;
    vex::command_queue queue_;
    std::string place_;
};

struct entries {
    vex::command_queue home; ///< holds the inputs
    std::string name;

    contender operator()(const copy& work) const {
        const row_queue queue(home, name);
        const auto x = queue.view(work.x);
        const output<float> y(queue.get(), x->size());
        return queue.queued(work, [=] { *y = *x; }, y);
    }

    contender operator()(const saxpy& work) const {
        const row_queue queue(home, name);
        const auto x = queue.view(work.x);
        const auto z = queue.view(work.z);
        const output<float> y(queue.get(), x->size());
        return queue.queued(work, [=] { *y = *x + 2 * *z; }, y);
    }

    contender operator()(const sum& work) const {
        const row_queue queue(home, name);
        const auto x = queue.view(work.x);
        const vex::Reductor<float, vex::SUM> add_up(std::vector{queue.get()});
        const host_array<float> total(1);
        return queue.blocking(work, [=] { total[0] = add_up(*x); }, total);
    }

    template <class T>
    contender operator()(const scan<T>& work) const {
        const row_queue queue(home, name);
        const auto x = queue.view(work.x);
        const output<T> y(queue.get(), x->size());
        return queue.queued(work, [=] { vex::inclusive_scan(*x, *y); }, y);
    }

    contender operator()(const scan_by_key& work) const {
        const row_queue queue(home, name);
        const auto keys = queue.view(work.keys);
        const auto values = queue.view(work.values);
        const output<float> y(queue.get(), keys->size());
        return queue.queued(work, [=] { vex::inclusive_scan_by_key(*keys, *values, *y); }, y);
    }

    /// The outputs start with the room that the call would give them, which keeps them out of its scratch.
    contender operator()(const reduce_by_key& work) const {
        const row_queue queue(home, name);
        const auto keys = queue.view(work.keys);
        const auto values = queue.view(work.values);
        const output<std::uint32_t> run_keys(queue.get(), keys->size());
        const output<float> totals(queue.get(), keys->size());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            count[0] = static_cast<std::uint32_t>(vex::reduce_by_key(*keys, *values, *run_keys, *totals));
        };
        return queue.queued(work, call, run_keys, totals, count);
    }
};

} // namespace

library vexil_library(const std::string& name, const vex::backend::context& context) {
    const vex::command_queue home(context);
    std::ostringstream description;
    description << home << "; sums and counts return to the host";
    return make_library(name, description.str(), entries{home, name});
}

} // namespace bench
