// The stacks of compile options and program headers of one device.
#pragma once

#include <vexil/backend/build_options.hpp>
#include <vexil/compiled/base/digest.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace vex::detail {

struct build_texts {
    std::string options;
    std::string header;
    digest id;
};

class build_settings {
public:
    /// The same object for every handle to a device. It holds only text, and lasts as long as the process.
    static build_settings& of(const device_traits& device);

    std::shared_ptr<const build_texts> current() const;
    void push(build_stack stack, const std::string& text);
    void pop(build_stack stack);

private:
    std::vector<std::string>& entries(build_stack stack) {
        return stacks_.at(static_cast<std::size_t>(stack));
    }
    void refresh();

    mutable std::mutex mutex_;
    std::array<std::vector<std::string>, 2> stacks_;
    std::shared_ptr<const build_texts> current_;
    std::atomic<bool> was_ever_set_ = false; ///< until then, launches take no lock
};

} // namespace vex::detail
