// Reads a graph and a matrix from files. Run it in examples/data/; docs/graph-files.md explains it.
#include <vexil/graph/file.hpp>
#include <vexil/sparse/file.hpp>

#include <vexil/context.hpp>
#include <vexil/spmat.hpp>

#include "expect.hpp"

int main() {
    const vex::graph_file roads = vex::read_graph("roads.csv"); // Oslo,Bergen,463 and Oslo,Trondheim,494
    expect(roads.vertices == 3 && roads.weights[0] == 463);
    expect(roads.ids[roads.targets[0]] == "Bergen");
    expect(roads.ids.find("Oslo") == roads.sources[0]);

    const vex::Context ctx(vex::Filter::Env && vex::Filter::DoublePrecision);
    const vex::matrix_file m = vex::read_matrix("spring.mtx");
    const vex::SpMat<double> A(ctx, m.rows, m.cols, m.ptr.data(), m.col.data(), m.val.data());

    const vex::vector<double> x(ctx, std::vector<double>{1, 10});
    vex::vector<double> y(ctx, m.rows);
    y = A * x;
    expect(y, {-8, -1});
}
