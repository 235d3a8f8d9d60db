#include "mpi/meeting_room.hpp"

#include "base/text.hpp"

#include <vexil/compiled/base/lifetimes.hpp>

#include <algorithm>
#include <chrono>
#include <mutex>

namespace vex::detail {
namespace {

constexpr int failure_tag = 1;

/// How long a rank that drops out waits for the others, if they may be waiting for it in another room.
constexpr std::chrono::seconds patience_with_others{1};

void require_mpi_thread(bool is_admitted) {
    if (!is_admitted)
        throw error("mpi::Context: at this thread level, only the thread that started MPI may use it; ask "
                    "MPI_Init_thread for MPI_THREAD_SERIALIZED");
}

} // namespace

void require_mpi_success(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    throw error(formatted("MPI: {}", text.data()), status);
}

/// The rooms of this process that are open, or whose last meeting is not over.
struct meeting_room::building {
    static building& only() {
        static immortal<building> all;
        return *all;
    }

    void add(std::shared_ptr<meeting_room> room) {
        const std::scoped_lock lock(mutex);
        if (rooms.empty()) {
            require_mpi_success(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close, &closing_key, nullptr));
            require_mpi_success(MPI_Comm_set_attr(MPI_COMM_SELF, closing_key, nullptr));
        }
        rooms.push_back(std::move(room));
    }

    void remove(meeting_room& room) {
        const std::scoped_lock lock(mutex);
        room.is_left_ = true;
        free_unused();
        if (!rooms.empty()) return;
        MPI_Comm_delete_attr(MPI_COMM_SELF, closing_key);
        MPI_Comm_free_keyval(&closing_key);
    }

    bool has_several_open() {
        const std::scoped_lock lock(mutex);
        return std::ranges::count(rooms, false, &meeting_room::is_left_) > 1;
    }

    void free_unused() {
        std::erase_if(rooms, [](const std::shared_ptr<meeting_room>& room) {
            if (!room->is_left_ || !room->is_over()) return false;
            require_mpi_success(MPI_Comm_free(&room->handle_));
            return true;
        });
    }

    /// MPI_Finalize calls this first. The rank leaves every room before it waits in any.
    static int close(MPI_Comm, int, void*, void*) noexcept try {
        building& all = only();
        for (const std::shared_ptr<meeting_room>& room : all.rooms) {
            if (!std::exchange(room->is_left_, true) && !room->ended_) room->begin({intent::leave});
            if (!room->ended_) room->ended_.emplace("MPI has been finalized", static_cast<int>(room->rank_));
        }
        while (!all.rooms.empty())
            all.free_unused();
        return MPI_SUCCESS;
    } catch (const std::exception&) {
        return MPI_ERR_OTHER;
    }

    std::mutex mutex;
    std::vector<std::shared_ptr<meeting_room>> rooms;
    int closing_key = MPI_KEYVAL_INVALID;
};

std::shared_ptr<meeting_room> meeting_room::open(MPI_Comm given) {
    if (ask_mpi(MPI_Initialized) == 0 || ask_mpi(MPI_Finalized) != 0)
        throw error("mpi::Context: make it after MPI_Init and before MPI_Finalize");
    auto room = std::make_shared<meeting_room>();
    room->admits_any_thread_ = ask_mpi(MPI_Query_thread) >= MPI_THREAD_SERIALIZED;
    require_mpi_thread(room->admits_this_thread());
    if (given == MPI_COMM_NULL || ask_mpi(MPI_Comm_test_inter, given) != 0)
        throw error("mpi::Context: the communicator is null, or is an intercommunicator");

    require_mpi_success(MPI_Comm_dup(given, &room->handle_));
    require_mpi_success(MPI_Comm_set_errhandler(room->handle_, MPI_ERRORS_RETURN));
    room->rank_ = ask_mpi(MPI_Comm_rank, room->handle_);
    room->notices_.resize(ask_mpi(MPI_Comm_size, room->handle_));
    building::only().add(room);
    return room;
}

