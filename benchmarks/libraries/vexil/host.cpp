#include "libraries/vexil/entries.hpp"
#include "libraries/vexil/row_queue.hpp"

#include <vexil/operators.hpp>

namespace bench {

contender vexil_entries::operator()(const upload& work) const {
    const row_queue queue(home, name);
    const vexil_output<float> y(queue.get(), work.x.size());
    return queue.blocking(work, [=, x = work.x.host()] { vex::copy(x.data(), *y); }, y);
}

contender vexil_entries::operator()(const download& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const host_array<float> y(x->size());
    return queue.blocking(work, [=] { vex::copy(*x, y.data()); }, y);
}

contender vexil_entries::operator()(const launches& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.each.x);
    const auto z = queue.view(work.each.z);
    const vexil_output<float> y(queue.get(), x->size());
    const auto call = [=] {
        for (int launch = 0; launch < launches::count; ++launch)
            *y = *x + 2 * *z;
    };
    return queue.blocking(work, call, in_place<vexil_output<float>>{y, [=] { queue.get().finish(); }});
}

} // namespace bench
