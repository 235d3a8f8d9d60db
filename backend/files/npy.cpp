// Items pass between a file and the devices in blocks, so the host never holds a whole array. Each rank reads
// the items of its own devices, and the first rank writes them all.
#include "algorithms/each/operands.hpp"
#include "files/npy_items.hpp"
#include "runtime/exchange/ranks.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/npy.hpp>

#include <fcntl.h>

#include <algorithm>
#include <ostream>

namespace vex::detail {
namespace {

/// Items pass through the host in blocks, so that it never holds a whole large file.
constexpr std::size_t npy_block_items = std::size_t{1} << 20;

class npy_file {
public:
    // Opening a pipe would otherwise wait for its writer.
    explicit npy_file(const std::string& path)
        : where_{path}, file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        if (!file_.is_open()) where_.fail("cannot open it: {}", last_system_error());
        header_ = read_npy_header(file_, where_);
    }

    const npy_header& header() const { return header_; }

    void read_part(npy_type wanted, const vector_storage& items, std::size_t part) const {
        const layout& shape = items.shape();
        std::vector<std::byte> block;
        std::vector<std::byte> converted;
        for (std::size_t done = 0; done < shape.part_size(part); done += npy_block_items) {
            const std::size_t first = shape.offsets[part] + done;
            const std::size_t count = std::min(npy_block_items, shape.part_size(part) - done);
            block.resize(count * header_.type.bytes);
            if (!file_.read_at(header_.data_offset + first * header_.type.bytes, block.size(), block.data()))
                where_.fail("cannot read it to its end");
            if (header_.is_swapped) swap_byte_order(header_.type, block);
            if (header_.type != wanted) {
                converted.resize(count * wanted.bytes);
                convert_exactly(header_.type, block, wanted, converted.data(), first, where_);
            }
            items.part(part).write_bytes(shape.queues[part], done * wanted.bytes, count * wanted.bytes,
                                         (header_.type == wanted ? block : converted).data(),
                                         completion::blocking);
        }
    }

private:
    place where_;
    file_handle file_;
    npy_header header_;
};

} // namespace

void read_npy(const queue_list& queues, const std::string& path, const type_ref& item,
              std::optional<std::size_t> axes,
              const std::function<vector_storage(const array_shape&)>& allocate) {
    if (queues.empty()) throw error("load_npy: there are no queues to load onto");
    std::optional<npy_file> opened;
    ranks_of(queues).alone([&] { opened.emplace(path); });
    const npy_file& file = opened.value();
    const array_shape& shape = file.header().shape;
    if (axes && shape.size() != *axes)
        place{path}.fail("it holds an array of the shape {}, and one of {} axes is asked for", text_of(shape),
                         *axes);
    shared_call("load_npy", queues)
        .list("the file's shape", shape)
        .number("its order", file.header().is_fortran);

    const vector_storage items = allocate(shape);
    const array_shape reversed(shape.rbegin(), shape.rend());
    const bool is_transposed = file.header().is_fortran && shape.size() > 1 && items.size() > 0;
    const vector_storage read =
        is_transposed ? vector_storage(item->size, row_layout(queues, reversed)) : items;
    for_each_own_part(queues, [&](std::size_t part) { file.read_part(npy_type_of(*item), read, part); });
    ranks_of(queues).barrier();
    if (is_transposed)
        assign(vector_term(item, items),
               view_term(transposing(reversed, {}), array_term(item, read, reversed)));
}

void write_npy(const std::string& path, const term& value) {
    const array_shape shape = shape_of("save_npy", value);
    const type_ref& item = value.type()->id == type_of<bfloat16>()->id ? type_of<float>() : value.type();
    const bool is_stored = value.structure->kind == node_kind::vector && !value.operands.front().pending &&
                           item->id == value.type()->id;
    const vector_storage items = is_stored ? vector_of(value) : stored_array("save_npy", item, value);
    const queue_list& queues = items.shape().queues;

    replace_file(queues.empty() ? rank_group::lone() : ranks_of(queues), path, [&](std::ostream& out) {
        out << npy_header_text(npy_type_of(*item), shape);
        std::vector<char> block;
        for (std::size_t first = 0; first < items.size(); first += npy_block_items) {
            const std::size_t count = std::min(npy_block_items, items.size() - first);
            block.resize(count * item->size);
            items.read(first, count, block.data(), completion::blocking, queues);
            out.write(block.data(), std::ssize(block));
        }
    });
}

} // namespace vex::detail

std::vector<std::size_t> vex::npy_shape(const std::string& path) {
    return detail::npy_file(path).header().shape;
}
