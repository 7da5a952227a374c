#include "hooks/mpi/library.h"

#include <array>

#include "shim/base/lock.h"

namespace whofreed::mpi {

bool Library::bind(const Abi& abi, const RuntimeSymbols& symbols) {
  abi_ = abi;
  is_open_ = false;
  plain_sizes_.clear();
  for (Predefined* each :
       {&abi_.comm_world, &abi_.comm_null, &abi_.datatype_null, &abi_.byte, &abi_.message_no_proc}) {
    if (each->symbol == nullptr) continue;
    // A program may have its own copy of the object, which the library then uses too.
    const Definition first = any_definition(each->symbol);
    each->value =
        first.object == first_object() ? first.address : symbols.find(each->symbol, STT_OBJECT).address;
  }
  // A static library leaves out what the program does not use.
  symbols.bind(comm_remote_size_, "PMPI_Comm_remote_size");
  symbols.bind(topo_test_, "PMPI_Topo_test");
  symbols.bind(cartdim_get_, "PMPI_Cartdim_get");
  symbols.bind(cart_shift_, "PMPI_Cart_shift");
  symbols.bind(graph_neighbors_count_, "PMPI_Graph_neighbors_count");
  symbols.bind(dist_graph_neighbors_count_, "PMPI_Dist_graph_neighbors_count");
  symbols.bind(type_get_long_envelope_, "PMPI_Type_get_envelope_c");
  symbols.bind(get_elements_, "PMPI_Get_elements_x", "PMPI_Get_count_c");
  can_answer_ = symbols.bind(comm_rank_, "PMPI_Comm_rank") && symbols.bind(comm_size_, "PMPI_Comm_size") &&
                symbols.bind(comm_test_inter_, "PMPI_Comm_test_inter") &&
                symbols.bind(type_size_, "PMPI_Type_size_x", "PMPI_Type_size_c") &&
                symbols.bind(type_get_extent_, "PMPI_Type_get_extent") &&
                symbols.bind(type_get_true_extent_, "PMPI_Type_get_true_extent") &&
                symbols.bind(type_get_envelope_, "PMPI_Type_get_envelope") &&
                symbols.bind(type_get_contents_, "PMPI_Type_get_contents") &&
                symbols.bind(type_free_, "PMPI_Type_free");
  return can_answer_;
}

bool Library::is_valid(Handle handle, Handle null) const {
  if (abi_.handle_bytes != sizeof(int)) return handle >= kPageSize && handle != null;
  // MPICH's handles say what kind of object they are, and a null one has nothing else.
  constexpr Handle kKind = 0x3c000000;
  constexpr Handle kStorage = 0xc0000000;
  return (handle & kKind) == null && (handle & kStorage) != 0;
}

int Library::neighbours_in(Handle comm, bool outgoing) const {
  const int topology = ask(topo_test_, comm);
  std::array<int, 3> answers{};
  auto& [in, out, weighted] = answers;
  if (topology == abi_.cart && cart_shift_ != nullptr) {
    in = out = 2 * ask(cartdim_get_, comm);
  } else if (topology == abi_.graph && graph_neighbors_count_ != nullptr) {
    graph_neighbors_count_(comm, rank_in(comm), outgoing ? &out : &in);
  } else if (topology == abi_.dist_graph && dist_graph_neighbors_count_ != nullptr) {
    dist_graph_neighbors_count_(comm, &in, &out, &weighted);
  }
  return outgoing ? out : in;
}

bool Library::is_real_neighbour(Handle comm, int index) const {
  if (ask(topo_test_, comm) != abi_.cart) return true;
  int before = abi_.proc_null;
  int after = abi_.proc_null;
  cart_shift_(comm, index / 2, 1, &before, &after);
  return (index % 2 == 0 ? before : after) != abi_.proc_null;
}

bool Library::sends_to_a_neighbour(Handle comm) const {
  for (int index = neighbours_in(comm, true); index-- > 0;) {
    if (is_real_neighbour(comm, index)) return true;
  }
  return false;
}

Library::Envelope Library::envelope_of(Handle type) const {
  Envelope envelope;
  if (type_get_long_envelope_ == nullptr) {
    type_get_envelope_(type, &envelope.integers, &envelope.addresses, &envelope.types, &envelope.combiner);
    return envelope;
  }
  // The plain form refuses a type that was made with long counts.
  std::array<int64_t, 4> numbers{};
  auto& [integers, addresses, long_counts, types] = numbers;
  type_get_long_envelope_(type, &integers, &addresses, &long_counts, &types, &envelope.combiner);
  return {static_cast<int>(integers), static_cast<int>(addresses), static_cast<int>(types), envelope.combiner,
          long_counts > 0};
}

Layout Library::ask_layout(Handle type) {
  Layout layout;
  int64_t lower_bound = 0;
  if (!is_valid(type, abi_.datatype_null.value) || type_size_(type, &layout.size) != 0 ||
      type_get_extent_(type, &lower_bound, &layout.extent) != 0 ||
      type_get_true_extent_(type, &layout.first, &layout.length) != 0 || layout.size <= 0)
    return {};
  // Only a predefined type's handle is never given to another.
  if (layout.is_dense() && layout.first == 0 && envelope_of(type).types == 0) {
    const Lock lock;
    plain_sizes_.store(type, layout.size);
  }
  return layout;
}

// The shape of an envelope tells most constructors apart.
Reach Library::reach_of(Handle type) const {
  const Envelope envelope = envelope_of(type);
  if (envelope.types == 0) return Reach::OneArray;
  const bool is_resized = envelope.integers == 0;
  if (envelope.has_long_counts || envelope.types > 1 || (envelope.addresses > 1 && !is_resized))
    return Reach::Anywhere;
  const size_t bytes = envelope.integers * sizeof(int) + 1;
  auto* integers = static_cast<int*>(map_pages(bytes));
  if (integers == nullptr) return Reach::Anywhere;
  std::array<intptr_t, 2> addresses{};
  Handle inner = 0;
  const bool is_read = type_get_contents_(type, envelope.integers, envelope.addresses, 1, integers,
                                          addresses.data(), &inner) == 0;
  // Two pieces may be any distance apart, but three at equal distances are in one array.
  const bool is_pair = envelope.integers > 0 && integers[0] == 2;
  unmap_pages(integers, bytes);
  if (!is_read) return Reach::Anywhere;
  Reach reach = is_pair && envelope.addresses == 1 ? Reach::Anywhere : reach_of(inner);
  if (envelope.combiner == abi_.indexed || envelope.combiner == abi_.indexed_block ||
      (is_pair && envelope.combiner == abi_.vector))
    reach = std::max(reach, Reach::Indexed);
  if (envelope_of(inner).types != 0) type_free_(&inner);
  return reach;
}

uint64_t Library::bytes_in(uintptr_t status) const {
  int64_t bytes = 0;
  if (get_elements_ != nullptr) get_elements_(status, abi_.byte.value, &bytes);
  return std::max<int64_t>(bytes, 0);
}

}  // namespace whofreed::mpi
