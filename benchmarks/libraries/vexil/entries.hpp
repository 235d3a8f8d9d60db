// The work that Vexil does. Each family of rows is defined in the file of its name.
#pragma once

#include "harness/contender.hpp"

#include <vexil/backend/command_queue.hpp>

#include <string>

namespace bench {

struct vexil_entries {
    vex::backend::command_queue home; ///< holds the inputs, and passes its overrides on to each row
    std::string name;                 ///< of the place where they are

    contender operator()(const copy& work) const;
    contender operator()(const saxpy& work) const;
    contender operator()(const sum& work) const;
    contender operator()(const min_element& work) const;
    template <class T>
    contender operator()(const scan<T>& work) const;
    template <class Key, class T>
    contender operator()(const scan_by_key<Key, T>& work) const;
    template <class Key, class T>
    contender operator()(const reduce_by_key<Key, T>& work) const;
    contender operator()(const pipeline& work) const;
    template <class T>
    contender operator()(const exact_sum<T>& work) const;
    contender operator()(const exact_reduce_by_key& work) const;

    contender operator()(const axpy& work) const;
    contender operator()(const dot_product& work) const;
    contender operator()(const damped_wave& work) const;

    contender operator()(const upload& work) const;
    contender operator()(const download& work) const;
    contender operator()(const launches& work) const;

    template <class T>
    contender operator()(const sort_keys<T>& work) const;
    template <class Key, class Value>
    contender operator()(const sort_pairs<Key, Value>& work) const;
    contender operator()(const sort_by_comparator& work) const;
    contender operator()(const top_k& work) const;
    contender operator()(const segmented_sort& work) const;

    contender operator()(const copy_if& work) const;
    contender operator()(const stable_partition& work) const;
    contender operator()(const unique& work) const;
    contender operator()(const merge& work) const;
    contender operator()(const lower_bound& work) const;
    contender operator()(const histogram& work) const;
    contender operator()(const segmented_reduce& work) const;
    contender operator()(const reduce_by_group& work) const;

    template <class T>
    contender operator()(const sparse_product<T>& work) const;
    contender operator()(const multivector_saxpy& work) const;
    contender operator()(const stencil& work) const;

    contender operator()(const bfs& work) const;
    contender operator()(const components& work) const;
    contender operator()(const pagerank& work) const;
    template <class T>
    contender operator()(const rank_iteration<T>& work) const;
    contender operator()(const shortest_paths& work) const;
    contender operator()(const core_numbers& work) const;
    contender operator()(const strong_components& work) const;
    contender operator()(const betweenness& work) const;
    contender operator()(const louvain& work) const;
};

} // namespace bench
