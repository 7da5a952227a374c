#include "hooks/mpi/functions.h"

#include <array>

#include "common/scanning.h"

namespace whofreed::mpi {
namespace {

using enum Action;

constexpr Rule kOnce{};
constexpr Rule kAtRoot{Who::Root};
constexpr Rule kAtLeaves{Who::Leaves};
constexpr Rule kToNeighbours{Who::WithNeighbours};
constexpr Rule kPerPeer{Who::All, Pieces::PerPeer};
constexpr Rule kPerPeerAtRoot{Who::Root, Pieces::PerPeer};
constexpr Rule kPerNeighbour{Who::All, Pieces::PerNeighbour};
constexpr Rule kPerMember{Who::All, Pieces::PerMember};
constexpr Rule kOwnShare{Who::All, Pieces::OwnShare};

// A parameter that starts with `s.` is the send buffer's, with `r.` the receive buffer's, and otherwise
// both's.
constexpr std::string_view kSend = "s.buffer count type s.peer _ comm";
constexpr std::string_view kRooted = "s.buffer s.count s.type r.buffer r.count r.type root comm";
constexpr std::string_view kEqual = "s.buffer s.count s.type r.buffer r.count r.type comm";
constexpr std::string_view kGathered =
    "s.buffer s.count s.type r.buffer r.counts r.displacements r.type comm";
constexpr std::string_view kVaried =
    "s.buffer s.counts s.displacements s.type r.buffer r.counts r.displacements r.type comm";
constexpr std::string_view kTyped =
    "s.buffer s.counts s.displacements s.types r.buffer r.counts r.displacements r.types comm";
constexpr std::string_view kReduced = "s.buffer r.buffer count type _ comm";

constexpr std::array kRows{
    Row{"Send", Move, kSend},
    Row{"Bsend", Move, kSend},
    Row{"Ssend", Move, kSend},
    Row{"Rsend", Move, kSend},
    Row{"Recv", Move, "r.buffer count type r.peer _ comm status"},
    Row{"Mrecv", Move, "r.buffer count type message status"},
    Row{"Sendrecv", Move, "s.buffer s.count s.type s.peer _ r.buffer r.count r.type r.peer _ comm status"},
    Row{"Sendrecv_replace", Move, "buffer count type s.peer _ r.peer _ comm status"},
    Row{"Psend", Move, "s.buffer partitions count type s.peer _ comm"},
    Row{"Precv", Move, "r.buffer partitions count type r.peer _ comm"},

    Row{"Bcast", Move, "buffer count type root comm", kAtRoot, {Who::NotRoot}},
    Row{"Gather", Move, kRooted, kAtLeaves, kPerPeerAtRoot},
    Row{"Gatherv", Move, "s.buffer s.count s.type r.buffer r.counts r.displacements r.type root comm",
        kAtLeaves, kPerPeerAtRoot},
    Row{"Scatter", Move, kRooted, kPerPeerAtRoot, kAtLeaves},
    Row{"Scatterv", Move, "s.buffer s.counts s.displacements s.type r.buffer r.count r.type root comm",
        kPerPeerAtRoot, kAtLeaves},
    Row{"Allgather", Move, kEqual, kOnce, kPerPeer},
    Row{"Allgatherv", Move, kGathered, kOnce, kPerPeer},
    Row{"Alltoall", Move, kEqual, kPerPeer, kPerPeer},
    Row{"Alltoallv", Move, kVaried, kPerPeer, kPerPeer},
    Row{"Alltoallw", Move, kTyped, kPerPeer, kPerPeer},
    Row{"Reduce", Move, "s.buffer r.buffer count type _ root comm", kAtLeaves, kAtRoot},
    Row{"Allreduce", Move, kReduced},
    Row{"Scan", Move, kReduced},
    Row{"Exscan", Move, kReduced, kOnce, {Who::AfterFirst}},
    Row{"Reduce_scatter", Move, "s.buffer r.buffer counts type _ comm", kPerMember, kOwnShare},
    Row{"Reduce_scatter_block", Move, kReduced, kPerMember, kOwnShare},
    Row{"Neighbor_allgather", Move, kEqual, kToNeighbours, kPerNeighbour},
    Row{"Neighbor_allgatherv", Move, kGathered, kToNeighbours, kPerNeighbour},
    Row{"Neighbor_alltoall", Move, kEqual, kPerNeighbour, kPerNeighbour},
    Row{"Neighbor_alltoallv", Move, kVaried, kPerNeighbour, kPerNeighbour},
    Row{"Neighbor_alltoallw", Move, kTyped, kPerNeighbour, kPerNeighbour},

    Row{"Wait", Complete, "requests status"},
    Row{"Waitall", Complete, "request_count requests status"},
    Row{"Waitany", Complete, "request_count requests index status"},
    Row{"Waitsome", Complete, "request_count requests completed_count indices status"},
    Row{"Test", Complete, "requests flag status"},
    Row{"Testall", Complete, "request_count requests flag status"},
    Row{"Testany", Complete, "request_count requests index flag status"},
    Row{"Testsome", Complete, "request_count requests completed_count indices status"},
    Row{"Request_get_status", Complete, "request flag status"},
    Row{"Request_get_status_all", Complete, "request_count requests flag status"},
    Row{"Request_get_status_any", Complete, "request_count requests index flag status"},
    Row{"Request_get_status_some", Complete, "request_count requests completed_count indices status"},
    Row{"Cancel", Cancel, "requests"},
    Row{"Request_free", FreeRequest, "requests"},
    Row{"Start", Start, "requests"},
    Row{"Startall", Start, "request_count requests"},

    Row{"Alloc_mem", AllocMem, "_ _ _"},
    Row{"Free_mem", FreeMem, "_"},
    Row{"Init", Init, "_ _"},
    Row{"Init_thread", Init, "_ _ _ _"},
    Row{"Session_init", InitSession, "_ _ _"},
    Row{"Finalize", Finalize, ""},
    Row{"Abort", Abort, "_ _"},
    // So that the report can say where a rank was waiting.
    Row{"Barrier", Other, "_"},
    Row{"Probe", Other, "_ _ _ _"},

    Row{"Type_contiguous", MakeHandle, "_ _ new_handle"},
    Row{"Type_vector", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Type_create_hvector", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Type_indexed", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Type_create_hindexed", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Type_create_indexed_block", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Type_create_hindexed_block", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Type_create_struct", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Type_create_subarray", MakeHandle, "_ _ _ _ _ _ new_handle"},
    Row{"Type_create_darray", MakeHandle, "_ _ _ _ _ _ _ _ _ new_handle"},
    Row{"Type_create_resized", MakeHandle, "_ _ _ new_handle"},
    Row{"Type_dup", MakeHandle, "_ new_handle"},
    Row{"Comm_dup", MakeHandle, "_ new_handle"},
    Row{"Comm_dup_with_info", MakeHandle, "_ _ new_handle"},
    Row{"Comm_split", MakeHandle, "_ _ _ new_handle"},
    Row{"Comm_split_type", MakeHandle, "_ _ _ _ new_handle"},
    Row{"Comm_create", MakeHandle, "_ _ new_handle"},
    Row{"Comm_create_group", MakeHandle, "_ _ _ new_handle"},
    Row{"Cart_create", MakeHandle, "_ _ _ _ _ new_handle"},
    Row{"Cart_sub", MakeHandle, "_ _ new_handle"},
    Row{"Graph_create", MakeHandle, "_ _ _ _ _ new_handle"},
    Row{"Dist_graph_create", MakeHandle, "_ _ _ _ _ _ _ _ new_handle"},
    Row{"Dist_graph_create_adjacent", MakeHandle, "_ _ _ _ _ _ _ _ _ new_handle"},
    Row{"Intercomm_create", MakeHandle, "_ _ _ _ _ new_handle"},
    Row{"Intercomm_merge", MakeHandle, "_ _ new_handle"},
    Row{"Group_incl", MakeHandle, "_ _ _ new_handle"},
    Row{"Group_excl", MakeHandle, "_ _ _ new_handle"},
    Row{"Group_range_incl", MakeHandle, "_ _ _ new_handle"},
    Row{"Group_range_excl", MakeHandle, "_ _ _ new_handle"},
    Row{"Group_union", MakeHandle, "_ _ new_handle"},
    Row{"Group_intersection", MakeHandle, "_ _ new_handle"},
    Row{"Group_difference", MakeHandle, "_ _ new_handle"},
    Row{"Info_create", MakeHandle, "new_handle"},
    Row{"Info_dup", MakeHandle, "_ new_handle"},
    Row{"Op_create", MakeHandle, "_ _ new_handle"},
    Row{"Type_free", FreeHandle, "_"},
    Row{"Comm_free", FreeHandle, "_"},
    Row{"Comm_disconnect", FreeHandle, "_"},
    Row{"Group_free", FreeHandle, "_"},
    Row{"Info_free", FreeHandle, "_"},
    Row{"Op_free", FreeHandle, "_"},
    Row{"Type_c2f", NumberHandle, "_"},
    Row{"Comm_c2f", NumberHandle, "_"},
    Row{"Group_c2f", NumberHandle, "_"},
    Row{"Info_c2f", NumberHandle, "_"},
    Row{"Op_c2f", NumberHandle, "_"},
};

constexpr std::array<Word<Side>, 7> kSideWords{{{"buffer", &Side::buffer},
                                                {"count", &Side::count},
                                                {"counts", &Side::counts},
                                                {"displacements", &Side::displacements},
                                                {"type", &Side::type},
                                                {"types", &Side::types},
                                                {"peer", &Side::peer}}};

constexpr std::array<Word<Signature>, 13> kCallWords{{{"partitions", &Signature::partitions},
                                                      {"root", &Signature::root},
                                                      {"comm", &Signature::comm},
                                                      {"message", &Signature::message},
                                                      {"status", &Signature::status},
                                                      {"new_handle", &Signature::new_handle},
                                                      {"request_count", &Signature::request_count},
                                                      {"requests", &Signature::requests},
                                                      {"request", &Signature::request},
                                                      {"flag", &Signature::flag},
                                                      {"index", &Signature::index},
                                                      {"completed_count", &Signature::completed_count},
                                                      {"indices", &Signature::indices}}};

}  // namespace

std::span<const Row> rows() { return kRows; }

Signature signature_of(const Row& row) {
  Signature signature{.action = row.action, .send = {.rule = row.send}, .receive = {.rule = row.receive}};
  signature.argument_count =
      for_each_parameter(row.parameters, [&](std::string_view word, Position position) {
        const bool is_sends = consume(word, "s.");
        const bool is_receives = consume(word, "r.");
        if (!is_receives) assign(signature.send, kSideWords, word, position);
        if (!is_sends) assign(signature.receive, kSideWords, word, position);
        assign(signature, kCallWords, word, position);
      });
  signature.has_long_counts = signature.partitions >= 0;
  signature.has_long_displacements = signature.send.types >= 0 && row.send.pieces == Pieces::PerNeighbour;
  return signature;
}

}  // namespace whofreed::mpi
