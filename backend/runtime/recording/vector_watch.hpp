// A recording works on memory, and the calls that it stands for work on vectors. This tells when the two
// have parted.
#pragma once

#include <vexil/compiled/runtime/vector_storage.hpp>

#include <memory>
#include <vector>

namespace vex::detail {

class vector_watch {
public:
    using handles = std::vector<std::shared_ptr<buffer>>;

    /// `operation` is the first that uses the vector.
    vector_watch(const vector_storage& items, const char* operation)
        : vector_(items.state_), operation_(operation) {}

    /// The same for all copies of the storage, and for no other while a watch on it lives.
    static const void* key_of(const vector_storage& items) { return items.state_.get(); }
    const void* key() const { return key_; }

    static const handles& handles_of(const vector_storage& items) { return items.state_->parts; }

    /// Notes the vector's memory, unless it has done so. Returns false if there is none to watch.
    bool begin();

    /// A vector that has died, or has been moved with its memory, counts as unchanged.
    void require_unchanged(const char* call) const;

private:
    std::weak_ptr<vector_storage::contents> vector_;
    const void* key_ = vector_.lock().get();
    const char* operation_;
    std::size_t size_ = 0;
    handles parts_; ///< they move with the memory, and a resize empties them
};

} // namespace vex::detail
