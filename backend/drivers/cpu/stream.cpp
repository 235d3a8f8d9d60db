// A queue on the host does its work at once, in the calling thread. Its lock keeps the calls of several
// threads in order.
#include "base/huge_pages.hpp"
#include "base/sizes.hpp"
#include "base/threads.hpp"
#include "drivers/cpu/blas.hpp"
#include "drivers/cpu/entry.hpp"
#include "drivers/cpu/objects.hpp"
#include "drivers/cpu/workers.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <typeinfo>

namespace vex::detail::cpu {
namespace {

constexpr std::size_t widest_alignment = 128;                 // that of a double16
constexpr std::size_t stretch_bytes = std::size_t{128} << 10; // fewer are not worth another thread

using owned_bytes = std::unique_ptr<std::byte, decltype(&std::free)>;

owned_bytes allocate_bytes(std::size_t bytes, std::size_t alignment) {
    void* const first = std::aligned_alloc(alignment, round_up(bytes, alignment));
    if (first == nullptr) throw backend::out_of_memory("the host is out of memory", ENOMEM);
    if (alignment == huge_page_bytes) ask_for_huge_pages(first, bytes);
    return {static_cast<std::byte*>(first), std::free};
}

owned_bytes allocate_bytes(std::size_t bytes) {
    return allocate_bytes(bytes, bytes >= 2 * huge_page_bytes ? huge_page_bytes : widest_alignment);
}

class host_memory final : public driver::memory {
public:
    host_memory(std::size_t bytes, void* lent)
        : owned_(lent == nullptr ? allocate_bytes(bytes) : owned_bytes(nullptr, std::free)),
          first_(lent == nullptr ? owned_.get() : lent) {}
    native_handle handle() const override { return to_handle(first_); }

private:
    owned_bytes owned_;
    void* first_;
};

class staging_memory final : public driver::pinned_memory {
public:
    explicit staging_memory(std::size_t bytes) : bytes_(allocate_bytes(bytes)) {}
    std::byte* data() const override { return bytes_.get(); }

private:
    owned_bytes bytes_;
};

class past_event final : public driver::event {
public:
    void wait() const override { require_unforked(); }
};

template <class Work>
void in_stretches(std::size_t bytes, const Work& work) {
    share_out(divide_up(bytes, stretch_bytes), [&](std::size_t begin, std::size_t end, std::size_t) {
        work(begin * stretch_bytes, std::min(end * stretch_bytes, bytes) - begin * stretch_bytes);
    });
}

class stream final : public driver::stream {
public:
    std::unique_ptr<driver::memory> allocate(std::size_t bytes, std::uint64_t, void* host) override {
        require_unforked();
        return std::make_unique<host_memory>(bytes, host);
    }

    std::unique_ptr<driver::pinned_memory> allocate_pinned(std::size_t bytes) override {
        return std::make_unique<staging_memory>(bytes);
    }

    void write(const driver::memory& to, std::size_t offset, std::size_t bytes, const void* host) override {
        move_bytes(static_cast<const std::byte*>(host), bytes_of(to) + offset, bytes);
    }

    void read(const driver::memory& from, std::size_t offset, std::size_t bytes, void* host) override {
        move_bytes(bytes_of(from) + offset, static_cast<std::byte*>(host), bytes);
    }

    void copy(const driver::memory& from, std::size_t from_offset, const driver::memory& to,
              std::size_t to_offset, std::size_t bytes) override {
        move_bytes(bytes_of(from) + from_offset, bytes_of(to) + to_offset, bytes);
    }

    void fill_zero(const driver::memory& to, std::size_t offset, std::size_t bytes) override {
        const auto turn = take_turn();
        std::byte* const first = bytes_of(to) + offset;
        in_stretches(bytes,
                     [&](std::size_t from, std::size_t count) { std::memset(first + from, 0, count); });
    }

    void* map(const driver::memory& buffer, std::size_t offset, std::size_t) override {
        finish();
        return bytes_of(buffer) + offset;
    }

    void launch(const driver::function& kernel, const driver::grid& shape,
                std::span<const driver::argument> arguments) override {
        const auto turn = take_turn();
        if (const std::size_t workers = most_workers(); workers > shared_by_) {
            shared_ = allocate_bytes(workers * shared_bytes, widest_alignment);
            shared_by_ = workers;
        }
        run_kernel(kernel, shape, arguments, shared_.get());
    }

    bool prepare_products(driver::number_format format) override { return blas_multiplies(format); }

    void multiply(const driver::matrix_product& product) override {
        const auto turn = take_turn();
        multiply_by_blas(product);
    }

    std::unique_ptr<driver::event> mark() override {
        finish();
        return std::make_unique<past_event>();
    }

    void go_before(driver::stream&) override { finish(); }
    bool reaches(const driver::stream& other) const override { return typeid(other) == typeid(stream); }
    void finish() override { const auto turn = take_turn(); }

private:
    std::unique_lock<std::mutex> take_turn() {
        require_unforked();
        return std::unique_lock(mutex_);
    }

    /// Adopted memory may overlap the host's side of a transfer.
    void move_bytes(const std::byte* from, std::byte* to, std::size_t bytes) {
        const auto turn = take_turn();
        if (to_handle(from) < to_handle(to) + bytes && to_handle(to) < to_handle(from) + bytes)
            std::memmove(to, from, bytes);
        else
            in_stretches(bytes, [&](std::size_t first, std::size_t count) {
                std::memcpy(to + first, from + first, count);
            });
    }

    std::mutex mutex_;
    owned_bytes shared_{nullptr, std::free}; ///< pages that no kernel touches cost nothing
    std::size_t shared_by_ = 0;
};

} // namespace

std::unique_ptr<driver::stream> make_stream() {
    require_unforked();
    return std::make_unique<stream>();
}

} // namespace vex::detail::cpu
