#include "libraries/vexil/entries.hpp"
#include "libraries/vexil/row_queue.hpp"

#include <vexil/multivector.hpp>
#include <vexil/spmat.hpp>
#include <vexil/views/stencil.hpp>

#include <memory>
#include <vector>

namespace bench {

namespace {

using triples = vex::multivector<float, multivector_saxpy::components>;

/// Reads as one array, component after component.
struct triples_output {
    std::shared_ptr<triples> items;

    void poison() const { *items = poison_value<float>; }

    host_array<float> read() const {
        host_array<float> host(triples::NDIM * items->size());
        for (std::size_t component = 0; component < triples::NDIM; ++component)
            vex::copy((*items)(component), host.data() + component * items->size());
        return host;
    }
};

} // namespace

template <class T>
contender vexil_entries::operator()(const sparse_product<T>& work) const {
    const row_queue queue(home, name);
    const std::size_t rows = work.shape.rows();
    const vex::SpMat<T, int, int> matrix({queue.get()}, rows, rows, work.shape.offsets.host().data(),
                                         work.shape.columns.host().data(), work.values.host().data());
    const auto x = queue.view(work.x);
    const vexil_output<T> y(queue.get(), rows);
    return queue.queued(work, [=] { *y = matrix * *x; }, y);
}

template contender vexil_entries::operator()(const sparse_product<float>&) const;
template contender vexil_entries::operator()(const sparse_product<double>&) const;

contender vexil_entries::operator()(const multivector_saxpy& work) const {
    const row_queue queue(home, name);
    const auto make = [&](const float* host) {
        return std::make_shared<triples>(std::vector{queue.get()}, work.x.size() / triples::NDIM, host);
    };
    const auto x = make(work.x.host().data());
    const auto z = make(work.z.host().data());
    const triples_output y{make(nullptr)};
    return queue.queued(work, [=] { *y.items = *x + 2 * *z; }, y);
}

contender vexil_entries::operator()(const stencil& work) const {
    const row_queue queue(home, name);
    const vex::stencil<float> weights({queue.get()}, stencil::weights.begin(), stencil::weights.end(),
                                      stencil::center);
    const auto x = queue.view(work.x);
    const vexil_output<float> y(queue.get(), x->size());
    return queue.queued(work, [=] { *y = *x * weights; }, y);
}

} // namespace bench
