// Vectors, jobs and graphs that span the ranks of an MPI communicator. Link Vexil::MPI beside a backend;
// docs/mpi.md is the manual.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/graph/file.hpp>
#include <vexil/vector.hpp>

#include <mpi.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace vex {

namespace detail {

class communicator;

void concatenate(const queue_list& queues, const void* own, std::size_t count, vector_storage& whole);

} // namespace detail

namespace mpi {

/// Which of the devices that pass the filter a rank takes.
enum class device_choice {
    by_rank_in_node, ///< the ranks of a node divide its devices; if those are too few, they share them
    all              ///< for ranks that each see only their own
};

/// How a Context uses its ranks.
struct options {
    /// Which devices each rank takes.
    device_choice devices = device_choice::by_rank_in_node;

    /// Larger exchanges go in rounds of about this size.
    std::size_t round_bytes = std::size_t{32} << 20;
};

/// What every rank throws once one has failed. The context is of no further use.
class failure : public vex::error {
public:
    failure(const std::string& message, int culprit) : error(message), rank_(culprit) {}

    /// The lowest that failed.
    int rank() const { return rank_; }

private:
    int rank_;
};

/// What has reached one rank so far.
struct traffic {
    std::size_t collectives = 0;       ///< calls in which all the ranks took part
    std::size_t messages_received = 0; ///< from one rank to another
    std::size_t bytes_received = 0;    ///< in both
};

/// The devices of all the ranks, in order. Every rank must make the same calls on it and on its vectors, from
/// one thread at a time.
class Context : public vex::Context {
public:
    /// It works on a duplicate of the communicator. MPI must be running.
    explicit Context(MPI_Comm ranks, const Filter::General& filter = Filter::Env, const options& chosen = {},
                     const backend::driver& source = backend::default_driver());

    /// This process's number, from 0.
    int rank() const;
    /// How many there are.
    int ranks() const;

    /// Whether device `d` is this rank's.
    bool owns(std::size_t d) const;

    /// The items [first, second) of a vector of that size, which are on this rank's devices.
    std::pair<std::size_t, std::size_t> own_range(std::size_t size) const;

    /// Waits for the work of every rank, and throws if one has failed.
    void barrier() const;

    /// Runs work that may differ between ranks, and that reads only this rank's items. If it throws, all
    /// fail.
    void locally(const std::function<void()>& work) const;

    /// Ends the work of all ranks, for a cause that the others may not have seen.
    [[noreturn]] void fail(const std::string& message) const;

    /// What has reached this rank so far.
    mpi::traffic traffic() const;

private:
    Context(std::shared_ptr<detail::communicator> ranks, const Filter::General& filter, device_choice choice,
            const backend::driver& source);

    detail::checked<std::shared_ptr<detail::communicator>> ranks_;
};

/// A vector of the items of every rank in turn. Each gives any number.
template <class T>
vector<T> concatenate(const Context& context, const std::vector<T>& own) {
    vector<T> whole;
    detail::concatenate(context.queue(), own.data(), own.size(), whole.storage());
    return whole;
}

/// As vex::read_graph, but each rank gets only a stretch of the edges. All get all the ids.
graph_file read_graph(const Context& context, const std::string& path, const read_options& options = {});

} // namespace mpi
} // namespace vex
