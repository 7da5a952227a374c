#include "analyzer/launch/launch_record.h"

#include <fmt/core.h>

#include <cstring>

#include "analyzer/launch/descriptor.h"
#include "common/trace_format.h"

namespace whofreed {
namespace {

class TraceImage {
 public:
  template <typename Record>
  trace::Ref add(Record record, std::string_view trailing = {}) {
    const size_t offset = bytes_.size();
    record.record = {static_cast<uint32_t>(trace::padded(sizeof record + trailing.size())), Record::kType};
    bytes_.append(reinterpret_cast<const char*>(&record), sizeof record).append(trailing);
    bytes_.resize(offset + record.record.size);
    return static_cast<trace::Ref>(offset);
  }

  trace::Ref add_text(std::string_view text) { return add(trace::Text{.length = text.size()}, text); }

  std::string_view finish() {
    const trace::Header header{.used = bytes_.size()};
    std::memcpy(bytes_.data(), &header, sizeof header);
    return bytes_;
  }

 private:
  std::string bytes_ = std::string(sizeof(trace::Header), '\0');
};

}  // namespace

void write_launch_record(const Destination& destination, const Arguments& arguments, const Ending& ending,
                         Role role, std::string_view only) {
  std::string command;
  for (const std::string& argument : arguments) command += argument + '\0';
  TraceImage image;
  image.add(trace::Launch{.pid = static_cast<uint32_t>(ending.pid),
                          .end = ending.signalled ? trace::End::Signal : trace::End::Exit,
                          .end_value = ending.value,
                          .run = image.add_text(destination.run.view()),
                          .launch = image.add_text(destination.launch.view()),
                          .host = image.add_text(host_name().view()),
                          .command = image.add_text(command),
                          .is_launcher = role == Role::Launcher ? 1U : 0U,
                          .only = image.add_text(only)});

  const std::string failure = fmt::format("cannot write to the output folder {}", destination.folder.view());
  Path path;
  const Descriptor file(checked(create_trace_file(destination.folder.view(), getpid(), path), failure));
  for (std::string_view rest = image.finish(); !rest.empty();) {
    rest.remove_prefix(static_cast<size_t>(checked(write(file.get(), rest.data(), rest.size()), failure)));
  }
}

}  // namespace whofreed
