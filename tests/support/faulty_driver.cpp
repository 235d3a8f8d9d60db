#include "support/faulty_driver.hpp"

#include "drivers/driver.hpp"

#include <vexil/error.hpp>
#include <vexil/partition.hpp>

#include <algorithm>

namespace test {

namespace {

namespace native = vex::detail::driver;

fault_plan* current_plan = nullptr;

void pass_or_fail(fault kind) {
    if (current_plan->armed != kind || current_plan->successes_left-- > 0) return;
    current_plan->has_struck = true;
    if (kind == fault::allocation) throw vex::backend::out_of_memory("out of memory, on request");
    if (kind == fault::build) throw vex::backend::build_error("it failed on request");
    throw vex::backend::error("it failed on request");
}

class counted_memory final : public native::memory {
public:
    explicit counted_memory(std::unique_ptr<memory> real) : real_(std::move(real)) {
        ++current_plan->live_buffers;
    }
    ~counted_memory() override { --current_plan->live_buffers; }

    static const memory& real(const memory& counted) {
        return *static_cast<const counted_memory&>(counted).real_;
    }
    vex::detail::native_handle handle() const override { return real_->handle(); }
    std::byte* on_host() const override { return real_->on_host(); }

private:
    std::unique_ptr<memory> real_;
};

struct limited_function final : native::function {
    explicit limited_function(std::unique_ptr<function> found) : real(std::move(found)) {}

    native::function_limits limits() const override {
        native::function_limits lowered = real->limits();
        lowered.max_threads = std::min(lowered.max_threads, current_plan->max_threads);
        return lowered;
    }

    std::unique_ptr<function> real;
};

class limited_program final : public native::program {
public:
    explicit limited_program(std::unique_ptr<program> real) : real_(std::move(real)) {}

    std::unique_ptr<native::function> find(const std::string& name) const override {
        return std::make_unique<limited_function>(real_->find(name));
    }
    std::string binary() const override { return real_->binary(); }

private:
    std::unique_ptr<program> real_;
};

class faulty_stream final : public native::stream {
public:
    explicit faulty_stream(std::unique_ptr<stream> real) : real_(std::move(real)) {}

    std::unique_ptr<native::memory> allocate(std::size_t bytes, std::uint64_t flags, void* host) override {
        pass_or_fail(fault::allocation);
        return std::make_unique<counted_memory>(real_->allocate(bytes, flags, host));
    }
    std::unique_ptr<native::pinned_memory> allocate_pinned(std::size_t bytes) override {
        pass_or_fail(fault::allocation);
        return real_->allocate_pinned(bytes);
    }

    void write(const native::memory& to, std::size_t offset, std::size_t bytes, const void* host) override {
        pass_or_fail(fault::copy);
        real_->write(counted_memory::real(to), offset, bytes, host);
    }
    void read(const native::memory& from, std::size_t offset, std::size_t bytes, void* host) override {
        pass_or_fail(fault::copy);
        real_->read(counted_memory::real(from), offset, bytes, host);
    }
    void copy(const native::memory& from, std::size_t from_offset, const native::memory& to,
              std::size_t to_offset, std::size_t bytes) override {
        pass_or_fail(fault::copy);
        real_->copy(counted_memory::real(from), from_offset, counted_memory::real(to), to_offset, bytes);
    }
    void fill_zero(const native::memory& to, std::size_t offset, std::size_t bytes) override {
        pass_or_fail(fault::copy);
        real_->fill_zero(counted_memory::real(to), offset, bytes);
    }

    void launch(const native::function& kernel, const native::grid& shape,
                std::span<const native::argument> arguments) override {
        pass_or_fail(fault::launch);
        std::vector<native::argument> unwrapped(arguments.begin(), arguments.end());
        for (native::argument& each : unwrapped)
            if (each.buffer != nullptr) each.buffer = &counted_memory::real(*each.buffer);
        if (shape.threads[0] > current_plan->max_threads) throw vex::backend::error("the block is too large");
        real_->launch(*static_cast<const limited_function&>(kernel).real, shape, unwrapped);
    }

    std::unique_ptr<native::event> mark() override { return real_->mark(); }
    void flush() override { real_->flush(); }
    void finish() override { real_->finish(); }

private:
    std::unique_ptr<stream> real_;
};

class faulty_context final : public native::context {
public:
    explicit faulty_context(std::shared_ptr<context> real) : real_(std::move(real)) {}

    std::unique_ptr<native::stream> make_stream(std::uint64_t properties) override {
        return std::make_unique<faulty_stream>(real_->make_stream(properties));
    }
    std::unique_ptr<native::program> compile(const std::string& text, const std::string& options) override {
        pass_or_fail(fault::build);
        return std::make_unique<limited_program>(real_->compile(text, options));
    }
    std::unique_ptr<native::program> load(const std::string& binary, const std::string& options) override {
        pass_or_fail(fault::build);
        return std::make_unique<limited_program>(real_->load(binary, options));
    }

private:
    std::shared_ptr<context> real_;
};

class faulty_device final : public native::device {
public:
    explicit faulty_device(std::unique_ptr<device> real) : real_(std::move(real)), traits_(real_->traits()) {
        traits_.identity += " with faults";
        if (current_plan->max_threads < traits_.max_threads) traits_.understates_block_limits = false;
    }

    const vex::detail::device_traits& traits() const override { return traits_; }
    std::shared_ptr<native::context> make_context() const override {
        return std::make_shared<faulty_context>(real_->make_context());
    }

private:
    std::unique_ptr<device> real_;
    vex::detail::device_traits traits_;
};

} // namespace

queue_list make_faulty_queues(fault_plan& plan, std::size_t count) {
    static constexpr vex::backend::driver faulty{[] {
        auto devices = driver().find_devices();
        for (auto& device : devices)
            device = std::make_unique<faulty_device>(std::move(device));
        return devices;
    }};

    current_plan = &plan;
    const vex::device device = vex::backend::device_list(wanted_devices(), faulty).at(0);
    queue_list queues;
    while (queues.size() < count)
        queues.emplace_back(vex::backend::context(device));
    vex::set_partitioning(vex::equal_weights);
    vex::partition(1000, queues);
    vex::set_partitioning(vex::device_vector_perf);
    return queues;
}

} // namespace test
