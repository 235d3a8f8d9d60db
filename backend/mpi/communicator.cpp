#include "mpi/communicator.hpp"

#include "core/concat.hpp"

#include <vexil/detail/digest.hpp>

#include <algorithm>
#include <memory>
#include <numeric>

namespace vex::detail {
namespace {

// MPI counts bytes in an int.
constexpr std::size_t largest_round = std::size_t{1} << 30;

void require_success(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    throw error(concat("MPI: ", text.data()), status);
}

template <class Query, class... Arguments>
std::size_t ask(Query query, Arguments... arguments) {
    int answer = 0;
    require_success(query(arguments..., &answer));
    return static_cast<std::size_t>(answer);
}

std::string message_of(const std::exception_ptr& cause) try {
    std::rethrow_exception(cause);
} catch (const std::bad_alloc&) {
    return "out of memory";
} catch (const std::exception& failure) {
    return failure.what();
} catch (...) {
    return "an exception of an unknown type";
}

std::uint64_t fingerprint(std::size_t from, std::size_t to, std::size_t bytes) {
    return hasher().add(from).add(to).add(bytes).finish().low;
}

/// The pieces of one rank make one stream. Calls `copy(rank, bytes, offset)` for those of each piece that lie
/// in [first, first + count) of their stream, with their offset from `first`.
template <class Copy>
void for_each_stretch(std::span<const rank_group::piece> pieces, std::size_t ranks, std::size_t first,
                      std::size_t count, const Copy& copy) {
    std::vector<std::size_t> passed(ranks);
    for (const auto& [rank, bytes] : pieces) {
        const std::size_t start = std::exchange(passed[rank], passed[rank] + bytes.size());
        const std::size_t begin = std::max(start, first);
        const std::size_t end = std::min(passed[rank], first + count);
        if (begin < end) copy(rank, bytes.subspan(begin - start, end - begin), begin - first);
    }
}

} // namespace

communicator::communicator(MPI_Comm given, std::size_t round_bytes) {
    if (ask(MPI_Initialized) == 0 || ask(MPI_Finalized) != 0)
        throw error("mpi::Context: make it after MPI_Init and before MPI_Finalize");
    if (given == MPI_COMM_NULL || ask(MPI_Comm_test_inter, given) != 0)
        throw error("mpi::Context: the communicator is null, or is an intercommunicator");
    require_success(MPI_Comm_dup(given, &own_));
    require_success(MPI_Comm_set_errhandler(own_, MPI_ERRORS_RETURN));
    rank_ = ask(MPI_Comm_rank, own_);
    size_ = ask(MPI_Comm_size, own_);

    MPI_Comm node = MPI_COMM_NULL;
    require_success(MPI_Comm_split_type(own_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    rank_in_node_ = ask(MPI_Comm_rank, node);
    ranks_in_node_ = ask(MPI_Comm_size, node);
    require_success(MPI_Comm_free(&node));

    round_bytes_ = std::clamp(gather(round_bytes).front(), size_, largest_round);
    require_success(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave, &leaving_key_, nullptr));
    require_success(MPI_Comm_set_attr(MPI_COMM_SELF, leaving_key_, this));
}

communicator::~communicator() {
    if (own_ == MPI_COMM_NULL) return;
    MPI_Comm_delete_attr(MPI_COMM_SELF, leaving_key_);
    MPI_Comm_free_keyval(&leaving_key_);
}

int communicator::leave(MPI_Comm, int, void* self, void*) noexcept {
    communicator& ranks = *static_cast<communicator*>(self);
    try {
        ranks.meet({intent::leave});
        ranks.end("MPI has been finalized", ranks.rank_);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): a rank that goes on has thrown it too
    }
    return MPI_Comm_free(&ranks.own_);
}

void communicator::end(const std::string& message, std::size_t culprit) {
    ended_.emplace(message, static_cast<int>(culprit));
    throw mpi::failure(*ended_);
}

void communicator::require_in_step(bool agrees, std::size_t other) {
    if (!agrees)
        end("the ranks are out of step; each must make the same calls, with the same sizes, in the same "
            "order",
            other);
}

std::vector<communicator::notice> communicator::meet(const notice& own, std::string message) {
    if (ended_) throw mpi::failure(*ended_);
    std::vector<notice> all(size_, own);
    require_success(MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, own_));
    ++traffic_.collectives;
    traffic_.bytes_received += (size_ - 1) * sizeof own;

