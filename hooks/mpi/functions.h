// The watched MPI functions. A row that moves data also stands for its nonblocking, persistent and
// large-count forms.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "hooks/patch/parameters.h"

namespace whofreed::mpi {

enum class Action : uint8_t {
  Move,
  Complete,
  Cancel,
  FreeRequest,
  Start,
  AllocMem,
  FreeMem,
  Init,
  InitSession,
  Finalize,
  Abort,
  HandleError,
  Other,
  MakeHandle,
  FreeHandle,
  NumberHandle,
};

constexpr bool is_about_requests(Action action) {
  return action >= Action::Complete && action <= Action::Start;
}
// Neither a move nor about requests.
constexpr bool is_rare(Action action) { return action > Action::Start; }
// Such a function is hooked only under --leaks.
constexpr bool is_about_handles(Action action) { return action >= Action::MakeHandle; }

// On which processes a buffer counts.
enum class Who : uint8_t {
  All,
  Root,
  Leaves,  // in an intracommunicator, the root too
  NotRoot,
  AfterFirst,  // all but rank 0
  WithNeighbours,
};

// How many pieces a buffer has, each of its `count` or of an entry in its `counts`.
enum class Pieces : uint8_t {
  One,
  PerPeer,  // for an intercommunicator, of the other group
  PerNeighbour,
  PerMember,  // of the own group, without displacements
  OwnShare,   // of those; but all of them if the data to send is in place
};

struct Rule {
  Who who = Who::All;
  Pieces pieces = Pieces::One;
};

struct Side {
  Position buffer = -1;
  Position count = -1;
  Position counts = -1;
  Position displacements = -1;
  Position type = -1;
  Position types = -1;  // then displacements count bytes
  Position peer = -1;
  Rule rule;
};

struct Signature {
  Action action{};
  uint8_t argument_count = 0;
  bool has_long_counts = false;
  bool has_long_displacements = false;
  bool is_persistent = false;
  bool is_simple_message = false;  // one buffer, one peer and an int for a count; not persistent
  Side send;
  Side receive;
  Position partitions = -1;
  Position root = -1;
  Position comm = -1;
  Position message = -1;  // its address
  Position status = -1;   // or an array of them
  Position new_request = -1;
  Position new_handle = -1;  // its address

  Position request_count = -1;
  Position requests = -1;  // their address, even for one
  Position request = -1;   // a handle
  Position flag = -1;
  Position index = -1;
  Position completed_count = -1;
  Position indices = -1;
};

struct Row {
  std::string_view name;  // after MPI_
  Action action;
  std::string_view parameters;
  Rule send{};
  Rule receive{};
};

std::span<const Row> rows();

// Of the blocking form with int counts.
Signature signature_of(const Row& row);

}  // namespace whofreed::mpi
