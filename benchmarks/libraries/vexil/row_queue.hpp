// Puts a row's inputs and outputs on Vexil's device, and waits for its calls.
#pragma once

#include "harness/contender.hpp"
#include "launch/schedule.hpp"

#include <vexil/backend/statistics.hpp>
#include <vexil/copy.hpp>
#include <vexil/device_scalar.hpp>
#include <vexil/vector.hpp>
#include <vexil/views/subrange.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bench {

template <class T>
std::shared_ptr<vex::vector<T>> skipping(std::size_t lead, std::shared_ptr<vex::vector<T>> whole) {
    return lead == 0 ? whole : std::make_shared<vex::subrange<T>>(*whole, lead, whole->size());
}

template <class T>
class vexil_output {
public:
    vexil_output(const vex::command_queue& queue, std::size_t size, std::size_t lead = 0)
        : items_(skipping(lead, std::make_shared<vex::vector<T>>(std::vector{queue}, lead + size))) {}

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

/// A result that stays on the device.
template <class T>
class vexil_scalar {
public:
    explicit vexil_scalar(const vex::command_queue& queue)
        : value_(std::make_shared<vex::device_scalar<T>>(std::vector{queue})) {}

    vex::device_scalar<T>& operator*() const { return *value_; }

    void poison() const { *value_ = poison_value<T>; }

    host_array<T> read() const {
        host_array<T> host(1);
        host[0] = value_->get();
        return host;
    }

private:
    std::shared_ptr<vex::device_scalar<T>> value_;
};

/// A new queue for one row, so that its counters see all the scratch memory that the row needs.
class row_queue {
public:
    row_queue(const vex::command_queue& home, std::string place)
        : home_(home), queue_(vex::backend::duplicate_queue(home)), place_(std::move(place)) {
        vex::detail::set_overrides(queue_, vex::detail::overrides_of(home));
    }

    const vex::command_queue& get() const { return queue_; }

    template <class T>
    std::shared_ptr<const vex::vector<T>> view(const input<T>& items) const {
        const auto upload = [&](const host_array<T>& host) {
            vex::device_vector<T> copy(home_, items.lead() + host.size());
            copy.write(home_, items.lead(), host.size(), host.data(), true);
            return copy;
        };
        return skipping(items.lead(),
                        std::make_shared<vex::vector<T>>(queue_, items.copy_in(place_, upload)));
    }

    template <class T>
    in_place<vexil_output<T>> working_copy(const input<T>& items) const {
        const vexil_output<T> copy(queue_, items.size());
        const auto restore = [copy, original = view(items), queue = queue_] {
            *copy = *original;
            queue.finish();
        };
        return {copy, restore};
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

} // namespace bench
