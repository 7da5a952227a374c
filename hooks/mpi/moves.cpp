#include "hooks/mpi/moves.h"

#include <algorithm>
#include <utility>

#include "shim/heap/heap.h"

namespace whofreed::mpi {
namespace {

// Some elements of one type, one after the other.
struct Piece {
  uintptr_t base;
  int64_t count;
  Handle type;
  Layout layout;

  [[nodiscard]] Buffer bytes(Access access, int64_t elements) const {
    if (elements <= 0 || layout.size == 0) return {};
    const uintptr_t first = base + layout.first;
    const uintptr_t last = first + static_cast<uintptr_t>(elements - 1) * layout.extent;
    return layout.extent >= 0 ? Buffer{first, last + layout.length, access}
                              : Buffer{last, first + layout.length, access};
  }
};

// In another live block, or in the stack or static data, further from `block` than an overrun gets.
bool lies_apart(const Buffer& part, const Block& block) {
  constexpr uintptr_t kFar = uintptr_t{1} << 24;
  if (part.overlaps(block)) return false;
  Whereabouts other;
  locate(part.start, Space::Any, other);
  if (other.is_known()) return plainly_fits(part, other);
  return (part.start > block.end() + kFar || part.end + kFar < block.address) && is_readable(part.start);
}

// The send or the receive buffer of one call.
class BufferArgument {
 public:
  [[gnu::always_inline]] BufferArgument(Interception& frame, const Side& side)
      : frame_(frame),
        hook_(frame.hook<Hook>()),
        library_(*hook_.library),
        side_(side),
        pointer_(frame.argument(side.buffer)) {}

  // Gives false if it has reported an error.
  [[gnu::always_inline]] bool check(State& state) {
    if (has_no_peer(side_)) return true;
    Whereabouts place;
    locate(pointer_, Space::Any, place);
    // With MPI_BOTTOM, the type holds the address.
    if ((!place.is_known() && pointer_ != 0) || !counts_here()) return true;
    Buffer whole{UINTPTR_MAX, 0, access()};
    Piece last{};
    for_each_piece([&](const Piece& piece) {
      const Buffer part = piece.bytes(whole.access, piece.count);
      if (part.is_empty()) return;
      whole.start = std::min(whole.start, part.start);
      whole.end = std::max(whole.end, part.end);
      last = piece;
    });
    if (whole.is_empty()) return true;
    if (pointer_ == 0) locate(whole.start, Space::Any, place);
    const Verdict verdict = plainly_fits(whole, place) ? Verdict::Sound : judge(whole, place);
    // MPICH leaves the status of an MPI_Isendrecv unset.
    const bool tells_arrival = signature().status >= 0 || signature().send.buffer < 0;
    const bool is_oversized =
        verdict == Verdict::Noted && whole.access == Access::Post && last.layout.extent > 0 && tells_arrival;
    if (place.is_known() && (is_oversized || signature().new_request >= 0))
      remember(state, whole, last, place, is_oversized);
    return verdict != Verdict::Wrong;
  }

 private:
  [[nodiscard]] const Signature& signature() const { return hook_.signature; }
  [[nodiscard]] bool is_send() const { return &side_ == &signature().send; }
  [[nodiscard]] int integer(Position position) const { return static_cast<int>(frame_.argument(position)); }
  [[nodiscard]] Handle handle(Position position) const {
    return library_.handle_from(frame_.argument(position));
  }
  [[nodiscard]] Handle comm() const { return handle(signature().comm); }
  [[nodiscard]] bool is_collective() const { return signature().comm >= 0 && side_.peer < 0; }

  [[nodiscard]] bool has_no_peer(const Side& side) const {
    if (side.peer >= 0) return integer(side.peer) == library_.abi().proc_null;
    const uintptr_t message = signature().message >= 0 ? frame_.argument(signature().message) : 0;
    return message != 0 && library_.handle_in(message, 0) == library_.abi().message_no_proc.value;
  }

  [[nodiscard]] Access access() const {
    if (is_send()) {
      const Side& receive = signature().receive;
      const bool is_replaced = receive.buffer == side_.buffer && receive.peer >= 0 && !has_no_peer(receive);
      return is_replaced ? Access::Write : Access::Read;
    }
    return is_collective() || signature().partitions >= 0 ? Access::Write : Access::Post;
  }

  [[nodiscard]] int64_t entry(Position array, int index, bool is_long) const {
    const uintptr_t first = frame_.argument(array);
    if (first == 0) return 0;
    return is_long ? load<int64_t>(first + index * sizeof(int64_t)) : load<int>(first + index * sizeof(int));
  }

