#include "harness/results_file.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>
#include <stdexcept>

namespace bench {

void append_result(const std::string& path, const lineup& field, const row& measured) {
    const auto rounded = [](double microseconds) { return std::round(100 * microseconds) / 100; };
    nlohmann::ordered_json times = nlohmann::ordered_json::object();
    nlohmann::ordered_json failures = nlohmann::ordered_json::object();
    for (std::size_t i = 0; i < field.libraries.size(); ++i) {
        const outcome& result = measured.outcomes[i];
        if (!result.failure.empty())
            failures[field.libraries[i].name] = result.failure;
        else if (result.microseconds)
            times[field.libraries[i].name] = rounded(*result.microseconds);
    }
    const nlohmann::ordered_json line{{"version", 2},
                                      {"device", field.device},
                                      {"family", measured.family},
                                      {"work", measured.work},
                                      {"fair", measured.fair},
                                      {"items", measured.size},
                                      {"floor", rounded(measured.floor_microseconds)},
                                      {"microseconds", times},
                                      {"failures", failures}};
    if (!(std::ofstream(path, std::ios::app)
          << line << std::endl)) // NOLINT(performance-avoid-endl): to see a full disk
        throw std::runtime_error("cannot write " + path);
}

} // namespace bench
