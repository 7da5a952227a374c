#include "tests/unit/analyzer/trace_builder.h"

#include <cstdlib>
#include <fstream>
#include <memory>

#include "analyzer/regular_file.h"
#include "analyzer/report_command.h"

namespace whofreed::report {
namespace {

template <typename Record>
Record with_texts(TraceBuilder& builder, Record record) {
  if (record.run == 0) record.run = builder.text("run");
  if (record.launch == 0) record.launch = builder.text("launch");
  if (record.host == 0) record.host = builder.text("elsewhere");
  if (record.command == 0) record.command = builder.text(std::string_view("./app\0", 6));
  return record;
}

}  // namespace

trace::Ref TraceBuilder::add_raw(std::string record) {
  const size_t offset = sizeof(header) + records_.size();
  record.resize(trace::padded(record.size()));
  records_ += record;
  return static_cast<trace::Ref>(offset);
}

TraceBuilder& TraceBuilder::process(trace::Process record) {
  add(with_texts(*this, record));
  return *this;
}

TraceBuilder& TraceBuilder::launch(trace::Launch record) {
  add(with_texts(*this, record));
  return *this;
}

trace::Ref TraceBuilder::event(trace::Role role, std::string_view function, uint32_t thread, uint64_t address,
                               std::string_view thread_name) {
  const trace::Frame frame = trace::Frame::of(1, address);
  trace::Event record{.role = role, .function = text(function), .thread = {.id = thread}};
  record.stack = add(trace::Stack{.count = 1}, {reinterpret_cast<const char*>(&frame), sizeof(frame)});
  thread_name.copy(record.thread.name.data(), record.thread.name.size());
  return add(record);
}

TraceBuilder& TraceBuilder::double_free(std::string_view thread_name) {
  add(trace::Module{.id = 1, .path = text("/no/such/app"), .bias = 0x1000});
  add(trace::Finding{.kind = trace::Kind::DoubleFree,
                     .count = 3,
                     .address = 0x5000,
                     .block = 0x5000,
                     .size = 64,
                     .events = {event(trace::Role::BadFree, "free", 2, 0x1030, thread_name),
                                event(trace::Role::Free, "free", 1, 0x1020, "app"),
                                event(trace::Role::Alloc, "malloc", 1, 0x1010, "app")}});
  return *this;
}

std::string TraceBuilder::bytes() const {
  trace::Header whole = header;
  whole.used = sizeof(whole) + records_.size();
  return std::string(reinterpret_cast<const char*>(&whole), sizeof(whole)) + records_;
}

TraceBuilder clean_trace() {
  TraceBuilder builder;
  builder.process({.pid = 7, .quarantine_bytes = 1, .end = trace::End::Exit, .checked = 1});
  builder.add(trace::Thread{.allocations = 10,
                            .allocated_bytes = 1000,
                            .own_frees = 4,
                            .own_freed_bytes = 400,
                            .other_frees = 1,
                            .identity = {.id = 1, .name = {"app"}},
                            .freed_by_others = 2,
                            .bytes_freed_by_others = 200});
  return builder;
}

WithFolder::WithFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "whofreed-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a folder for the test");
  folder_ = std::filesystem::canonical(pattern);
}

WithFolder::~WithFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path WithFolder::write(const std::string& name, std::string_view bytes) {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

std::string WithFolder::report(const ReportOptions& options, const TraceSelection& selection) {
  const std::filesystem::path path = folder_ / "report";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> out(std::fopen(path.c_str(), "w"), &std::fclose);
  verdict_ = write_report({folder_}, selection, options, out.get());
  return RegularFile(path).read(UINT64_MAX);
}

}  // namespace whofreed::report
