#include "support/mock_driver.hpp"

#include "drivers/driver.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

namespace test {

namespace {

namespace driver = vex::detail::driver;

template <class Interface>
class counted : public Interface {
public:
    explicit counted(mock_machine& machine) : machine_(machine) { ++machine_.live_objects; }
    ~counted() override { --machine_.live_objects; }

protected:
    mock_machine& machine() const { return machine_; }

private:
    mock_machine& machine_;
};

class mock_memory final : public counted<driver::memory> {
public:
    mock_memory(mock_machine& owner, std::size_t bytes) : counted(owner), bytes_(bytes) {
        if (bytes > owner.capacity - owner.held_bytes)
            throw vex::backend::out_of_memory("the mock device is full");
        owner.held_bytes += bytes;
    }
    ~mock_memory() override { machine().held_bytes -= bytes_; }

private:
    std::size_t bytes_;
};

class mock_pinned_memory final : public counted<driver::pinned_memory> {
public:
    mock_pinned_memory(mock_machine& owner, std::size_t bytes) : counted(owner), bytes_(bytes) {}
    std::byte* data() const override { return bytes_.data(); }

private:
    mutable std::vector<std::byte> bytes_;
};

struct mock_event final : counted<driver::event> {
    using counted::counted;
    void wait() const override {}
};

struct mock_function final : counted<driver::function> {
    using counted::counted;
    driver::function_limits limits() const override {
        return {.max_threads = std::min(machine().traits.max_threads, machine().kernel_threads),
                .thread_multiple = 32};
    }
};

class mock_program final : public counted<driver::program> {
public:
    mock_program(mock_machine& owner, std::string binary) : counted(owner), binary_(std::move(binary)) {}

    std::unique_ptr<driver::function> find(const std::string&) const override {
        return std::make_unique<mock_function>(machine());
    }
    std::string binary() const override { return binary_; }

private:
    std::string binary_;
};

struct mock_stream final : counted<driver::stream> {
    using counted::counted;

    std::unique_ptr<driver::memory> allocate(std::size_t bytes, std::uint64_t, void*) override {
        return std::make_unique<mock_memory>(machine(), bytes);
    }
    std::unique_ptr<driver::pinned_memory> allocate_pinned(std::size_t bytes) override {
        return std::make_unique<mock_pinned_memory>(machine(), bytes);
    }
    void read(const driver::memory&, std::size_t, std::size_t bytes, void* host) override {
        const int byte = machine().read_byte();
        std::memset(host, machine().reads_counts ? 0 : byte, bytes);
        if (machine().reads_counts && bytes > 0)
            std::memset(static_cast<char*>(host) + (bytes - 1) / 8 * 8, byte, 1);
        if (machine().reads_noise) std::generate_n(static_cast<std::uint8_t*>(host), bytes, std::mt19937());
    }
    std::unique_ptr<driver::event> mark() override { return std::make_unique<mock_event>(machine()); }

    void write(const driver::memory&, std::size_t, std::size_t, const void*) override {}
    void copy(const driver::memory&, std::size_t, const driver::memory&, std::size_t, std::size_t) override {}
    void fill_zero(const driver::memory&, std::size_t, std::size_t) override {}
    void launch(const driver::function&, const driver::grid& shape,
                std::span<const driver::argument>) override {
        const std::scoped_lock lock(machine().launching);
        machine().launched_threads.push_back(shape.threads[0]);
    }
    void wait_for(const driver::event&) override { ++machine().waits_between_queues; }
    void finish() override {}
};

struct mock_context final : counted<driver::context> {
    using counted::counted;

    std::unique_ptr<driver::stream> make_stream(std::uint64_t) override {
        return std::make_unique<mock_stream>(machine());
    }
    std::unique_ptr<driver::program> compile(const std::string& text, const std::string& options) override {
        std::unique_lock lock(machine().compiling, std::defer_lock);
        if (!machine().compiles_side_by_side) lock.lock();
        return std::make_unique<mock_program>(machine(), machine().compile(text, options));
    }
    std::unique_ptr<driver::program> load(const std::string& binary, const std::string&) override {
        if (machine().refuses_binaries) throw vex::backend::error("the mock device refuses the binary");
        const std::scoped_lock lock(machine().compiling);
        machine().loaded_binaries.push_back(binary);
        return std::make_unique<mock_program>(machine(), binary);
    }
};

class mock_device final : public driver::device {
public:
    /// Each has an identity of its own, so that the runtime never takes it for an earlier one.
    mock_device(mock_machine& machine, std::string obstacle)
        : machine_(machine), traits_(machine.traits), obstacle_(std::move(obstacle)) {
        static int made = 0;
        traits_.identity = "mock " + std::to_string(made++);
    }

    const vex::detail::device_traits& traits() const override { return traits_; }
    std::shared_ptr<driver::context> make_context() const override {
        return std::make_shared<mock_context>(machine_);
    }
    std::string obstacle() const override { return obstacle_; }

private:
    mock_machine& machine_;
    vex::detail::device_traits traits_;
    std::string obstacle_;
};

} // namespace

vex::detail::device_traits h100_traits() {
    return {.language = vex::detail::dialect::cuda,
            .name = "Mock H100",
            .vendor = "NVIDIA Corporation",
            .platform = "Mock",
            .extensions = "",
            .software = "mock driver 1",
            .identity = "",
            .is_gpu = true,
            .has_doubles = true,
            .has_wide_atomics = true,
            .blocks_make_progress = true,
            .family = vex::detail::gpu_family::nvidia,
            .compute_capability = 90,
            .compute_units = 132,
            .max_threads = 1024,
            .shared_bytes = std::size_t{48} << 10,
            .sized_shared_bytes = std::size_t{227} << 10,
            .parameter_bytes = 4096,
            .cache_bytes = std::size_t{50} << 20,
            .memory_bytes = std::size_t{80} << 30,
            .max_buffer_bytes = std::size_t{80} << 30};
}

const vex::backend::driver& driver_of(mock_machine& machine) {
    static mock_machine* current = nullptr;
    static constexpr vex::backend::driver mock{[] {
        std::vector<std::unique_ptr<driver::device>> devices;
        devices.reserve(current->obstacles.size());
        for (const std::string& obstacle : current->obstacles)
            devices.push_back(std::make_unique<mock_device>(*current, obstacle));
        return devices;
    }};

    current = &machine;
    return mock;
}

vex::command_queue make_queue(mock_machine& machine) {
    return vex::command_queue(vex::backend::context(vex::backend::all_devices(driver_of(machine)).at(0)));
}

} // namespace test
