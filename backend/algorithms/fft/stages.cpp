#include "algorithms/fft/stages.hpp"

#include "algorithms/fft/radices.hpp"
#include "algorithms/fft/roots.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "launch/tuning.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace vex::detail {
namespace {

constexpr std::size_t bank_row_bytes = 128;
constexpr std::size_t sector_bytes = 32;
constexpr std::size_t unit_registers = 65'536;

// More than this leaves a CPU's second cache before the next stage reads it.
constexpr std::size_t cached_cell_bytes = std::size_t{640} << 10;

class fft_kernel_maker {
public:
    fft_kernel_maker(const pass_form& form, const fft_limits& limits) : form_(form), limits_(limits) {
        made_.length = form.length();
        made_.padded =
            best_padded(made_.length, form.neighbours > 1 ? limits.longest_column : limits.longest_row,
                        limits.largest_radix);
        made_.is_paired = form.is_paired();
    }

    fft_kernel make() {
        std::vector<unsigned> radices = radices_of(made_.padded, limits_.largest_radix);
        if (limits_.lanes == 0) add_copying_stages(radices);
        add_stages(radices);
        if (limits_.lanes == 0)
            shape_tile();
        else
            shape_chunk();
        define_form();
        define_stages();
        return made_;
    }

private:
    void define(std::string_view name, const auto& value) {
        made_.macros += formatted("#define {} {}\n", name, value);
    }
    void define_flag(std::string_view name, bool holds) { define(name, holds ? 1 : 0); }

    std::size_t number_bytes() const { return 2 * limits_.real_bytes; }
    std::size_t butterflies_of(const fft_stage& stage) const { return made_.padded / stage.radix; }
    bool ends_where_it_began() const { return form_.filters || made_.padded != made_.length; }

    /// Where so few threads share a row that each would touch memory of its own, a stage of radix 1 moves it.
    void add_copying_stages(std::vector<unsigned>& radices) const {
        const auto is_scattered = [&](unsigned radix) {
            return radix > 2 && made_.padded / radix * number_bytes() < sector_bytes;
        };
        const bool reorders_last = form_.is_in_rows(form_.filters ? spectrum_side : target_side);
        if (reorders_last && made_.padded == made_.length && is_scattered(radices.back()))
            radices.push_back(1);
        if (form_.is_in_rows(source_side) && is_scattered(radices.front()))
            radices.insert(radices.begin(), 1);
    }

    void add_stages(const std::vector<unsigned>& radices) {
        hasher id;
        fft_stage next;
        for (const unsigned radix : radices) {
            next.radix = radix;
            next.factor = butterfly_rows(radix);
            next.is_coprime = std::gcd(next.factor, radix / next.factor) == 1;
            made_.stages.push_back(next);
            next.roots += radix;
            if (next.span > 1) next.twiddles += (radix - 1) * next.span;
            next.span *= radix;
            id.add(radix);
        }
        made_.pair_roots = next.twiddles;
        made_.chirp = made_.pair_roots + (made_.is_paired ? made_.length + 1 : 0);
        made_.chirp_spectrum = made_.chirp + made_.padded;
        made_.table_id = id.add(made_.length).add(made_.chirp).add(limits_.real_bytes).finish();
    }

    void shape_chunk() {
        std::size_t pitch = 1;
        for (fft_stage& stage : made_.stages) {
            stage.pitch = pitch;
            pitch = (pitch * stage.radix) | 1;
        }
        const std::size_t cells = pitch + 1;
        const std::size_t turns = 33 + made_.length / 16;
        const std::size_t room = std::min(limits_.shared_bytes, cached_cell_bytes);
        made_.lines = made_.pack =
            std::bit_floor(clamped(room / ((cells + turns) * number_bytes()), 1, limits_.lanes));
        define("LANES", made_.lines);
        define("CELLS", cells);
    }

