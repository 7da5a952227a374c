#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "analyzer/report_options.h"
#include "common/trace_format.h"

namespace whofreed::report {

// Makes the bytes of a trace file.
class TraceBuilder {
 public:
  trace::Header header;

  template <typename T>
  trace::Ref add(T record, std::string_view tail = {}) {
    record.record = {static_cast<uint32_t>(trace::padded(sizeof(T) + tail.size())), T::kType};
    return add_raw(std::string(reinterpret_cast<const char*>(&record), sizeof(T)).append(tail));
  }
  trace::Ref add_raw(std::string record);
  trace::Ref text(std::string_view bytes) { return add(trace::Text{.length = bytes.size()}, bytes); }

  // These fill in the texts that the record leaves out: run "run", launch "launch", command "./app".
  TraceBuilder& process(trace::Process record);
  TraceBuilder& launch(trace::Launch record);

  // An event of thread `thread`, whose stack is one address in module 1.
  trace::Ref event(trace::Role role, std::string_view function, uint32_t thread, uint64_t address,
                   std::string_view thread_name = "worker");
  TraceBuilder& double_free(std::string_view thread_name = "worker");

  [[nodiscard]] std::string bytes() const;

 private:
  std::string records_;
};

// A process that exited with 0, whose one thread made ten allocations.
TraceBuilder clean_trace();

// A test with an empty folder of its own.
class WithFolder : public testing::Test {
 protected:
  WithFolder();
  ~WithFolder() override;

  std::filesystem::path write(const std::string& name, std::string_view bytes);
  // The report on the folder. Its verdict is left in `verdict_`.
  std::string report(const ReportOptions& options = {}, const TraceSelection& selection = {});

  std::filesystem::path folder_;
  Verdict verdict_{};
};

}  // namespace whofreed::report
