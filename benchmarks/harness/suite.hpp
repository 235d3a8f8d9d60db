// The rows of the tables.
#pragma once

#include "harness/workloads.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace bench {

/// A row that is unfair to the peers stays in the tables, and out of the means.
enum class fairness {
    fair,
    unfair_to_cub, ///< it has no call that is made for this work
    unfair         ///< the data favour Vexil
};

class row_visitor {
public:
    using function = std::function<void(const std::string& name, const workload& work, fairness)>;

    explicit row_visitor(function visit) : visit_(std::move(visit)) {}

    void operator()(const std::string& name, const workload& work, fairness standing = fairness::fair) const {
        visit_(name, work, standing);
    }

private:
    function visit_;
};

/// Every row is in one family.
std::vector<std::string> family_names();

/// Visits a family's rows at one size. A workload's inputs last only until the visit returns.
void for_each_row(const std::string& family, std::size_t size, const row_visitor::function& visit);

} // namespace bench
