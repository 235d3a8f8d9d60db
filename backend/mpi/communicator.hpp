// The ranks of an MPI communicator. Every exchange opens with a meeting, in which the ranks also compare
// their logs. A few bytes travel in the meeting itself, and then it is the whole exchange.
#pragma once

#include "base/rank_group.hpp"
#include "mpi/meeting_room.hpp"

#include <vexil/mpi.hpp>

namespace vex::detail {

class communicator final : public rank_group {
public:
    /// Duplicates `given`. The first rank's `round_bytes` holds for all.
    communicator(MPI_Comm given, std::size_t round_bytes);
    ~communicator() override;

    void all_gather(std::span<const share> shares) override;
    void all_to_all(std::span<const share> sent, std::span<const share> received) override;

    std::size_t rank_in_node() const { return rank_in_node_; }
    std::size_t ranks_in_node() const { return ranks_in_node_; }
    const mpi::traffic& traffic() const { return traffic_; }

private:
    void share_failure(const std::exception_ptr& cause) override;

    /// Throws unless all the ranks have this one's intent, and have made the same calls.
    std::vector<notice> meet(notice own);

    [[noreturn]] void end_out_of_step(std::size_t other, const std::string& difference = {});
    std::string first_difference(const call_log& calls, std::size_t other);
    void require_writes_by_owners(std::vector<call_log::write> writes);
    void gather_in_rounds(std::span<const share> shares, const std::vector<std::size_t>& sizes,
                          std::span<std::byte> room);

    std::shared_ptr<meeting_room> meetings_;
    std::size_t rank_in_node_ = 0;
    std::size_t ranks_in_node_ = 1;
    mpi::traffic traffic_;
};

} // namespace vex::detail
