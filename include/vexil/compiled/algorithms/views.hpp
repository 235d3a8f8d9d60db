// The compiled side of eval, permutations and the stencils of vectors.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace vex::detail {

/// Evaluates each item once, and stores nothing. `where`, if given, says which queue takes which items.
void evaluate(term value, const std::optional<layout>& where = {});

/// The queues of the first operand that has any, and the size of the first that has one.
std::pair<queue_list, std::size_t> properties_of(const term& items);

/// Says that the operands from `first` on are a permutation's index and source. For a checked one it adds the
/// size of the source.
void note_permuted(const collector& into, std::size_t first, const expr_node& permutation);
expr permutation_structure(const type_ref& type, const expr& index, const expr& source);

/// Runs a reduction, and blocks. It checks nothing unless both terms have a size.
void require_indices_within(const term& index, const term& source);

/// A vector that is made only once the call's layout is known. It has the size of `inputs` if those have one.
void add_computed_vector(const collector& into, const type_ref& item, const term& inputs,
                         std::function<vector_storage(const layout&)> compute);

/// Each partition of the result has all the items.
vector_storage replicate(term items);
void add_replica(const collector& into, const type_ref& item, const vector_storage& copies);

/// The items that a stencil reads for one result.
struct window {
    unsigned width = 0;
    unsigned before = 0; ///< how many of them precede the current item
};

struct stencil_weights {
    stencil_weights(const queue_list& queues, type_ref weight, const void* values, std::size_t count,
                    std::size_t center);

    type_ref type;
    window around;
    vector_storage copies; ///< each partition holds them all
};

/// A sum with weights of that type, or else a function of the window.
expr stencil_structure(const type_ref& type, const type_ref& weight, const function_ref& function = {});

/// A source that is not a vector of `type` is stored in one before the kernel runs. `weights` is null for a
/// function.
void add_stencil_operands(const collector& into, const type_ref& type, term source, window around,
                          const stencil_weights* weights);

} // namespace vex::detail
