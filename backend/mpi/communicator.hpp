// The ranks of an MPI communicator.
//
// Every exchange opens with a *meeting*: one all-gather of a fixed size, in which each rank says whether it
// is going on, has failed or is leaving. So whatever call the others are in, a rank that has dropped out has
// a collective to match it with. A few bytes travel in the meeting itself, and then it is the whole exchange.
#pragma once

#include "core/rank_group.hpp"

#include <vexil/mpi.hpp>

#include <array>
#include <optional>

namespace vex::detail {

class communicator final : public rank_group {
public:
    /// Duplicates `given`. The first rank's `round_bytes` holds for all.
    communicator(MPI_Comm given, std::size_t round_bytes);
    ~communicator() override;

    void all_gather(std::span<const piece> pieces) override;
    void all_to_all(std::span<const piece> sent, std::span<const piece> received) override;

    std::size_t rank_in_node() const { return rank_in_node_; }
    std::size_t ranks_in_node() const { return ranks_in_node_; }
    const mpi::traffic& traffic() const { return traffic_; }

private:
    enum class intent : std::uint64_t { gather, exchange, leave, fail };

    struct notice {
        intent what;
        std::uint64_t check = 0; ///< of the call's sizes; or the length of a failure's message
        std::array<std::byte, 112> payload{};
    };

    void share_failure(const std::exception_ptr& cause) override;

    /// Throws unless all the ranks have this one's intent, and that is not to fail.
    std::vector<notice> meet(const notice& own, std::string message = {});
    [[noreturn]] void end(const std::string& message, std::size_t culprit);
    void require_in_step(bool agrees, std::size_t other);
    void gather_in_rounds(std::span<const piece> pieces, const std::vector<std::size_t>& sizes,
                          std::span<std::byte> room);

    /// MPI calls this when the object dies or at the start of MPI_Finalize, whichever comes first.
    static int leave(MPI_Comm, int, void* self, void*) noexcept;

    MPI_Comm own_ = MPI_COMM_NULL;
    int leaving_key_ = MPI_KEYVAL_INVALID;
    std::size_t rank_in_node_ = 0;
    std::size_t ranks_in_node_ = 1;
    std::optional<mpi::failure> ended_;
    mpi::traffic traffic_;
};

} // namespace vex::detail
