#include "mpi/communicator.hpp"

#include "base/message.hpp"
#include "base/text.hpp"

#include <vexil/compiled/base/digest.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>

namespace vex::detail {
namespace {

// MPI counts bytes in an int.
constexpr std::size_t largest_round = std::size_t{1} << 30;

std::string message_of(const std::exception_ptr& cause) try {
    std::rethrow_exception(cause);
} catch (const std::bad_alloc&) {
    return "out of memory";
} catch (const std::exception& failure) {
    return failure.what();
} catch (...) {
    return "an exception of an unknown type";
}

std::uint32_t fingerprint(std::size_t from, std::size_t to, std::size_t bytes) {
    return static_cast<std::uint32_t>(hasher().add(from).add(to).add(bytes).finish().low);
}

/// The first rank whose notice differs from rank 0's in that member; or 0, if none does.
template <class Member>
std::size_t first_unlike(const std::vector<notice>& all, Member member) {
    const auto before = std::ranges::adjacent_find(all, std::not_equal_to(), member);
    return before == all.end() ? 0 : before - all.begin() + 1;
}

/// The shares of one rank make one stream. Calls `copy(rank, bytes, offset)` for those of each share that lie
/// in [first, first + count) of their stream, with their offset from `first`.
template <class Copy>
void for_each_stretch(std::span<const rank_group::share> shares, std::size_t ranks, std::size_t first,
                      std::size_t count, const Copy& copy) {
    std::vector<std::size_t> passed(ranks);
    for (const auto& [rank, bytes] : shares) {
        const std::size_t start = std::exchange(passed[rank], passed[rank] + bytes.size());
        const std::size_t begin = std::max(start, first);
        const std::size_t end = std::min(passed[rank], first + count);
        if (begin < end) copy(rank, bytes.subspan(begin - start, end - begin), begin - first);
    }
}

} // namespace

communicator::communicator(MPI_Comm given, std::size_t round_bytes) : meetings_(meeting_room::open(given)) {
    rank_ = ask_mpi(MPI_Comm_rank, meetings_->handle());
    size_ = ask_mpi(MPI_Comm_size, meetings_->handle());

    MPI_Comm node = MPI_COMM_NULL;
    require_mpi_success(
        MPI_Comm_split_type(meetings_->handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
    rank_in_node_ = ask_mpi(MPI_Comm_rank, node);
    ranks_in_node_ = ask_mpi(MPI_Comm_size, node);
    require_mpi_success(MPI_Comm_free(&node));

    round_bytes_ = std::clamp(gather(round_bytes).front(), size_, largest_round);
}

communicator::~communicator() {
    meetings_->leave();
}

void communicator::share_failure(const std::exception_ptr& cause) {
    meetings_->fail(message_of(cause));
}

// The further exchanges that this may start find the log empty.
std::vector<notice> communicator::meet(notice own) {
    own.calls = static_cast<std::uint32_t>(log().hash);
    for (const auto& [owner, items] : log().writes) {
        own.writes += static_cast<std::uint32_t>(items);
        if (owner != rank_) own.writes_to_others = 1;
    }
    std::vector<notice> all = meetings_->meet(own);
    ++traffic_.collectives;
    traffic_.bytes_received += (size_ - 1) * sizeof own;

    call_log calls = std::exchange(log(), {});
    if (const std::size_t other = first_unlike(all, &notice::calls); other > 0)
        end_out_of_step(other, first_difference(calls, other));
    if (const std::size_t other = first_unlike(all, &notice::what); other > 0) end_out_of_step(other);
    if (first_unlike(all, &notice::writes) > 0 && std::ranges::any_of(all, &notice::writes_to_others))
        require_writes_by_owners(std::move(calls.writes));
    return all;
}

void communicator::end_out_of_step(std::size_t other, const std::string& difference) {
    meetings_->end(
        formatted("the ranks are out of step{}{}; outside locally(), each must make the same calls, "
                  "with the same arguments, in the same order",
                  difference.empty() ? "" : ": ", difference),
        other);
}

// Between the logs of rank 0 and another. It is empty if they agree as far as they were kept.
std::string communicator::first_difference(const call_log& calls, std::size_t other) {
    std::string own;
    for (const auto& [hash, text] : calls.first_entries) {
        pack(own, hash);
        pack(own, text);
    }
    const std::array logs{broadcast(0, own), broadcast(other, own)};
    const auto next_of = [](std::string_view& unread) {
        if (unread.empty()) return call_log::entry{0, "an exchange with the other ranks"};
        return call_log::entry{unpacked<std::uint64_t>(unread), unpacked<std::string>(unread)};
    };
    for (std::string_view left = logs[0], right = logs[1]; !left.empty() || !right.empty();) {
        const call_log::entry first = next_of(left);
        const call_log::entry second = next_of(right);
        if (first.hash == second.hash) continue;
        if (first.text == second.text) return formatted("ranks 0 and {} differ in '{}'", other, first.text);
        return formatted("where rank 0 has '{}', rank {} has '{}'", first.text, other, second.text);
    }
    return {};
}

void communicator::require_writes_by_owners(std::vector<call_log::write> writes) {
    std::ranges::sort(writes);
    std::vector<std::vector<std::uint64_t>> by_owner(size_);
    for (const auto& [owner, items] : writes)
        by_owner[owner].push_back(items);
    std::vector<std::string> sent(size_);
    for (std::size_t owner = 0; owner < size_; ++owner)
        pack(sent[owner], by_owner[owner]);

    const std::vector<std::string> received = exchange(std::move(sent));
    const auto is_stray = [&](std::string_view theirs) {
        return !std::ranges::includes(by_owner[rank_], unpacked<std::vector<std::uint64_t>>(theirs));
    };
    const std::vector<std::size_t> strays =
        gather<std::size_t>(std::ranges::find_if(received, is_stray) - received.begin());
    for (std::size_t owner = 0; owner < size_; ++owner)
        if (const std::size_t writer = strays[owner]; writer < size_)
            end_out_of_step(writer, formatted("rank {} has written items that are on rank {}, which has not "
                                              "written the same ones",
                                              writer, owner));
}

void communicator::all_gather(std::span<const share> shares) {
    notice own{intent::gather};
    std::vector<std::size_t> sizes(size_);
    for (const auto& [rank, bytes] : shares)
        sizes[rank] += bytes.size();
    for (std::size_t rank = 0; rank < size_; ++rank)
        own.sizes += fingerprint(rank, rank, sizes[rank]);

    const std::size_t carried = std::ranges::max(sizes) <= own.payload.size() ? own.payload.size() : 0;
    const std::size_t room =
        carried > 0 ? 0 : std::min(std::reduce(sizes.begin(), sizes.end()), round_bytes_);
    const auto staged = std::make_unique_for_overwrite<std::byte[]>(room);
    for_each_stretch(shares, size_, 0, carried,
                     [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                         if (rank == rank_) std::ranges::copy(bytes, &own.payload[at]);
                     });

    const std::vector<notice> all = meet(own);
    if (const std::size_t other = first_unlike(all, &notice::sizes); other > 0) end_out_of_step(other);
    if (carried == 0) return gather_in_rounds(shares, sizes, {staged.get(), room});
    for_each_stretch(shares, size_, 0, carried,
                     [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                         std::copy_n(&all[rank].payload[at], bytes.size(), bytes.begin());
                     });
}

void communicator::gather_in_rounds(std::span<const share> shares, const std::vector<std::size_t>& sizes,
                                    std::span<std::byte> room) {
    const std::size_t stretch = round_bytes_ / (size_ - std::ranges::count(sizes, 0));
    std::vector<int> counts(size_);
    std::vector<int> starts(size_);
    for (std::size_t done = 0; done < std::ranges::max(sizes); done += stretch) {
        for (std::size_t rank = 0; rank < size_; ++rank)
            counts[rank] = static_cast<int>(std::clamp(sizes[rank], done, done + stretch) - done);
        std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
        for_each_stretch(shares, size_, done, stretch,
                         [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                             if (rank == rank_) std::ranges::copy(bytes, &room[starts[rank] + at]);
                         });
        require_mpi_success(MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, room.data(), counts.data(),
                                           starts.data(), MPI_BYTE, meetings_->handle()));
        for_each_stretch(shares, size_, done, stretch,
                         [&](std::size_t rank, std::span<std::byte> bytes, std::size_t at) {
                             if (rank != rank_)
                                 std::copy_n(&room[starts[rank] + at], bytes.size(), bytes.begin());
                         });
        ++traffic_.collectives;
        traffic_.bytes_received += starts.back() + counts.back() - counts[rank_];
    }
}

// What is sent and what is awaited cancel out in the sum of the hashes.
void communicator::all_to_all(std::span<const share> sent, std::span<const share> received) {
    notice own{intent::exchange};
    for (const auto& [to, bytes] : sent)
        own.sizes += fingerprint(rank_, to, bytes.size());
    for (const auto& [from, bytes] : received)
        own.sizes -= fingerprint(from, rank_, bytes.size());
    std::uint32_t balance = 0;
    for (const notice& each : meet(own))
        balance += each.sizes;
    if (balance != 0) end_out_of_step(0);

    std::vector<MPI_Request> requests;
    const auto post = [&](std::span<const share> shares, const auto& start) {
        for (const auto& [rank, bytes] : shares)
            for (std::size_t done = 0; done < bytes.size(); done += round_bytes_)
                require_mpi_success(start(
                    &bytes[done], static_cast<int>(std::min(round_bytes_, bytes.size() - done)), MPI_BYTE,
                    static_cast<int>(rank), 0, meetings_->handle(), &requests.emplace_back()));
    };
    post(received, MPI_Irecv);
    traffic_.messages_received += requests.size();
    for (const share& each : received)
        traffic_.bytes_received += each.bytes.size();
    post(sent, MPI_Isend);
    require_mpi_success(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

} // namespace vex::detail
