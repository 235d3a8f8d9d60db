// CUDA graphs, which are made by capturing what is queued on a stream of their own.
#include "drivers/cuda/objects.hpp"

#include <vexil/error.hpp>

namespace vex::detail::cuda {
namespace {

class graph final : public driver::graph {
public:
    graph(std::unique_ptr<driver::stream> capturer, const context_ref& context)
        : capturer_(std::move(capturer)), nodes_(context, api().cuGraphDestroy),
          ready_(context, api().cuGraphExecDestroy) {}

    native_handle handle() const override { return condition_; }

    void launch(driver::stream& on) const override {
        context().call("cuGraphLaunch", api().cuGraphLaunch, ready_.get(),
                       from_handle<CUstream>(on.handle()));
    }

    void take_rounds(const driver::stream_work& work, std::size_t rounds) {
        const auto lock = held_context::lock_for_capture();
        context().call("cuStreamBeginCapture", api().cuStreamBeginCapture, stream(), mode);
        capture(nodes_.receiver(), [&] {
            for (std::size_t round = 0; round < rounds; ++round)
                work(*capturer_);
        });
    }

#if VEXIL_CUDA_HAS_12_4
    void take_loop(const driver::stream_work& test, const driver::stream_work& work) {
        context().call("cuGraphCreate", api().cuGraphCreate, nodes_.receiver(), 0U);
        CUgraphConditionalHandle condition = 0;
        context().call("cuGraphConditionalHandleCreate", api().cuGraphConditionalHandleCreate, &condition,
                       nodes_.get(), context().get(), 0U, 0U);
        condition_ = condition;

        std::vector<CUgraphNode> tested;
        capture_into(nodes_.get(), [&] {
            test(*capturer_);
            tested = last_nodes();
        });

        CUgraphNodeParams loop{};
        loop.type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
        loop.conditional.handle = condition;
        loop.conditional.type = CU_GRAPH_COND_TYPE_WHILE;
        loop.conditional.size = 1;
        loop.conditional.ctx = context().get();
        CUgraphNode added = nullptr;
        context().call("cuGraphAddNode", api().cuGraphAddNode_v2, &added, nodes_.get(), tested.data(),
                       nullptr, tested.size(), &loop);
        capture_into(loop.conditional.phGraph_out[0], [&] {
            work(*capturer_);
            test(*capturer_);
        });
    }
#endif

    /// Does now what would otherwise hold up the first launch.
    void make_ready() {
        context().call("cuGraphInstantiate", api().cuGraphInstantiateWithFlags, ready_.receiver(),
                       nodes_.get(), 0ULL);
        context().call("cuGraphUpload", api().cuGraphUpload, ready_.get(), stream());
    }

private:
    /// Other threads may go on allocating.
    static constexpr CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;

    const held_context& context() const { return *nodes_.context(); }
    CUstream stream() const { return from_handle<CUstream>(capturer_->handle()); }

    /// Ends a capture that has begun, whatever `issue` does.
    template <class Issue>
    void capture(CUgraph* result, const Issue& issue) {
        try {
            issue();
        } catch (...) {
            context().attempt(api().cuStreamEndCapture, stream(), result);
            throw;
        }
        context().call("cuStreamEndCapture", api().cuStreamEndCapture, stream(), result);
    }

#if VEXIL_CUDA_HAS_12_4
    template <class Issue>
    void capture_into(CUgraph target, const Issue& issue) {
        const auto lock = held_context::lock_for_capture();
        context().call("cuStreamBeginCaptureToGraph", api().cuStreamBeginCaptureToGraph, stream(), target,
                       nullptr, nullptr, std::size_t{0}, mode);
        capture(&target, issue);
    }

    std::vector<CUgraphNode> last_nodes() const {
        CUstreamCaptureStatus status{};
        const CUgraphNode* nodes = nullptr;
        const CUgraphEdgeData* edges = nullptr;
        std::size_t count = 0;
        context().call("cuStreamGetCaptureInfo", api().cuStreamGetCaptureInfo_v3, stream(), &status, nullptr,
                       nullptr, &nodes, &edges, &count);
        return {nodes, nodes + count};
    }
#endif

    std::unique_ptr<driver::stream> capturer_; ///< the work may use what it owns
    owned<CUgraph> nodes_;
    owned<CUgraphExec> ready_;
    native_handle condition_ = 0;
};

/// Work that the driver refuses here can still be queued piece by piece, which reports any real fault.
template <class Fill>
std::unique_ptr<driver::graph> make_graph(std::unique_ptr<driver::stream> capturer,
                                          const context_ref& context, const Fill& fill) try {
    auto made = std::make_unique<graph>(std::move(capturer), context);
    fill(*made);
    made->make_ready();
    return made;
} catch (const backend::error&) {
    return nullptr;
}

} // namespace

std::unique_ptr<driver::graph> capture_rounds(std::unique_ptr<driver::stream> capturer,
                                              const context_ref& context, const driver::stream_work& work,
                                              std::size_t rounds) {
    return make_graph(std::move(capturer), context, [&](graph& made) { made.take_rounds(work, rounds); });
}

#if VEXIL_CUDA_HAS_12_4
std::unique_ptr<driver::graph> capture_loop(std::unique_ptr<driver::stream> capturer,
                                            const context_ref& context, const driver::stream_work& test,
                                            const driver::stream_work& work) {
    return make_graph(std::move(capturer), context, [&](graph& made) { made.take_loop(test, work); });
}
#else
std::unique_ptr<driver::graph> capture_loop(std::unique_ptr<driver::stream>, const context_ref&,
                                            const driver::stream_work&, const driver::stream_work&) {
    return nullptr;
}
#endif

} // namespace vex::detail::cuda