    void shape_tile() {
        for (fft_stage& stage : made_.stages)
            stage.across = !form_.is_in_rows(source_side);
        if (made_.stages.size() > 1 && !ends_where_it_began())
            made_.stages.back().across = !form_.is_in_rows(target_side);

        const std::size_t held = std::max<std::size_t>(limits_.thread_numbers, most_radix());
        const std::size_t item_bytes =
            form_.from_reals || form_.to_reals ? limits_.real_bytes : number_bytes();
        const std::size_t wanted = std::max(limits_.block_threads * held / made_.padded,
                                            std::min(limits_.column_bytes / item_bytes, form_.neighbours));
        made_.lines = clamped(std::min(wanted, limits_.longest_row / made_.padded), 1, 1024);
        if (form_.neighbours > 1) made_.lines = std::bit_floor(made_.lines);
        while (made_.lines > 1 && (!fits_shared_memory() || threads_for(held) > limits_.most_threads))
            made_.lines /= 2;
        made_.threads = clamped(threads_for(held), 1, limits_.most_threads);
        for (fft_stage& stage : made_.stages)
            stage.rounds = divide_up(made_.lines * butterflies_of(stage), made_.threads);

        const bool has_real_rows = (!form_.from_reals || form_.is_in_rows(source_side)) &&
                                   (!form_.to_reals || form_.is_in_rows(target_side));
        made_.pack = made_.is_paired && has_real_rows && form_.window_sides == 0 ? 2 : 1;
        lay_out_cells();
        define_residence();
    }

    unsigned most_radix() const { return std::ranges::max(made_.stages, {}, &fft_stage::radix).radix; }

    std::size_t threads_for(std::size_t held) const {
        std::size_t threads = 1;
        for (const fft_stage& stage : made_.stages)
            threads = std::max(threads, divide_up(made_.lines * butterflies_of(stage), held / stage.radix));
        return round_up(threads, warp_threads);
    }

    std::size_t shared_turns() const {
        const fft_stage& result = ends_where_it_began() ? made_.stages.front() : made_.stages.back();
        return form_.turns ? made_.lines * result.radix : 1;
    }

    std::size_t cell_room() const {
        return limits_.shared_bytes - std::min(limits_.shared_bytes, shared_turns() * number_bytes() + 256);
    }
    bool fits_shared_memory() const {
        return made_.lines * (made_.padded + 1) * limits_.real_bytes <= cell_room();
    }

    void lay_out_cells() {
        const std::size_t whole_bytes = made_.lines * made_.padded * number_bytes();
        const bool splits =
            whole_bytes > std::size_t{limits_.whole_cells_kib} << 10 || whole_bytes * 9 / 8 > cell_room();
        const std::size_t cell_bytes = splits ? limits_.real_bytes : number_bytes();
        std::size_t cells = 1;
        for (std::size_t s = 0; s < made_.stages.size(); ++s) {
            if (s + 1 == made_.stages.size() && !(form_.from_reals && made_.is_paired)) break;
            choose_gaps(s, bank_row_bytes / cell_bytes, cell_room() / cell_bytes / made_.lines);
            cells = std::max(cells, made_.lines * made_.stages[s].pitch);
        }
        made_.shared_bytes = round_up(shared_turns() * number_bytes() + cells * cell_bytes, 16);
        define("LANES", 1);
        define("LINES", made_.lines);
        define("CELLS", cells);
        define("SHARED_TURNS", shared_turns());
        define_flag("SPLITS_CELLS", splits);
    }

    /// How many turns the first threads need to reach one cell each, which `cell_at(line, butterfly)` gives.
    std::size_t bank_turns(const fft_stage& stage, std::size_t banks, const auto& cell_at) const {
        const std::size_t butterflies = butterflies_of(stage);
        const std::size_t threads = std::min<std::size_t>(made_.lines * butterflies, 128);
        std::size_t turns = 0;
        for (std::size_t first = 0; first < threads; first += banks) {
            std::array<unsigned, 32> visits{};
            for (std::size_t n = first; n < std::min(first + banks, threads); ++n)
                ++visits[(stage.across ? cell_at(n % made_.lines, n / made_.lines)
                                       : cell_at(n / butterflies, n % butterflies)) %
                         banks];
            turns += std::ranges::max(visits);
        }
        return turns;
    }

    /// Finds the layout after stage s in which the fewest threads meet at a bank. See cell_of in
    /// kernels/block/fft_lines.cl. After the last stage, the points only change places with their partners.
    void choose_gaps(std::size_t s, std::size_t banks, std::size_t longest_pitch) {
        fft_stage& stage = made_.stages[s];
        const bool is_last = s + 1 == made_.stages.size();
        const fft_stage& reader = made_.stages[!is_last ? s + 1 : made_.padded == made_.length ? s : 0];
        const std::size_t joined = stage.span * stage.radix;
        const std::size_t widest_gap = is_last ? 0 : std::min(banks - 1, (joined + 2) / 8);
        std::size_t fewest = ~std::size_t{0};
        for (std::size_t gap = 0; gap <= widest_gap; ++gap) {
            const std::size_t line = made_.padded / joined * (joined + gap);
            const std::size_t end = std::min(line + std::min(banks, line / 4 + 2), longest_pitch + 1);
            for (std::size_t pitch = line; pitch < end; ++pitch) {
                const auto input = [&](std::size_t l, std::size_t j) {
                    return l * pitch + j + j / joined * gap;
                };
                const auto output = [&](std::size_t l, std::size_t j) {
                    return l * pitch + j / stage.span * (joined + gap) + j % stage.span;
                };
                const std::size_t turns =
                    bank_turns(reader, banks, input) + (is_last ? 0 : bank_turns(stage, banks, output));
                if (turns >= fewest) continue;
                fewest = turns;
                stage.gap = gap;
                stage.pitch = pitch;
            }
        }
    }

