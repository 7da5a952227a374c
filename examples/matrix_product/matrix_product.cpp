// Multiplies two matrices, one row of the product on each rank. It has bugs: see README.md.
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>

struct Shape {
  int rows;
  int columns;

  [[nodiscard]] int cells() const { return rows * columns; }
};

static float* counting_matrix(Shape shape) {
  auto* cells = new float[shape.cells()];
  std::iota(cells, cells + shape.cells(), 1.0F);
  return cells;
}

static void multiply(const float* row, const float* matrix, Shape shape, float* product) {
  for (int column = 0; column < shape.columns; ++column) {
    product[column] = 0;
    for (int step = 0; step < shape.rows; ++step)
      product[column] += row[step] * matrix[step * shape.columns + column];
  }
}

static void print(const float* matrix, Shape shape) {
  for (int cell = 0; cell < shape.cells(); ++cell)
    std::printf("%6.0f%s", matrix[cell], (cell + 1) % shape.columns == 0 ? "\n" : "");
  std::fflush(stdout);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // Stands for what an uninitialised variable happens to hold, so that each outcome can be had at will.
  const int leftover = argc > 1 ? std::atoi(argv[1]) : 0;
  Shape shape{leftover, leftover};
  float* a = nullptr;
  float* c = nullptr;
  if (rank == 0) {
    shape = {3, 4};
    a = counting_matrix({ranks, shape.rows});
    c = new float[ranks * shape.columns];
  }
  auto* b = new float[shape.cells()];
  if (rank == 0) std::iota(b, b + shape.cells(), 1.0F);

  MPI_Bcast(&shape, 2, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(b, shape.cells(), MPI_FLOAT, 0, MPI_COMM_WORLD);

  float a_row[3];
  float c_row[4];
  MPI_Scatter(a, shape.rows, MPI_FLOAT, a_row, shape.rows, MPI_FLOAT, 0, MPI_COMM_WORLD);
  multiply(a_row, b, shape, c_row);
  MPI_Gather(c_row, shape.columns, MPI_FLOAT, c, shape.columns, MPI_FLOAT, 0, MPI_COMM_WORLD);
  if (rank == 0) print(c, {ranks, shape.columns});

  delete a;
  delete b;
  delete c;
  MPI_Finalize();
}
