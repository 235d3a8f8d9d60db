#include "progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace command {
namespace {

using namespace std::chrono_literals;

constexpr auto first_delay = 500ms;
constexpr auto frame_time = 100ms;
constexpr std::size_t bar_cells = 30;
constexpr std::size_t step_columns = 20;

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

progress_bar::progress_bar() {
    if (isatty(STDERR_FILENO) == 1) painter_ = std::thread(&progress_bar::paint_until_erased, this);
}

void progress_bar::begin(std::string step) {
    const std::scoped_lock lock(mutex_);
    step_ = std::move(step);
    done_ = total_ = 0;
}

void progress_bar::update(std::uint64_t done, std::uint64_t total) {
    const std::scoped_lock lock(mutex_);
    done_ = std::min(done, total);
    total_ = total;
}

void progress_bar::erase() {
    if (!is_enabled()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_erased_ = true;
    }
    erased_.notify_one();
    painter_.join();
}

/// Uses only carriage returns and spaces, which every terminal knows.
void progress_bar::paint_until_erased() {
    const auto start = std::chrono::steady_clock::now();
    std::size_t painted = 0;
    std::unique_lock lock(mutex_);
    while (!erased_.wait_for(lock, painted == 0 ? first_delay : frame_time, [&] { return is_erased_; })) {
        std::string text = line(
            std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start));
        painted = std::min(std::max(painted, text.size()), terminal_columns() - 1);
        text.resize(painted, ' ');
        std::fprintf(stderr, "\r%s", text.c_str());
    }
    if (painted > 0) std::fprintf(stderr, "\r%s\r", std::string(painted, ' ').c_str());
}

/// Without a total, a mark runs along the bar.
std::string progress_bar::line(std::chrono::milliseconds elapsed) const {
    std::string cells(bar_cells, ' ');
    std::string share;
    if (total_ == 0) {
        cells[static_cast<std::size_t>(elapsed / frame_time) % bar_cells] = '#';
    } else {
        std::fill_n(cells.begin(), bar_cells * done_ / total_, '#');
        share = std::to_string(100 * done_ / total_) + "%  ";
    }

    std::string text = step_;
    text.resize(step_columns, ' ');
    return text + '[' + cells + "] " + share + std::to_string(elapsed / 1s) + " s";
}

} // namespace command
