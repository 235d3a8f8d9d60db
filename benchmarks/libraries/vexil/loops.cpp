#include "libraries/vexil/entries.hpp"
#include "libraries/vexil/row_queue.hpp"

#include <vexil/builtins.hpp>
#include <vexil/reductor.hpp>

namespace bench {

contender vexil_entries::operator()(const axpy& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const auto z = queue.view(work.z);
    const vexil_output<double> y(queue.get(), x->size());
    return queue.queued(work, [=] { *y = *x + 2 * *z; }, y);
}

contender vexil_entries::operator()(const dot_product& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const auto z = queue.view(work.z);
    const vex::Reductor<double, vex::SUM> add_up(std::vector{queue.get()});
    const host_array<double> total(1);
    return queue.blocking(work, [=] { total[0] = add_up(*x * *z); }, total);
}

contender vexil_entries::operator()(const damped_wave& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const auto z = queue.view(work.z);
    const vexil_output<double> y(queue.get(), x->size());
    return queue.queued(work, [=] { *y = sin(*x) * exp(-*z); }, y);
}

} // namespace bench
