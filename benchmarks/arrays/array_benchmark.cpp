// Usage: array_benchmark cpu|gpu BITS
// Times work on arrays of up to 2^BITS floats. On the CPU it prints Markdown, beside OpenMP loops that also
// check the results. On a GPU it prints a line of JSON for each workload, which peers.py completes.
#include "arrays/loops.hpp"
#include "arrays/workloads.hpp"
#include "harness/duel.hpp"

#include <cmath>
#include <cstdio>
#include <iostream>
#include <string_view>

namespace {

template <class Numbers>
std::string listed(const Numbers& numbers, const char* between) {
    std::string text;
    for (const auto number : numbers)
        text += (text.empty() ? "" : between) + std::to_string(number);
    return text;
}

void print_beside_loops(unsigned bits) {
    const vex::Context device(vex::backend::cpu(), vex::Filter::Count(1));
    arrays::workloads work(device, bits);
    vex::vector<float> expected(device, work.input.size());
    const auto in = work.input.map();
    const auto out = expected.map();
    std::cout << device.device(0).name() << "; floats; microseconds\n\n"
              << "| Work | Spelling | Vexil | OpenMP loops | Ratio |\n| --- | --- | --: | --: | --: |\n";
    for (const arrays::workload& each : work.all) {
        const auto loops = [&] {
            return arrays::run_loops(each.kind, each.extents, each.axes.empty() ? 0 : each.axes.front(),
                                     arrays::window.data(), in.get(), out.get());
        };
        if (each.kind.starts_with("fold")) continue;
        work.output.clear();
        std::fill_n(out.get(), each.results, 0.0F);
        if (!loops()) continue;
        each.run();
        const auto found = work.output.map();
        const float cancelled = each.kind.ends_with("stencil") ? 1e-5F : 0;
        const auto is_close = [&](float a, float b) {
            return std::abs(a - b) <= 2e-3F * std::abs(b) + cancelled;
        };
        vex::precondition(std::equal(found.get(), found.get() + each.results, out.get(), is_close),
                          "Vexil and the loops differ on " + each.kind);

        const auto [ours, theirs] = duel(device, {each.run, loops}, 1);
        std::printf("| %s, %s%s | %s | %.0f | %.0f | %.2f |\n", each.kind.c_str(),
                    listed(each.extents, " x ").c_str(),
                    each.axes.empty() ? "" : (", along " + listed(each.axes, "")).c_str(),
                    each.spelling.c_str(), ours, theirs, theirs / ours);
    }
}

void print_for_peers([[maybe_unused]] unsigned bits) {
#ifdef VEXCL_BACKEND_CUDA
    const vex::Context device(vex::backend::cuda(), vex::Filter::Count(1));
    arrays::workloads work(device, bits);
    const vex::Reductor<double> sum(device);
    for (const arrays::workload& each : work.all) {
        work.output.clear();
        each.run();
        const double checksum =
            sum(vex::subrange(work.output, 0, each.results) * (vex::element_index() % 1021 + 1));
        std::printf(
            R"({"kind": "%s", "extents": [%s], "axes": [%s], "spelling": "%s", "time": %.1f, "checksum": %.17g})"
            "\n",
            each.kind.c_str(), listed(each.extents, ", ").c_str(), listed(each.axes, ", ").c_str(),
            each.spelling.c_str(), duel(device, {each.run, [] {}}, 1).front(), checksum);
    }
#else
    throw vex::error("this build has no CUDA backend");
#endif
}

} // namespace

int main(int argc, char** argv) try {
    vex::precondition(argc == 3, "usage: array_benchmark cpu|gpu BITS");
    const auto bits = static_cast<unsigned>(std::stoul(argv[2]));
    vex::precondition(bits % 2 == 0 && bits >= 16 && bits <= 34, "BITS must be even, from 16 to 34");
    (std::string_view(argv[1]) == "gpu" ? print_for_peers : print_beside_loops)(bits);
} catch (const std::exception& failure) {
    std::cerr << "array_benchmark: " << failure.what() << '\n';
    return 1;
}
