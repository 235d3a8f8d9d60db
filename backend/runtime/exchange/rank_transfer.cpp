#include "runtime/exchange/rank_transfer.hpp"

#include "runtime/exchange/ranks.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// One round's bytes, as the host sends or receives them: a CPU's memory itself, or else a copy.
class host_shares {
public:
    explicit host_shares(map_access access) : access_(access) {}

    void add(std::size_t rank, const device_bytes& own) {
        const std::size_t size = own.memory.bytes();
        if (own.queue.device().traits().is_host() && size >= fewest_mapped_bytes) {
            auto [first, unmap] = own.memory.map_bytes(own.queue, access_);
            mappings_.push_back(std::move(unmap));
            return shares_.push_back({rank, {static_cast<std::byte*>(first), size}});
        }
        copies_.push_back({own, std::make_unique_for_overwrite<std::byte[]>(size)});
        std::byte* const first = copies_.back().bytes.get();
        if (access_ == map_access::read)
            own.memory.read_bytes(own.queue, 0, size, first, completion::blocking);
        shares_.push_back({rank, {first, size}});
    }

    const std::vector<rank_group::share>& shares() const { return shares_; }

    void upload() const {
        for (const auto& [to, bytes] : copies_)
            to.memory.write_bytes(to.queue, 0, to.memory.bytes(), bytes.get(), completion::blocking);
    }

private:
    static constexpr std::size_t fewest_mapped_bytes = std::size_t{64} << 10;

    struct host_copy {
        device_bytes original;
        std::unique_ptr<std::byte[]> bytes;
    };

    map_access access_;
    std::vector<unmapper> mappings_;
    std::vector<host_copy> copies_;
    std::vector<rank_group::share> shares_;
};

/// The bytes of each rank_transfer that go in one round, so that no rank exceeds its limit.
std::size_t stretch_of(const rank_group& ranks, std::span<const rank_transfer> transfers) {
    std::vector<std::size_t> counts(ranks.size());
    for (const auto& [from, to] : transfers) {
        ++counts[owner_of(from.queue)];
        ++counts[owner_of(to.queue)];
    }
    return std::max<std::size_t>(ranks.round_bytes() / std::ranges::max(counts), 1);
}

void send_round(rank_group& ranks, std::span<const rank_transfer> transfers, std::size_t done,
                std::size_t stretch) {
    host_shares sent(map_access::read);
    host_shares received(map_access::read_write);
    for (const auto& [from, to] : transfers) {
        if (from.memory.bytes() <= done) continue;
        const std::size_t size = std::min(stretch, from.memory.bytes() - done);
        if (!is_remote(from.queue))
            sent.add(owner_of(to.queue), {from.queue, from.memory.window(done, size)});
        if (!is_remote(to.queue))
            received.add(owner_of(from.queue), {to.queue, to.memory.window(done, size)});
    }
    ranks.all_to_all(sent.shares(), received.shares());
    received.upload();
}

} // namespace

void read_everywhere(rank_group& ranks, std::span<const shared_read> reads) {
    ranks.alone([&] {
        std::vector<rank_group::share> shares;
        for (const auto& [from, to] : reads) {
            const std::size_t size = from.memory.bytes();
            if (!is_remote(from.queue)) from.memory.read_bytes(from.queue, 0, size, to, completion::blocking);
            shares.push_back({owner_of(from.queue), {to, size}});
        }
        ranks.all_gather(shares);
    });
}

void send_across(rank_group& ranks, std::span<const rank_transfer> transfers) {
    std::size_t longest = 0;
    for (const rank_transfer& each : transfers)
        longest = std::max(longest, each.from.memory.bytes());
    const std::size_t stretch = stretch_of(ranks, transfers);
    ranks.alone([&] {
        for (std::size_t done = 0; done < longest; done += stretch)
            send_round(ranks, transfers, done, stretch);
    });
}

} // namespace vex::detail
