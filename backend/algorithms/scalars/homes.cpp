#include "algorithms/scalars/homes.hpp"

#include "runtime/recording/recorder.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

thread_local scalar_homes* homes_in_use = nullptr;

/// With these, a kernel's arguments stay within the 1,024 bytes that OpenCL promises.
constexpr std::size_t most_stored_leaves = 48;

term value_term(const scalar_state& scalar) {
    return resident_term(scalar.type, scalar.value);
}

/// One value may read the home of another, so all are read before any is stored.
void store_in_homes(const std::vector<scalar_state*>& changed) {
    std::size_t leaves = 0;
    for (const scalar_state* scalar : changed)
        leaves += 1 + scalar->value->leaves;
    const auto shares_queues = [&](const scalar_state* scalar) {
        return scalar->queues == changed.front()->queues;
    };

    if (leaves > most_stored_leaves || !std::ranges::all_of(changed, shares_queues)) {
        for (scalar_state* scalar : changed) {
            const auto aside =
                allocate_resident(scalar->queues, scalar->type->size, resident_value::origin::other);
            store_scalar(*aside, scalar->type, value_term(*scalar));
            scalar->value = aside;
        }
        for (const scalar_state* scalar : changed)
            store_scalar(*scalar->home, scalar->type, value_term(*scalar));
        return;
    }

    for (std::size_t copy = 0; copy < changed.front()->queues.size(); ++copy) {
        std::vector<term> homes;
        std::vector<term> values;
        for (const scalar_state* scalar : changed) {
            homes.push_back(buffer_term(scalar->type, scalar->home->copies[copy].memory));
            values.push_back(value_term(*scalar));
        }
        store_scalars(changed.front()->queues[copy], join_columns(homes), join_columns(values));
    }
}

} // namespace

scalar_homes::scalar_homes(const queue_list& queues) : queues_(queues) {
    homes_in_use = this;
}

scalar_homes::~scalar_homes() {
    homes_in_use = nullptr;
    for (const met_scalar& met : met_)
        if (const auto alive = met.scalar.lock()) alive->value = met.before;
}

void scalar_homes::make_home(scalar_state& scalar) const {
    if (scalar.home) return;
    if (scalar.queues.empty()) scalar.queues = queues_;
    const unrecorded for_good;
    scalar.home = allocate_resident(scalar.queues, scalar.type->size, resident_value::origin::home);
}

void scalar_homes::note_use(const std::shared_ptr<scalar_state>& scalar) {
    if (homes_in_use == nullptr) return;
    const auto is_it = [&](const met_scalar& met) { return met.scalar.lock() == scalar; };
    if (std::ranges::any_of(homes_in_use->met_, is_it)) return;
    homes_in_use->make_home(*scalar);
    homes_in_use->met_.push_back({scalar, scalar, scalar->value});
    scalar->value = scalar->home;
}

void scalar_homes::note_new(const std::shared_ptr<scalar_state>& scalar) {
    if (homes_in_use != nullptr) homes_in_use->met_.push_back({scalar, nullptr, scalar->value});
}

// Outside a recording no value reads a home, so the scalars can go one by one.
void scalar_homes::bring_home(const scalar_list& scalars) {
    if (homes_in_use != nullptr) {
        std::ranges::for_each(scalars, note_use);
        homes_in_use->end_round();
        return;
    }
    for (const auto& scalar : scalars) {
        if (scalar->value == scalar->home) continue;
        store_scalar(*scalar->home, scalar->type, value_term(*scalar));
        scalar->value = scalar->home;
    }
}

scalar_list scalar_homes::end_round() {
    scalar_list alive;
    std::vector<scalar_state*> changed;
    for (const met_scalar& met : met_) {
        auto scalar = met.scalar.lock();
        if (!scalar) continue;
        make_home(*scalar);
        if (scalar->value != scalar->home) changed.push_back(scalar.get());
        alive.push_back(std::move(scalar));
    }
    if (!changed.empty()) store_in_homes(changed);
    for (scalar_state* scalar : changed)
        scalar->value = scalar->home;
    return alive;
}

void scalar_homes::prepare_first_replay() const {
    const work_recorder discarded;
    for (const met_scalar& met : met_)
        if (const auto scalar = met.scalar.lock(); scalar && met.before != scalar->home)
            store_scalar(*scalar->home, scalar->type, resident_term(scalar->type, met.before));
}

} // namespace vex::detail
