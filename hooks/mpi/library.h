// One loaded MPI library, and the questions that the hooks ask it. It would end the program over a bad
// handle, or a question before MPI_Init.
#pragma once

#include <atomic>

#include "hooks/mpi/abi.h"
#include "hooks/patch/runtime_symbols.h"
#include "shim/base/word_map.h"

namespace whofreed::mpi {

struct Layout {
  int64_t size = 0;  // 0 for a type that is empty or not valid
  int64_t extent = 0;
  int64_t first = 0;   // the true lower bound
  int64_t length = 0;  // the true extent

  [[nodiscard]] bool is_dense() const { return size == length && size == extent; }
};

// How far apart the parts of one element may lawfully be.
enum class Reach : uint8_t {
  OneArray,
  Indexed,   // it was built from offsets in elements, which seldom lead into another block
  Anywhere,  // it was built from distances in bytes
};

// Valid when zeroed, and never destroyed.
class Library {
 public:
  // False if it lacks a function that the checks cannot do without. Needs the lock and the side stack.
  bool bind(const Abi& abi, const RuntimeSymbols& symbols);

  [[nodiscard]] const Abi& abi() const { return abi_; }

  void open() { is_open_ = can_answer_; }
  void close() { is_open_ = false; }
  [[nodiscard]] bool is_open() const { return is_open_.load(std::memory_order_acquire); }

  [[nodiscard]] Handle handle_from(uintptr_t argument) const {
    return abi_.handle_bytes == sizeof(int) ? static_cast<uint32_t>(argument) : argument;
  }
  [[nodiscard]] Handle handle_in(uintptr_t array, size_t index) const {
    const uintptr_t at = array + index * abi_.handle_bytes;
    return abi_.handle_bytes == sizeof(int) ? load<uint32_t>(at) : load(at);
  }

  [[nodiscard]] Handle world() const { return abi_.comm_world.value; }
  [[nodiscard]] bool is_comm(Handle comm) const { return is_valid(comm, abi_.comm_null.value); }
  [[nodiscard]] int rank_in(Handle comm) const { return ask(comm_rank_, comm); }
  [[nodiscard]] int size_of(Handle comm) const { return ask(comm_size_, comm); }
  [[nodiscard]] bool is_inter(Handle comm) const { return ask(comm_test_inter_, comm) != 0; }
  [[nodiscard]] int peers_in(Handle comm) const {
    return ask(is_inter(comm) ? comm_remote_size_ : comm_size_, comm);
  }

  [[nodiscard]] int neighbours_in(Handle comm, bool outgoing) const;
  // A grid has none beyond an edge.
  [[nodiscard]] bool is_real_neighbour(Handle comm, int index) const;
  [[nodiscard]] bool sends_to_a_neighbour(Handle comm) const;

  // 0 unless it is a predefined type without gaps whose layout has been asked for.
  [[nodiscard, gnu::always_inline]] int64_t plain_size_of(Handle type) const {
    return static_cast<int64_t>(type != 0 ? plain_sizes_.find(type) : 0);
  }

  [[nodiscard, gnu::always_inline]] Layout layout_of(Handle type) {
    const int64_t size = plain_size_of(type);
    return size != 0 ? Layout{size, size, 0, size} : ask_layout(type);
  }

  [[nodiscard]] Reach reach_of(Handle type) const;

  [[nodiscard]] uint64_t bytes_in(uintptr_t status) const;

 private:
  using Question = int(Handle, int*);
  struct Envelope {
    int integers = 0;
    int addresses = 0;
    int types = 0;
    int combiner = 0;
    bool has_long_counts = false;
  };

  static int ask(Question* question, Handle comm) {
    int answer = 0;
    if (question != nullptr) question(comm, &answer);
    return answer;
  }
  [[nodiscard]] bool is_valid(Handle handle, Handle null) const;
  [[nodiscard]] Envelope envelope_of(Handle type) const;
  Layout ask_layout(Handle type);

  Abi abi_;
  bool can_answer_;
  std::atomic<bool> is_open_;
  WordMap plain_sizes_;  // of the predefined types without gaps

  Question* comm_rank_;
  Question* comm_size_;
  Question* comm_remote_size_;
  Question* comm_test_inter_;
  Question* topo_test_;
  Question* cartdim_get_;
  int (*cart_shift_)(Handle, int, int, int*, int*);
  int (*graph_neighbors_count_)(Handle, int, int*);
  int (*dist_graph_neighbors_count_)(Handle, int*, int*, int*);
  int (*type_size_)(Handle, int64_t*);
  int (*type_get_extent_)(Handle, int64_t*, int64_t*);
  int (*type_get_true_extent_)(Handle, int64_t*, int64_t*);
  int (*type_get_envelope_)(Handle, int*, int*, int*, int*);
  int (*type_get_long_envelope_)(Handle, int64_t*, int64_t*, int64_t*, int64_t*, int*);
  int (*type_get_contents_)(Handle, int, int, int, int*, intptr_t*, Handle*);
  int (*type_free_)(Handle*);
  int (*get_elements_)(uintptr_t, Handle, int64_t*);
};

}  // namespace whofreed::mpi
