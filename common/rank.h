// Which rank of a job a process is, as far as its environment says before MPI_Init. Nothing here allocates.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/fixed_text.h"
#include "common/trace_format.h"

namespace whofreed {

struct Rank {
  int32_t number = -1;
  uint32_t world_size = 0;  // 0 if the launcher does not say
  trace::RankSource source{};

  [[nodiscard]] bool is_known() const { return number >= 0; }
  bool operator==(const Rank&) const = default;
};

// Launchers nest, and a program may strip some of their variables from a child's environment. So each process
// hands its rank down in kRankVariable, with a digest of what each launcher had set by then. A launcher whose
// variables have changed since is the one that started this process; if there is none, it belongs to its
// parent.
class Lineage {
 public:
  static constexpr size_t kLaunchers = 10;
  using Text = FixedText<160>;

  static Lineage of_this_process();
  // `program` is the name of its file. A launcher's daemon is no rank, even if srun has started it as a task.
  static Lineage of(std::string_view program);

  [[nodiscard]] const Rank& rank() const { return rank_; }
  // For a launcher: whatever ranked this process does not rank that.
  void drop_rank() { rank_ = {}; }

  // The value of kRankVariable for descendants; empty if no launcher is involved.
  [[nodiscard]] Text text() const;

 private:
  static Lineage parse(std::string_view text);

  Rank rank_;
  std::array<uint32_t, kLaunchers> seen_{};
};

bool is_launcher_daemon(std::string_view program);

// Slurm's number for the step that srun started; empty in a batch script or an allocation's shell.
std::string_view slurm_step();

// The value of --ranks, such as "0,4-7". An empty one has every rank.
class RankList {
 public:
  constexpr explicit RankList(std::string_view text = {}) : text_(text) {}

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool is_valid() const;
  [[nodiscard]] bool contains(int32_t rank) const;
  [[nodiscard]] int32_t lowest() const;

 private:
  template <typename Visit>
  bool for_each_range(Visit visit) const;

  std::string_view text_;
};

}  // namespace whofreed
