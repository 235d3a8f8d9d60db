#include "core/rank_group.hpp"

#include <vexil/detail/immortal.hpp>

#include <numeric>

namespace vex::detail {
namespace {

class lone_rank final : public rank_group {
public:
    void all_gather(std::span<const piece>) override {}
    void all_to_all(std::span<const piece>, std::span<const piece>) override {}
    void share_failure(const std::exception_ptr&) override {}
};

std::span<std::byte> bytes_in(std::string& parcel) {
    return std::as_writable_bytes(std::span(parcel));
}

} // namespace

rank_group& rank_group::lone() {
    static immortal<lone_rank> only;
    return *only;
}

void rank_group::gather_rows(std::span<std::byte> rows) {
    const std::size_t width = rows.size() / size_;
    std::vector<piece> pieces(size_);
    for (std::size_t each = 0; each < size_; ++each)
        pieces[each] = {each, rows.subspan(each * width, width)};
    all_gather(pieces);
}

std::vector<std::string> rank_group::gather(std::string own) {
    const std::vector<std::size_t> sizes = gather(own.size());
    std::vector<std::string> all(size_);
    all[rank_] = std::move(own);
    std::vector<piece> pieces(size_);
    for (std::size_t each = 0; each < size_; ++each) {
        all[each].resize(sizes[each]);
        pieces[each] = {each, bytes_in(all[each])};
    }
    all_gather(pieces);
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
        std::vector<piece> pieces;
        for (std::size_t other = 0; other < size_; ++other)
            if (other != rank_) pieces.push_back({other, bytes_for(other)});
        return pieces;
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
