// The cosine of each pair of feature vectors, most alike first.
#include "samples.hpp"

#include <vexil/element_index.hpp>

#include <cmath>
#include <set>

struct score_pairs {
    VEX_MAP(float, int, (int, pair)(const float*, features)(int, documents)(int, length), {
        const int a = pair / documents, b = pair % documents;
        if (a >= b) return;
        float ab = 0, aa = 0, bb = 0;
        for (int k = 0; k < length; ++k) {
            const float x = features[a * length + k], y = features[b * length + k];
            ab += x * y;
            aa += x * x;
            bb += y * y;
        }
        emit(ab / sqrt(aa * bb), pair);
    });
    vex::greater<> compare;
};

void similarity(const vex::Context& ctx) {
    constexpr std::size_t documents = 40, length = 16;
    const std::vector<float> host = sample_numbers<float>(documents * length, 100);
    const vex::vector<float> features(ctx, host);
    const auto scores = vex::map_reduce(score_pairs(), vex::element_index(0, documents * documents),
                                        vex::replicate(features), documents, length);

    const auto dot = [&](std::size_t a, std::size_t b) {
        double sum = 0;
        for (std::size_t k = 0; k < length; ++k)
            sum += host[a * length + k] * host[b * length + k];
        return sum;
    };
    std::set<int> seen;
    float previous = 1;
    for (const auto& [score, pair] : scores) {
        const std::size_t a = pair / documents, b = pair % documents;
        expect(a < b && seen.insert(pair).second && score <= std::exchange(previous, score));
        expect(std::abs(score - dot(a, b) / std::sqrt(dot(a, a) * dot(b, b))) < 1e-5);
    }
    expect(seen.size() == documents * (documents - 1) / 2);
}