    const auto first_to = [&](intent what) -> std::size_t {
        return std::ranges::find(all, what, &notice::what) - all.begin();
    };
    if (const std::size_t failed = first_to(intent::fail); failed < size_) {
        message.resize(all[failed].check);
        require_success(MPI_Bcast(message.data(), static_cast<int>(message.size()), MPI_CHAR,
                                  static_cast<int>(failed), own_));
        const bool all_failed = std::ranges::count(all, intent::fail, &notice::what) == std::ssize(all);
        end(all_failed ? message : concat(message, " (on rank ", failed, ")"), failed);
    }
    for (std::size_t other = 0; other < size_; ++other) {
        if (all[other].what == all.front().what) continue;
        if (const std::size_t gone = first_to(intent::leave); gone < size_)
            end(concat("rank ", gone, " has closed its context, and the others still need it"), gone);
        require_in_step(false, other);
    }
    return all;
}

void communicator::share_failure(const std::exception_ptr& cause) {
    const std::string message = message_of(cause);
    meet({intent::fail, message.size()}, message);
}

void communicator::all_gather(std::span<const piece> pieces) {
    notice own{intent::gather};
    std::vector<std::size_t> sizes(size_);
    for (const auto& [rank, bytes] : pieces)
        sizes[rank] += bytes.size();
    for (std::size_t rank = 0; rank < size_; ++rank)
        own.check += fingerprint(rank, rank, sizes[rank]);

    const std::size_t carried = std::ranges::max(sizes) <= own.payload.size() ? own.payload.size() : 0;
    const std::size_t room =
        carried > 0 ? 0 : std::min(std::reduce(sizes.begin(), sizes.end()), round_bytes_);
    const auto staged = std::make_unique_for_overwrite<std::byte[]>(room);
    for_each_stretch(pieces, size_, 0, carried,
                     [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                         if (rank == rank_) std::ranges::copy(bytes, &own.payload[at]);
                     });

    const std::vector<notice> all = meet(own);
    for (std::size_t other = 0; other < size_; ++other)
        require_in_step(all[other].check == all.front().check, other);
    if (carried == 0) return gather_in_rounds(pieces, sizes, {staged.get(), room});
    for_each_stretch(pieces, size_, 0, carried,
                     [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                         std::copy_n(&all[rank].payload[at], bytes.size(), bytes.begin());
                     });
}

void communicator::gather_in_rounds(std::span<const piece> pieces, const std::vector<std::size_t>& sizes,
                                    std::span<std::byte> room) {
    const std::size_t stretch = round_bytes_ / (size_ - std::ranges::count(sizes, 0));
    std::vector<int> counts(size_);
    std::vector<int> starts(size_);
    for (std::size_t done = 0; done < std::ranges::max(sizes); done += stretch) {
        for (std::size_t rank = 0; rank < size_; ++rank)
            counts[rank] = static_cast<int>(std::clamp(sizes[rank], done, done + stretch) - done);
        std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
        for_each_stretch(pieces, size_, done, stretch,
                         [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                             if (rank == rank_) std::ranges::copy(bytes, &room[starts[rank] + at]);
                         });
        require_success(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, room.data(), counts.data(), starts.data(),
                                       MPI_BYTE, own_));
        for_each_stretch(pieces, size_, done, stretch,
                         [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                             if (rank != rank_)
                                 std::copy_n(&room[starts[rank] + at], bytes.size(), bytes.begin());
                         });
        ++traffic_.collectives;
        traffic_.bytes_received += starts.back() + counts.back() - counts[rank_];
    }
}

// What is sent and what is awaited cancel out in the sum of the checks.
void communicator::all_to_all(std::span<const piece> sent, std::span<const piece> received) {
    notice own{intent::exchange};
    for (const auto& [to, bytes] : sent)
        own.check += fingerprint(rank_, to, bytes.size());
    for (const auto& [from, bytes] : received)
        own.check -= fingerprint(from, rank_, bytes.size());
    std::uint64_t balance = 0;
    for (const notice& each : meet(own))
        balance += each.check;
    require_in_step(balance == 0, 0);

    std::vector<MPI_Request> requests;
    const auto post = [&](std::span<const piece> pieces, const auto& start) {
        for (const auto& [rank, bytes] : pieces)
            for (std::size_t done = 0; done < bytes.size(); done += round_bytes_)
                require_success(start(&bytes[done],
                                      static_cast<int>(std::min(round_bytes_, bytes.size() - done)), MPI_BYTE,
                                      static_cast<int>(rank), 0, own_, &requests.emplace_back()));
    };
    post(received, MPI_Irecv);
    traffic_.messages_received += requests.size();
    for (const piece& each : received)
        traffic_.bytes_received += each.bytes.size();
    post(sent, MPI_Isend);
    require_success(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

} // namespace vex::detail