  [[nodiscard]] int64_t count_for(int index) const {
    if (side_.counts >= 0) return entry(side_.counts, index, signature().has_long_counts);
    const int64_t count = signature().has_long_counts ? static_cast<int64_t>(frame_.argument(side_.count))
                                                      : integer(side_.count);
    return signature().partitions >= 0 ? count * integer(signature().partitions) : count;
  }

  [[nodiscard, gnu::always_inline]] bool counts_here() const {
    return !is_collective() || (library_.is_comm(comm()) && (side_.rule.who == Who::All || has_this_role()));
  }

  [[nodiscard]] bool has_this_role() const {
    const Who who = side_.rule.who;
    if (who == Who::AfterFirst) return is_send_in_place() || library_.rank_in(comm()) > 0;
    if (who == Who::WithNeighbours) return library_.sends_to_a_neighbour(comm());
    const int root = integer(signature().root);
    if (library_.is_inter(comm())) return who == Who::Root ? root == library_.abi().root : root >= 0;
    return who == Who::Leaves || (library_.rank_in(comm()) == root) == (who == Who::Root);
  }

  [[nodiscard]] bool is_send_in_place() const {
    return frame_.argument(signature().send.buffer) == library_.abi().in_place;
  }

  [[nodiscard]] int64_t count_in_all(Pieces pieces) const {
    if (pieces == Pieces::OwnShare && !is_send_in_place()) return count_for(library_.rank_in(comm()));
    const int parts = pieces == Pieces::PerPeer ? library_.peers_in(comm()) : library_.size_of(comm());
    if (side_.counts < 0) return parts * count_for(0);
    int64_t total = 0;
    for (int index = 0; index < parts; ++index) total += count_for(index);
    return total;
  }

  template <typename Visit>
  [[gnu::always_inline]] void for_each_piece(Visit visit) const {
    const Pieces pieces = side_.rule.pieces;
    if (side_.displacements >= 0 || pieces == Pieces::PerNeighbour) return for_each_placed_piece(visit);
    const int64_t count = pieces == Pieces::One ? count_for(0) : count_in_all(pieces);
    if (count > 0) visit(Piece{pointer_, count, handle(side_.type), library_.layout_of(handle(side_.type))});
  }

  template <typename Visit>
  [[gnu::noinline]] void for_each_placed_piece(Visit visit) const {
    const bool are_neighbours = side_.rule.pieces == Pieces::PerNeighbour;
    const int parts = are_neighbours ? library_.neighbours_in(comm(), is_send()) : library_.peers_in(comm());
    const bool has_types = side_.types >= 0;
    if (has_types && frame_.argument(side_.types) == 0) return;
    Piece piece{};
    for (int index = 0; index < parts; ++index) {
      piece.count = count_for(index);
      if (piece.count <= 0 || (are_neighbours && !library_.is_real_neighbour(comm(), index))) continue;
      const Handle type =
          has_types ? library_.handle_in(frame_.argument(side_.types), index) : handle(side_.type);
      if (type != std::exchange(piece.type, type)) piece.layout = library_.layout_of(type);
      const int64_t displacement = side_.displacements >= 0
                                       ? entry(side_.displacements, index, signature().has_long_displacements)
                                       : index * piece.count;
      piece.base = pointer_ + static_cast<uintptr_t>(displacement) * (has_types ? 1 : piece.layout.extent);
      visit(piece);
    }
  }

  // A type may pick its parts from several blocks, and a displacement may lead to another.
  [[nodiscard]] bool may_lie_elsewhere(const Piece& piece, const Block& block) const {
    const Buffer part = piece.bytes(Access::Read, piece.count);
    const bool ends_in_guard = part.end > block.end() && part.end <= block.address + span_of(block.size);
    if (ends_in_guard || (block.is_freed() && part.start - block.address < block.size)) return false;
    if (!part.overlaps(block) && part.start != block.address) {
      Whereabouts other;
      locate(part.start, Space::Any, other);
      if (other.is_known() ? plainly_fits(part, other) : side_.types >= 0) return true;
    }
    const Buffer first = piece.bytes(Access::Read, 1);
    if (first.fits(block)) {
      // Two elements may be any distance apart, but three at equal distances are in one array.
      const uintptr_t stride = piece.layout.extent;
      return piece.count == 2 && !piece.layout.is_dense() &&
             lies_apart({first.start + stride, first.end + stride}, block);
    }
    if (piece.layout.size == piece.layout.length) return false;
    const Reach reach = library_.reach_of(piece.type);
    if (reach != Reach::Indexed) return reach == Reach::Anywhere;
    const auto is_sound = [&](const Buffer& byte) { return byte.fits(block) || lies_apart(byte, block); };
    return is_sound({part.start, part.start + 1}) && is_sound({part.end - 1, part.end});
  }

