#include "mpi/devices.hpp"

#include "base/text.hpp"
#include "runtime/queues/state.hpp"

namespace vex::detail {
namespace {

class unsent_memory final : public driver::pinned_memory {
public:
    explicit unsent_memory(std::size_t bytes) : bytes_(std::make_unique_for_overwrite<std::byte[]>(bytes)) {}
    std::byte* data() const override { return bytes_.get(); }

private:
    std::unique_ptr<std::byte[]> bytes_;
};

class past_event final : public driver::event {
    void wait() const override {}
};

class remote_function final : public driver::function {
    driver::function_limits limits() const override { return {}; }
};

class remote_program final : public driver::program {
    std::unique_ptr<driver::function> find(const std::string&) const override {
        return std::make_unique<remote_function>();
    }
    std::string binary() const override { return {}; }
};

class remote_stream final : public driver::stream {
    std::unique_ptr<driver::memory> allocate(std::size_t, std::uint64_t, void*) override {
        return std::make_unique<driver::memory>();
    }
    std::unique_ptr<driver::pinned_memory> allocate_pinned(std::size_t bytes) override {
        return std::make_unique<unsent_memory>(bytes);
    }
    std::unique_ptr<driver::event> mark() override { return std::make_unique<past_event>(); }

    void read(const driver::memory&, std::size_t, std::size_t, void*) override {
        refuse("read inside locally()");
    }
    void* map(const driver::memory&, std::size_t, std::size_t) override { refuse("mapped"); }

    void write(const driver::memory&, std::size_t, std::size_t, const void*) override {}
    void copy(const driver::memory&, std::size_t, const driver::memory&, std::size_t, std::size_t) override {}
    void fill_zero(const driver::memory&, std::size_t, std::size_t) override {}
    void launch(const driver::function&, const driver::grid&, std::span<const driver::argument>) override {}
    void finish() override {}

    [[noreturn]] static void refuse(const char* action) {
        throw error(formatted("the items are on a device of another rank, so they cannot be {}", action));
    }
};

class remote_context final : public driver::context {
    std::unique_ptr<driver::stream> make_stream(std::uint64_t) override {
        return std::make_unique<remote_stream>();
    }
    std::unique_ptr<driver::program> compile(const std::string&, const std::string&) override {
        return std::make_unique<remote_program>();
    }
    std::unique_ptr<driver::program> load(const std::string&, const std::string&) override {
        return std::make_unique<remote_program>();
    }
};

class remote_device final : public driver::device {
public:
    explicit remote_device(device_traits traits) : traits_(std::move(traits)) {}

    const device_traits& traits() const override { return traits_; }
    std::shared_ptr<driver::context> make_context() const override {
        return std::make_shared<remote_context>();
    }

private:
    device_traits traits_;
};

constexpr backend::driver remote_driver{[] { return std::vector<std::unique_ptr<driver::device>>(); }};

} // namespace

backend::device make_remote_device(device_traits traits, std::size_t owner) {
    traits.identity = formatted("rank {}: {}", owner, traits.identity);
    return backend::device(
        std::make_shared<device_state>(remote_driver, std::make_unique<remote_device>(std::move(traits))));
}

} // namespace vex::detail