bool meeting_room::admits_this_thread() const {
    return admits_any_thread_ || ask_mpi(MPI_Is_thread_main) != 0;
}

void meeting_room::begin(const notice& own, std::string message) {
    if (ended_) throw mpi::failure(*ended_);
    require_mpi_thread(admits_this_thread());
    notices_[rank_] = own;
    require_mpi_success(MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, notices_.data(), sizeof own, MPI_BYTE,
                                       handle_, &gathering_));
    if (own.what != intent::fail) return;

    messages_.resize(notices_.size());
    messages_[rank_] = std::move(message);
    for (std::size_t other = 0; other < notices_.size(); ++other)
        if (other != rank_)
            require_mpi_success(MPI_Isend(messages_[rank_].data(), static_cast<int>(own.sizes), MPI_CHAR,
                                          static_cast<int>(other), failure_tag, handle_,
                                          &deliveries_.emplace_back()));
}

// Takes the meeting as far as it can go without waiting.
bool meeting_room::is_over() {
    int is_done = 0;
    require_mpi_success(MPI_Test(&gathering_, &is_done, MPI_STATUS_IGNORE));
    if (is_done == 0) return false;

    messages_.resize(notices_.size());
    for (std::size_t other = 0; other < notices_.size(); ++other) {
        const notice& theirs = notices_[other];
        if (theirs.what != intent::fail || !messages_[other].empty()) continue;
        messages_[other].resize(theirs.sizes);
        require_mpi_success(MPI_Irecv(messages_[other].data(), static_cast<int>(theirs.sizes), MPI_CHAR,
                                      static_cast<int>(other), failure_tag, handle_,
                                      &deliveries_.emplace_back()));
    }
    require_mpi_success(
        MPI_Testall(static_cast<int>(deliveries_.size()), deliveries_.data(), &is_done, MPI_STATUSES_IGNORE));
    return is_done != 0;
}

// Returns whether the meeting is over.
bool meeting_room::drop_out(const notice& own, std::string message) {
    begin(own, std::move(message));
    using clock = std::chrono::steady_clock;
    const clock::time_point deadline =
        building::only().has_several_open() ? clock::now() + patience_with_others : clock::time_point::max();
    while (!is_over())
        if (clock::now() > deadline) return false;
    return true;
}

std::vector<notice> meeting_room::meet(const notice& own) {
    begin(own);
    require_mpi_success(MPI_Wait(&gathering_, MPI_STATUS_IGNORE));
    if (std::ranges::none_of(notices_, &notice::drops_out)) return notices_;
    while (!is_over()) {
    }
    throw_for_dropouts();
}

void meeting_room::fail(std::string message) {
    if (message.empty()) message = "a failure without a message";
    if (drop_out({.what = intent::fail, .sizes = static_cast<std::uint32_t>(message.size())}, message))
        throw_for_dropouts();
    end(formatted("{} (on rank {})", message, rank_), rank_);
}

void meeting_room::leave() noexcept try {
    if (is_left_ || !admits_this_thread()) return;
    if (!ended_) drop_out({intent::leave});
    building::only().remove(*this);
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): MPI itself has failed
}

void meeting_room::throw_for_dropouts() {
    const auto first_to = [&](intent what) -> std::size_t {
        return std::ranges::find(notices_, what, &notice::what) - notices_.begin();
    };
    if (const std::size_t failed = first_to(intent::fail); failed < notices_.size()) {
        const bool all_failed =
            std::ranges::count(notices_, intent::fail, &notice::what) == std::ssize(notices_);
        end(all_failed ? messages_[failed] : formatted("{} (on rank {})", messages_[failed], failed), failed);
    }
    const std::size_t gone = first_to(intent::leave);
    end(formatted("rank {} has closed its context, and the others still need it", gone), gone);
}

void meeting_room::end(const std::string& message, std::size_t culprit) {
    ended_.emplace(message, static_cast<int>(culprit));
    throw mpi::failure(*ended_);
}

} // namespace vex::detail
