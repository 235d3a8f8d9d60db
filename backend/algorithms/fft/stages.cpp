#include "algorithms/fft/stages.hpp"

#include "algorithms/fft/block_shapes.hpp"
#include "algorithms/fft/radices.hpp"
#include "algorithms/fft/roots.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace vex::detail {
namespace {

/// Where so few threads share a row that each would touch a sector of its own, a stage of radix 1 moves it.
void add_copying_stages(std::vector<unsigned>& radices, const pass_form& form, const fft_kernel& kernel,
                        std::size_t real_bytes) {
    constexpr std::size_t sector_bytes = 32;
    const auto is_scattered = [&](unsigned radix) {
        return radix > 2 && kernel.padded / radix * 2 * real_bytes < sector_bytes;
    };
    if (form.is_in_rows(form.filters ? spectrum_side : target_side) && is_scattered(radices.back()))
        radices.push_back(1);
    if (form.is_in_rows(source_side) && is_scattered(radices.front())) radices.insert(radices.begin(), 1);
}

void add_stages(fft_kernel& kernel, const std::vector<unsigned>& radices, std::size_t real_bytes) {
    hasher id;
    fft_stage next;
    for (const unsigned radix : radices) {
        next.radix = radix;
        next.factor = butterfly_rows(radix);
        next.is_coprime = std::gcd(next.factor, radix / next.factor) == 1;
        kernel.stages.push_back(next);
        next.roots += radix;
        if (next.span > 1) next.twiddles += (radix - 1) * next.span;
        next.span *= radix;
        id.add(radix);
    }
    kernel.pair_roots = next.twiddles;
    kernel.chirp = kernel.pair_roots + (kernel.is_paired ? kernel.length + 1 : 0);
    kernel.chirp_spectrum = kernel.chirp + kernel.padded;
    kernel.table_id = id.add(kernel.length).add(kernel.chirp).add(real_bytes).finish();
}

std::string fft_constants(const fft_kernel& kernel, const pass_form& form, const fft_limits& limits) {
    const auto has_odd_factor = [](const fft_stage& stage) { return !std::has_single_bit(stage.radix); };
    const std::initializer_list<std::pair<const char*, std::size_t>> constants{
        {"POINTS", form.points},
        {"FROM_REALS", form.from_reals},
        {"TO_REALS", form.to_reals},
        {"FILTERS", form.filters},
        {"TURNS", form.turns},
        {"ROW_SIDES", form.row_sides},
        {"WINDOW_SIDES", form.window_sides},
        {"FOLDED_SIDES", form.folded_sides},
        {"DIGITS", form.digits},
        {"PADDED", kernel.padded},
        {"STAGES", kernel.stages.size()},
        {"MOST_RADIX", kernel.most_radix()},
        {"HAS_ODD_FACTORS", std::ranges::any_of(kernel.stages, has_odd_factor)},
        {"COMPOSED_SPAN", limits.composed_span > 0 ? limits.composed_span : kernel.padded},
        {"PAIR_ROOTS", kernel.pair_roots},
        {"CHIRP", kernel.chirp},
        {"CHIRP_SPECTRUM", kernel.chirp_spectrum},
        {"LINES", kernel.lines},
        {"LANES", limits.lanes > 0 ? kernel.lines : 1},
        {"CELLS", kernel.cells},
        {"HELD", kernel.held},
        {"RESIDENT_BLOCKS", kernel.resident_blocks},
        {"SPLITS_CELLS", kernel.splits_cells},
        {"SHARED_TURNS", kernel.shared_turns}};
    std::string text;
    for (const auto& [name, value] : constants)
        text += formatted("#define {} {}\n", name, value);
    return text;
}

std::string stage_tables(const fft_kernel& kernel, std::size_t real_bytes) {
    const auto spelled = [&](long double number) {
        return real_bytes == sizeof(float) ? formatted("{:a}f", static_cast<float>(number))
                                           : formatted("{:a}", static_cast<double>(number));
    };
    std::vector<std::string> rows;
    std::vector<std::string> roots;
    std::vector<std::string> later;
    for (const fft_stage& s : kernel.stages) {
        if (!rows.empty()) later.push_back(formatted("DO({})", rows.size()));
        rows.push_back(formatted("{{{}, {}, {:d}, {}, {}, {}, {}, {:d}, {}, {}}}", s.radix, s.factor,
                                 s.is_coprime, s.span, s.roots, s.twiddles, s.rounds, s.across, s.gap,
                                 s.pitch));
        for (unsigned k = 0; k < s.radix; ++k) {
            const exact_complex root = root_of_unity(k, s.radix);
            roots.push_back(formatted("{{{}, {}}}", spelled(root.real()), spelled(root.imag())));
        }
    }
    return formatted("#define STAGE_TABLE {}\n#define ROOT_TABLE {}\n"
                     "#define LATER_STAGES(DO) {}\n#define LATER_STAGES_BACKWARDS(DO) {}\n",
                     join(rows, ", "), join(roots, ", "), join(later, " "),
                     join(std::vector(later.rbegin(), later.rend()), " "));
}

fft_kernel make_fft_kernel(const pass_form& form, const fft_limits& limits) {
    fft_kernel kernel;
    kernel.length = form.length();
    kernel.is_paired = form.is_paired();
    kernel.goes_back = form.filters || !has_butterflies(kernel.length);

    // A thread that pairs reals holds its numbers twice, and has as little room as one that goes back.
    const unsigned largest_radix =
        (kernel.goes_back || kernel.is_paired ? limits.round_trip : limits.one_way).largest_radix;
    kernel.padded = best_padded(
        kernel.length, form.neighbours > 1 ? limits.longest_column : limits.longest_row, largest_radix);

    std::vector<unsigned> radices = radices_of(kernel.padded, largest_radix);
    if (limits.lanes == 0) add_copying_stages(radices, form, kernel, limits.real_bytes);
    add_stages(kernel, radices, limits.real_bytes);
    if (limits.lanes == 0)
        shape_fft_tile(kernel, form, limits);
    else
        shape_fft_chunk(kernel, limits);
    kernel.macros = fft_constants(kernel, form, limits) + stage_tables(kernel, limits.real_bytes);
    return kernel;
}

} // namespace

unsigned fft_kernel::most_radix() const {
    return std::ranges::max(stages, {}, &fft_stage::radix).radix;
}

std::shared_ptr<const fft_kernel> fft_kernel_for(const pass_form& form, const fft_limits& limits) {
    hasher id;
    limits.hash(id);
    id.add(form.points).add(form.from_reals).add(form.to_reals).add(form.filters).add(form.turns);
    id.add(form.row_sides)
        .add(form.window_sides)
        .add(form.folded_sides)
        .add(form.digits)
        .add(form.neighbours);
    return memoised([&] { return std::make_shared<const fft_kernel>(make_fft_kernel(form, limits)); },
                    id.finish());
}

} // namespace vex::detail
