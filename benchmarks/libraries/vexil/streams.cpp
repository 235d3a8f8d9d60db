#include "libraries/vexil/entries.hpp"
#include "libraries/vexil/row_queue.hpp"

#include <vexil/compaction.hpp>
#include <vexil/function.hpp>
#include <vexil/reduce.hpp>
#include <vexil/reduce_by_key.hpp>
#include <vexil/scan.hpp>
#include <vexil/types/struct.hpp>

#include <cstdint>

namespace bench {

VEX_STRUCT(affine, a, b);
VEX_STRUCT(matrix2, a, b, c, d);

VEX_FUNCTION(affine, compose_affine, (affine, f)(affine, g), affine h = {g.a * f.a, g.a* f.b + g.b};
             return h;);
VEX_FUNCTION(matrix2, compose_matrices, (matrix2, f)(matrix2, g),
             matrix2 h = {g.a * f.a + g.b * f.c, g.a* f.b + g.b* f.d, g.c* f.a + g.d* f.c,
                          g.c* f.b + g.d* f.d};
             return h;);

contender vexil_entries::operator()(const copy& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const vexil_output<float> y(queue.get(), x->size());
    return queue.queued(work, [=] { *y = *x; }, y);
}

contender vexil_entries::operator()(const saxpy& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const auto z = queue.view(work.z);
    const vexil_output<float> y(queue.get(), x->size(), work.x.lead());
    return queue.queued(work, [=] { *y = *x + 2 * *z; }, y);
}

contender vexil_entries::operator()(const sum& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const vexil_scalar<float> total(queue.get());
    return queue.queued(work, [=] { *total = vex::reduce<vex::SUM>(*x); }, total);
}

contender vexil_entries::operator()(const min_element& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const host_array<std::uint32_t> index(1);
    return queue.blocking(work, [=] { index[0] = static_cast<std::uint32_t>(vex::min_element(*x)); }, index);
}

template <class T>
contender vexil_entries::operator()(const scan<T>& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const vexil_output<T> y(queue.get(), x->size(), work.x.lead());
    const auto call = [=] {
        if constexpr (std::is_same_v<T, affine>)
            vex::inclusive_scan(*x, *y, compose_affine);
        else if constexpr (std::is_same_v<T, matrix2>)
            vex::inclusive_scan(*x, *y, compose_matrices);
        else
            vex::inclusive_scan(*x, *y);
    };
    return queue.queued(work, call, y);
}

template contender vexil_entries::operator()(const scan<affine>&) const;
template contender vexil_entries::operator()(const scan<matrix2>&) const;
template contender vexil_entries::operator()(const scan<std::uint8_t>&) const;
template contender vexil_entries::operator()(const scan<std::uint16_t>&) const;
template contender vexil_entries::operator()(const scan<std::uint32_t>&) const;
template contender vexil_entries::operator()(const scan<float>&) const;
template contender vexil_entries::operator()(const scan<std::uint64_t>&) const;
template contender vexil_entries::operator()(const scan<double>&) const;

template <class Key, class T>
contender vexil_entries::operator()(const scan_by_key<Key, T>& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.view(work.keys);
    const auto values = queue.view(work.values);
    const vexil_output<T> y(queue.get(), keys->size());
    return queue.queued(work, [=] { vex::inclusive_scan_by_key(*keys, *values, *y); }, y);
}

template contender vexil_entries::operator()(const scan_by_key<std::uint32_t, float>&) const;
template contender vexil_entries::operator()(const scan_by_key<std::int64_t, double>&) const;

template <class Key, class T>
contender vexil_entries::operator()(const reduce_by_key<Key, T>& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.view(work.keys);
    const auto values = queue.view(work.values);
    const vexil_output<Key> run_keys(queue.get(), work.runs());
    const vexil_output<T> totals(queue.get(), work.runs());
    const vexil_scalar<std::uint32_t> count(queue.get());
    const auto call = [=] { vex::reduce_by_key_into(*keys, *values, *run_keys, *totals, *count); };
    return queue.queued(work, call, run_keys, totals, count);
}

template contender vexil_entries::operator()(const reduce_by_key<std::uint32_t, float>&) const;
template contender vexil_entries::operator()(const reduce_by_key<std::int64_t, double>&) const;

/// The filter and the map are one expression. Runs that keep no value are dropped afterwards.
contender vexil_entries::operator()(const pipeline& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.view(work.keys);
    const auto x = queue.view(work.values);
    const vexil_output<std::uint32_t> all_keys(queue.get(), keys->size());
    const vexil_output<std::uint32_t> run_keys(queue.get(), keys->size());
    const vexil_output<float> all_totals(queue.get(), keys->size());
    const vexil_output<float> totals(queue.get(), keys->size());
    const host_array<std::uint32_t> count(1);
    const auto call = [=] {
        vex::reduce_by_key(*keys, if_else(*x > 0.0F, *x * *x, 0.0F), *all_keys, *all_totals);
        count[0] = static_cast<std::uint32_t>(
            vex::copy_if(std::tie(*all_keys, *all_totals), *all_totals > 0.0F, std::tie(*run_keys, *totals)));
    };
    return queue.queued(work, call, run_keys, totals, count);
}

template <class T>
contender vexil_entries::operator()(const exact_sum<T>& work) const {
    const row_queue queue(home, name);
    const auto x = queue.view(work.x);
    const vexil_scalar<T> total(queue.get());
    return queue.queued(work, [=] { *total = vex::reduce<vex::SUM_Exact>(*x); }, total);
}

template contender vexil_entries::operator()(const exact_sum<float>&) const;
template contender vexil_entries::operator()(const exact_sum<double>&) const;

contender vexil_entries::operator()(const exact_reduce_by_key& work) const {
    const row_queue queue(home, name);
    const auto keys = queue.view(work.keys);
    const auto values = queue.view(work.values);
    const vexil_output<std::uint32_t> run_keys(queue.get(), work.runs());
    const vexil_output<float> totals(queue.get(), work.runs());
    const host_array<std::uint32_t> count(1);
    const auto call = [=] {
        count[0] = static_cast<std::uint32_t>(vex::reduce_by_key_into(
            *keys, *values, *run_keys, *totals, vex::equal_to<std::uint32_t>(), vex::exact_plus<float>()));
    };
    return queue.queued(work, call, run_keys, totals, count);
}

} // namespace bench
