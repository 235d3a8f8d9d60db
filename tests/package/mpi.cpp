#include <vexil/mpi.hpp>

int main() {
    MPI_Init(nullptr, nullptr);
    const vex::mpi::Context ctx(MPI_COMM_WORLD);
    const bool right = vex::mpi::concatenate(ctx, std::vector{ctx.rank()})[1] == 1;
    MPI_Finalize();
    return right ? 0 : 1;
}
