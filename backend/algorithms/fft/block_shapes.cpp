#include "algorithms/fft/block_shapes.hpp"

#include "launch/tuning.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

constexpr std::size_t bank_row_bytes = 128;
constexpr std::size_t unit_registers = 65'536;

// Columns are split from here on. They exchange less, and gain more from a further block beside them.
constexpr std::size_t whole_column_bytes = std::size_t{48} << 10;

// More than this leaves a CPU's second cache before the next stage reads it.
constexpr std::size_t cached_cell_bytes = std::size_t{640} << 10;

class fft_tile_shaper {
public:
    fft_tile_shaper(fft_kernel& kernel, const pass_form& form, const fft_limits& limits)
        : kernel_(kernel), stages_(kernel.stages), form_(form), limits_(limits),
          number_bytes_(2 * limits.real_bytes) {}

    void shape() {
        for (fft_stage& stage : stages_)
            stage.across = !form_.is_in_rows(source_side);
        if (stages_.size() > 1 && !kernel_.goes_back) stages_.back().across = !form_.is_in_rows(target_side);

        kernel_.lines = wanted_lines();
        while (kernel_.lines > 1 &&
               (line_room(limits_.real_bytes) <= kernel_.padded || wanted_threads() > limits_.most_threads))
            kernel_.lines /= 2;
        kernel_.threads = clamped(wanted_threads(), 1, limits_.most_threads);
        for (fft_stage& stage : stages_) {
            stage.rounds = divide_up(kernel_.lines * butterflies_of(stage), kernel_.threads);
            kernel_.held = std::max(kernel_.held, stage.rounds * stage.radix);
        }

        const bool has_real_rows = (!form_.from_reals || form_.is_in_rows(source_side)) &&
                                   (!form_.to_reals || form_.is_in_rows(target_side));
        kernel_.pack = kernel_.is_paired && has_real_rows && form_.window_sides == 0 ? 2 : 1;
        kernel_.resident_blocks = resident_blocks();
        lay_out_cells();
    }

private:
    std::size_t butterflies_of(const fft_stage& stage) const { return kernel_.padded / stage.radix; }
    const fft_effort& effort() const { return kernel_.goes_back ? limits_.round_trip : limits_.one_way; }
    bool meets_partners() const { return form_.from_reals && kernel_.is_paired; }

    /// Columns are twice as wide as they must be if that is cheap. A round trip makes do with half.
    unsigned wanted_lines() const {
        const auto lines_within = [&](std::size_t numbers) {
            return std::max<std::size_t>(numbers / kernel_.padded, 1);
        };
        if (form_.neighbours == 1) return clamped(lines_within(effort().least_numbers), 1, 1024);
        const std::size_t width =
            limits_.column_bytes / (form_.from_reals || form_.to_reals ? limits_.real_bytes : number_bytes_);
        const std::size_t wide =
            kernel_.goes_back ? width / 2 : std::clamp(lines_within(limits_.usual_numbers), width, 2 * width);
        const std::size_t lines =
            std::max(lines_within(limits_.one_way.least_numbers), std::min(wide, form_.neighbours));
        return std::bit_floor(clamped(std::min(lines, lines_within(limits_.longest_row)), 1, 1024));
    }

    std::size_t wanted_threads() const {
        const std::size_t held = std::max(effort().thread_numbers, kernel_.most_radix());
        std::size_t threads = 1;
        for (const fft_stage& stage : stages_)
            threads = std::max(threads, divide_up(kernel_.lines * butterflies_of(stage), held / stage.radix));
        return round_up(threads, warp_threads);
    }

    /// As many as leave each thread the registers that it needs. A few spills cost less than a lone block,
    /// which leaves memory idle while it computes.
    unsigned resident_blocks() const {
        const std::size_t numbers = (meets_partners() ? 2 : 1) * kernel_.held * number_bytes_ / 4;
        const std::size_t wanted = round_up(numbers + effort().spare_registers, 8);
        const std::size_t each = unit_registers / kernel_.threads;
        const bool two_nearly_fit = each / 2 >= 128 && each / 2 >= 2 * numbers;
        return clamped(std::max<std::size_t>(each / wanted, two_nearly_fit ? 2 : 1), 1,
                       clamped(1024 / kernel_.threads, 1, 16));
    }

    std::size_t shared_turns() const {
        return form_.turns ? kernel_.lines * (kernel_.goes_back ? stages_.front() : stages_.back()).radix : 1;
    }

    /// The cells of that size that a line can have. A driver keeps a few bytes for itself.
    std::size_t line_room(std::size_t cell_bytes) const {
        const std::size_t taken = std::min(limits_.shared_bytes, shared_turns() * number_bytes_ + 256);
        return (limits_.shared_bytes - taken) / cell_bytes / kernel_.lines;
    }

