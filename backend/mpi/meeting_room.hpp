// Where the ranks of one context meet.
//
// Every exchange opens with a *meeting*: one all-gather of a fixed size, in which each rank says whether it
// is going on, has failed or is leaving. So whatever call the others are in, a rank that drops out has a
// collective to match it with. They may be waiting for it in another context, though. The all-gather
// therefore does not block, and such a rank may leave it behind; MPI_Finalize at the latest sees it to its
// end.
#pragma once

#include <vexil/mpi.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vex::detail {

/// Throws unless the status is MPI_SUCCESS.
void require_mpi_success(int status);

/// The number that an MPI call puts in its last argument.
template <class Query, class... Arguments>
std::size_t ask_mpi(Query query, Arguments... arguments) {
    int answer = 0;
    require_mpi_success(query(arguments..., &answer));
    return static_cast<std::size_t>(answer);
}

enum class intent : std::uint16_t { gather, exchange, leave, fail };

/// What one rank brings to a meeting.
struct notice {
    intent what;
    std::uint16_t writes_to_others = 0; ///< 1 if its log has a write to another rank's items
    std::uint32_t writes = 0;           ///< a hash of all the writes in its log
    std::uint32_t calls = 0;            ///< a hash of the rest of its log
    std::uint32_t sizes = 0;            ///< a hash of the exchange's; or the length of a failure's message
    std::array<std::byte, 112> payload{};

    bool drops_out() const { return what == intent::leave || what == intent::fail; }
};

class meeting_room {
public:
    /// On a duplicate of `given`. It stays open until `leave`, or else until MPI_Finalize.
    static std::shared_ptr<meeting_room> open(MPI_Comm given);

    MPI_Comm handle() const { return handle_; }

    /// The notices of all the ranks. Throws if one of them drops out, or has done so.
    std::vector<notice> meet(const notice& own);

    [[noreturn]] void fail(std::string message);
    void leave() noexcept;

    /// For a failure that every rank knows of. All later meetings throw it too.
    [[noreturn]] void end(const std::string& message, std::size_t culprit);

private:
    struct building;

    bool admits_this_thread() const;
    void begin(const notice& own, std::string message = {});
    bool is_over();
    bool drop_out(const notice& own, std::string message = {});
    [[noreturn]] void throw_for_dropouts();

    MPI_Comm handle_ = MPI_COMM_NULL;
    std::size_t rank_ = 0;
    bool admits_any_thread_ = false;
    bool is_left_ = false; ///< from then on it is the building's to use
    std::optional<mpi::failure> ended_;

    // The latest meeting. After the notices, each rank that has failed sends its message to the others.
    std::vector<notice> notices_;
    std::vector<std::string> messages_;
    MPI_Request gathering_ = MPI_REQUEST_NULL;
    std::vector<MPI_Request> deliveries_;
};

} // namespace vex::detail
