#include "base/rank_group.hpp"

#include <vexil/compiled/base/lifetimes.hpp>

#include <numeric>

namespace vex::detail {
namespace {

class lone_rank final : public rank_group {
public:
    void all_gather(std::span<const share>) override {}
    void all_to_all(std::span<const share>, std::span<const share>) override {}
    void share_failure(const std::exception_ptr&) override {}
};

std::span<std::byte> bytes_in(std::string& message) {
    return std::as_writable_bytes(std::span(message));
}

} // namespace

rank_group& rank_group::lone() {
    static immortal<lone_rank> only;
    return *only;
}

void rank_group::gather_rows(std::span<std::byte> rows) {
    const std::size_t width = rows.size() / size_;
    std::vector<share> shares(size_);
    for (std::size_t each = 0; each < size_; ++each)
        shares[each] = {each, rows.subspan(each * width, width)};
    all_gather(shares);
}

std::vector<std::string> rank_group::gather(std::string own) {
    const std::vector<std::size_t> sizes = gather(own.size());
    std::vector<std::string> all(size_);
    all[rank_] = std::move(own);
    std::vector<share> shares(size_);
    for (std::size_t each = 0; each < size_; ++each) {
        all[each].resize(sizes[each]);
        shares[each] = {each, bytes_in(all[each])};
    }
    all_gather(shares);
    return all;
}

std::string rank_group::broadcast(std::size_t from, std::string bytes) {
    return std::move(gather(from == rank_ ? std::move(bytes) : std::string())[from]);
}

std::vector<std::string> rank_group::exchange(std::vector<std::string> sent) {
    std::vector<std::size_t> sent_sizes(size_);
    std::vector<std::size_t> received_sizes(size_);
    std::vector<std::string> received(size_);
    const auto with_others = [&](const auto& bytes_for) {
        std::vector<share> shares;
        for (std::size_t other = 0; other < size_; ++other)
            if (other != rank_) shares.push_back({other, bytes_for(other)});
        return shares;
    };
    const auto each_of = [&](std::vector<std::size_t>& sizes) {
        return with_others(
            [&](std::size_t other) { return std::as_writable_bytes(std::span(&sizes[other], 1)); });
    };

    for (std::size_t other = 0; other < size_; ++other)
        sent_sizes[other] = sent[other].size();
    all_to_all(each_of(sent_sizes), each_of(received_sizes));
    for (std::size_t other = 0; other < size_; ++other)
        received[other].resize(received_sizes[other]);
    all_to_all(with_others([&](std::size_t other) { return bytes_in(sent[other]); }),
               with_others([&](std::size_t other) { return bytes_in(received[other]); }));
    received[rank_] = std::move(sent[rank_]);
    return received;
}

std::vector<std::size_t> rank_group::offsets(std::size_t count) {
    const std::vector<std::size_t> counts = gather(count);
    std::vector<std::size_t> starts(size_ + 1);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    return starts;
}

} // namespace vex::detail