    void lay_out_cells() {
        const std::size_t most_whole =
            form_.neighbours == 1 ? std::size_t{limits_.whole_row_kib} << 10 : whole_column_bytes;
        kernel_.splits_cells = kernel_.lines * kernel_.padded * number_bytes_ > most_whole ||
                               line_room(number_bytes_) < kernel_.padded * 9 / 8;
        const std::size_t cell_bytes = kernel_.splits_cells ? limits_.real_bytes : number_bytes_;
        for (std::size_t s = 0; s + (meets_partners() ? 0 : 1) < stages_.size(); ++s) {
            choose_gaps(s, bank_row_bytes / cell_bytes, line_room(cell_bytes));
            kernel_.cells = std::max(kernel_.cells, kernel_.lines * stages_[s].pitch);
        }
        kernel_.shared_turns = shared_turns();
        kernel_.shared_bytes = round_up(shared_turns() * number_bytes_ + kernel_.cells * cell_bytes, 16);
    }

    /// How many cycles the first threads need to reach one cell each, which `cell_at(line, butterfly)` gives.
    std::size_t bank_cycles(const fft_stage& stage, std::size_t banks, const auto& cell_at) const {
        const std::size_t butterflies = butterflies_of(stage);
        const std::size_t threads = std::min<std::size_t>(kernel_.lines * butterflies, 128);
        std::size_t cycles = 0;
        for (std::size_t first = 0; first < threads; first += banks) {
            std::array<unsigned, 32> visits{};
            for (std::size_t n = first; n < std::min(first + banks, threads); ++n) {
                const std::size_t cell = stage.across ? cell_at(n % kernel_.lines, n / kernel_.lines)
                                                      : cell_at(n / butterflies, n % butterflies);
                ++visits[cell % banks];
            }
            cycles += std::ranges::max(visits);
        }
        return cycles;
    }

    /// Finds the layout after stage s in which the fewest threads meet at a bank. See cell_of, in
    /// kernels/block/fft_lines.cl. After the last stage, the points only meet their partners.
    void choose_gaps(std::size_t s, std::size_t banks, std::size_t longest_pitch) {
        fft_stage& stage = stages_[s];
        const bool is_last = s + 1 == stages_.size();
        const fft_stage& reader = stages_[!is_last ? s + 1 : kernel_.is_chirped() ? 0 : s];
        const std::size_t joined = stage.span * stage.radix;
        const std::size_t widest_gap = is_last ? 0 : std::min(banks - 1, (joined + 2) / 8);
        std::size_t fewest = ~std::size_t{0};
        for (std::size_t gap = 0; gap <= widest_gap; ++gap) {
            const std::size_t line = kernel_.padded / joined * (joined + gap);
            const std::size_t end = std::min(line + std::min(banks, line / 4 + 2), longest_pitch + 1);
            for (std::size_t pitch = line; pitch < end; ++pitch) {
                const auto input = [&](std::size_t l, std::size_t j) {
                    return l * pitch + j + j / joined * gap;
                };
                const auto output = [&](std::size_t l, std::size_t j) {
                    return l * pitch + j / stage.span * (joined + gap) + j % stage.span;
                };
                const std::size_t cycles =
                    bank_cycles(reader, banks, input) + (is_last ? 0 : bank_cycles(stage, banks, output));
                if (cycles >= fewest) continue;
                fewest = cycles;
                stage.gap = gap;
                stage.pitch = pitch;
            }
        }
    }

    fft_kernel& kernel_;
    std::vector<fft_stage>& stages_;
    const pass_form& form_;
    const fft_limits& limits_;
    std::size_t number_bytes_;
};

} // namespace

void shape_fft_tile(fft_kernel& kernel, const pass_form& form, const fft_limits& limits) {
    fft_tile_shaper(kernel, form, limits).shape();
}

void shape_fft_chunk(fft_kernel& kernel, const fft_limits& limits) {
    std::size_t pitch = 1;
    for (fft_stage& stage : kernel.stages) {
        stage.pitch = pitch;
        pitch = (pitch * stage.radix) | 1;
    }
    kernel.cells = pitch + 1;
    const std::size_t most_turns = 33 + kernel.length / 16;
    const std::size_t lane_bytes = (kernel.cells + most_turns) * 2 * limits.real_bytes;
    kernel.lines = kernel.pack = std::bit_floor(
        clamped(std::min(limits.shared_bytes, cached_cell_bytes) / lane_bytes, 1, limits.lanes));
}

} // namespace vex::detail