    /// Asks for as many blocks on a compute unit as leave each thread the registers that it needs.
    void define_residence() {
        std::size_t held = 1;
        for (const fft_stage& stage : made_.stages)
            held = std::max(held, stage.rounds * stage.radix);
        const std::size_t copies = made_.is_paired && form_.from_reals ? 2 : 1;
        const std::size_t registers =
            round_up((copies * held * number_bytes() + limits_.spare_registers * limits_.real_bytes) / 4, 8);
        define("HELD", held);
        define("RESIDENT_BLOCKS", clamped(unit_registers / (made_.threads * registers), 1,
                                          std::min(16U, std::max(1U, 1024 / made_.threads))));
    }

    void define_form() {
        define("POINTS", form_.points);
        define("PADDED", made_.padded);
        define("DIGITS", form_.digits);
        define("ROW_SIDES", form_.row_sides);
        define("WINDOW_SIDES", form_.window_sides);
        define("FOLDED_SIDES", form_.folded_sides);
        define_flag("FROM_REALS", form_.from_reals);
        define_flag("TO_REALS", form_.to_reals);
        define_flag("FILTERS", form_.filters);
        define_flag("TURNS", form_.turns);
        define("PAIR_ROOTS", made_.pair_roots);
        define("CHIRP", made_.chirp);
        define("CHIRP_SPECTRUM", made_.chirp_spectrum);
    }

    std::string spelled(long double number) const {
        return limits_.real_bytes == sizeof(float) ? formatted("{:a}f", static_cast<float>(number))
                                                   : formatted("{:a}", static_cast<double>(number));
    }

    void define_stages() {
        std::vector<std::string> rows;
        std::vector<std::string> roots;
        std::vector<std::string> later;
        bool has_odd_factors = false;
        for (const fft_stage& s : made_.stages) {
            if (!rows.empty()) later.push_back(formatted("DO({})", rows.size()));
            rows.push_back(formatted("{{{}, {}, {:d}, {}, {}, {}, {}, {:d}, {}, {}}}", s.radix, s.factor,
                                     s.is_coprime, s.span, s.roots, s.twiddles, s.rounds, s.across, s.gap,
                                     s.pitch));
            for (unsigned k = 0; k < s.radix; ++k) {
                const exact_complex root = root_of_unity(k, s.radix);
                roots.push_back(formatted("{{{}, {}}}", spelled(root.real()), spelled(root.imag())));
            }
            has_odd_factors = has_odd_factors || !std::has_single_bit(s.radix);
        }
        define("STAGES", rows.size());
        define("STAGE_TABLE", join(rows, ", "));
        define("ROOT_TABLE", join(roots, ", "));
        define("LATER_STAGES(DO)", join(later, " "));
        define("LATER_STAGES_BACKWARDS(DO)", join(std::vector(later.rbegin(), later.rend()), " "));
        define("MOST_RADIX", most_radix());
        define_flag("HAS_ODD_FACTORS", has_odd_factors);
        define_flag("COMPOSES_TWIDDLES", limits_.composes != 0);
    }

    const pass_form& form_;
    const fft_limits& limits_;
    fft_kernel made_;
};

} // namespace

std::shared_ptr<const fft_kernel> fft_kernel_for(const pass_form& form, const fft_limits& limits) {
    hasher id;
    limits.hash(id);
    id.add(form.points).add(form.from_reals).add(form.to_reals).add(form.filters).add(form.turns);
    id.add(form.row_sides)
        .add(form.window_sides)
        .add(form.folded_sides)
        .add(form.digits)
        .add(form.neighbours);
    return memoised([&] { return std::make_shared<const fft_kernel>(fft_kernel_maker(form, limits).make()); },
                    id.finish());
}

} // namespace vex::detail