  [[nodiscard, gnu::noinline]] Verdict judge(const Buffer& whole, const Whereabouts& place) const {
    const Found& home =
        place.outer.allocator != nullptr && !(place.outer.block.is_live() && whole.fits(place.outer.block))
            ? place.outer
            : place.inner;
    Buffer own{UINTPTR_MAX, 0, whole.access};
    for_each_piece([&](const Piece& piece) {
      const Buffer part = piece.bytes(whole.access, piece.count);
      if (part.is_empty() || (!part.fits(home.block) && may_lie_elsewhere(piece, home.block))) return;
      own.start = std::min(own.start, part.start);
      own.end = std::max(own.end, part.end);
    });
    const Caller caller = frame_.caller();
    return own.is_empty() ? Verdict::Sound : check_buffer({&hook_.function, &caller}, own, place);
  }

  void remember(State& state, const Buffer& whole, const Piece& piece, const Whereabouts& place,
                bool is_oversized) const {
    Transfer transfer{.pointer = pointer_ != 0 ? pointer_ : whole.start,
                      .buffer = whole,
                      .is_persistent = signature().is_persistent,
                      .is_active = signature().new_request >= 0 && !signature().is_persistent,
                      .is_oversized = is_oversized};
    if (is_oversized && !piece.layout.is_dense())
      transfer.stride = {static_cast<uint64_t>(piece.layout.size), static_cast<uint64_t>(piece.layout.extent),
                         piece.bytes(whole.access, 1).end, end_of_overrun(place.outer) == 0};
    if (signature().new_request >= 0) transfer.posted = Call(hook_.function, frame_.caller()).actor();
    add_transfer(state.transfers, transfer, place);
  }

  Interception& frame_;
  const Hook& hook_;
  Library& library_;
  const Side& side_;
  uintptr_t pointer_;
};

// Settles most point-to-point calls, whose latency matters. False if it cannot tell.
bool check_at_a_glance(Interception& frame, State& state) {
  const auto& hook = frame.hook<Hook>();
  const Signature& signature = hook.signature;
  const Side& side = signature.send.buffer >= 0 ? signature.send : signature.receive;
  if (!signature.is_simple_message) return false;
  if (static_cast<int>(frame.argument(side.peer)) == hook.library->abi().proc_null) return true;
  // A full check learns the sizes of types.
  const int64_t size = hook.library->plain_size_of(hook.library->handle_from(frame.argument(side.type)));
  const int64_t bytes = static_cast<int>(frame.argument(side.count)) * size;
  const Glance glance = glance_at(frame.argument(side.buffer), bytes, frame.caller().sp);
  if (!glance.is_sound || (glance.block != 0 && bytes <= 0)) return false;
  if (signature.new_request >= 0) {
    // The claim is made after the call, while the message is on its way.
    state.glance = glance;
    state.place = frame.argument(signature.new_request);
  }
  return true;
}

[[gnu::noinline]] void check_fully(Interception& frame, State& state) {
  const Signature& signature = frame.hook<Hook>().signature;
  const bool is_send_sound = signature.send.buffer < 0 || BufferArgument(frame, signature.send).check(state);
  if (signature.receive.buffer >= 0 && (is_send_sound || signature.receive.buffer != signature.send.buffer))
    BufferArgument(frame, signature.receive).check(state);
  if (state.transfers == nullptr) return;
  if (signature.new_request >= 0) {
    state.place = frame.argument(signature.new_request);
    return;
  }
  uintptr_t& status = frame.argument(signature.status);
  if (status == frame.hook<Hook>().library->abi().status_ignore) status = address_of(state.own_status.data());
  state.statuses = status;
}

}  // namespace

void before_move(Interception& frame, State& state) {
  if (!check_at_a_glance(frame, state)) check_fully(frame, state);
}

[[gnu::noinline]] void after_move(Interception& frame, State& state, bool succeeded) {
  const auto& hook = frame.hook<Hook>();
  if (state.glance.block != 0) {
    if (succeeded)
      begin_sound_request(hook.library->handle_in(state.place, 0), state.glance,
                          Call(hook.function, frame.caller()).actor());
    return;
  }
  if (succeeded && hook.signature.new_request >= 0)
    return begin_request(hook.library->handle_in(state.place, 0), state.transfers);
  const Caller caller = frame.caller();
  if (succeeded)
    check_arrival(*state.transfers, hook.library->bytes_in(state.statuses), {&hook.function, &caller});
  discard_transfers(state.transfers);
}

}  // namespace whofreed::mpi
