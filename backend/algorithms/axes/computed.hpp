// Arrays whose items take kernels of their own: folds, correlations, products. In a term, each is a leaf
// whose operand only has a size until the call computes it.
#pragma once

#include "algorithms/axes/shapes.hpp"

namespace vex::detail {

/// An assignment whose terms are dissolved.
struct array_call {
    queue_list queues;
    array_shape shape;
    std::size_t size;
};

class computed_array : public preparation {
public:
    computed_array(type_ref item, array_shape extents, std::vector<term> read);

    /// Null if the operand is no such array.
    static const computed_array* of(const operand& bound);

    /// Adds a leaf's operand that stands for the array.
    static void add(const collector& into, std::shared_ptr<const computed_array> array);

    /// The vector has the result_layout, and shares no memory with the inputs.
    virtual void compute(const vector_storage& result) const = 0;

    /// Does a whole assignment, to one vector, in whose value the array stands; or returns false, having done
    /// nothing. By default it does those in which the array is the value, and can be computed into the
    /// target.
    virtual bool store_fused(const term& target, const term& value, const array_call& call) const;

    /// The same array with wider items, if it has sums that would lose digits on their way to that output.
    virtual std::shared_ptr<const computed_array> widened_for(const type_info& /*output*/) const {
        return nullptr;
    }

    /// Whether one result can serve for both.
    virtual bool is_same_as(const computed_array& other) const { return this == &other; }

    virtual layout result_layout() const { return row_layout(queues, shape); }

    void prepare(operand& bound, const layout& call) const final;
    bool reads(const vector_storage& items) const;

    type_ref type;
    array_shape shape;
    std::vector<term> inputs;
    queue_list queues; ///< of the inputs; none if those have none

protected:
    ~computed_array() = default;

    /// The value, made ready, with `item` in the places of this array, unless they are not its own or the
    /// target is in the way. The call has the array's size.
    std::optional<term> rest_of(const term& target, const term& value, const term& item,
                                const array_call& call) const;
};

/// Those of the first operand that has any.
queue_list queues_in(const term& items);

/// Computes each of the term's arrays once. `spare` queues serve those that read no vector.
void compute_arrays(term& items, const queue_list& spare = {});

/// Makes the term's sums as wide as their output.
term with_wide_sums(const term& items, const type_info& output);

/// Whether two terms have the same items because they have the same structure and data.
bool are_same(const term& a, const term& b);

} // namespace vex::detail
