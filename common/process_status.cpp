#include "common/process_status.h"

#include <cstdlib>
#include <cstring>

#include "common/system_calls.h"

namespace whofreed {

ProcessStatus process_status(int pid) {
  std::array<char, 512> line{};
  read_process_file(pid, "stat", std::span(line).first(line.size() - 1));
  // Field 2 is the name in brackets, and may hold spaces and brackets itself.
  const char* name = strchr(line.data(), '(');
  const char* field = strrchr(line.data(), ')');
  if (name == nullptr || field == nullptr || field[2] == 'Z') return {};
  ProcessStatus status{.name = FixedText<16>(std::string_view(name + 1, field))};
  for (int number = 3; number <= 22 && (field = strchr(field + 1, ' ')) != nullptr; ++number) {
    if (number == 4) status.parent = static_cast<int>(strtol(field, nullptr, 10));
    if (number == 22) status.start_ticks = strtoull(field, nullptr, 10);
  }
  return status;
}

std::string_view read_process_file(int pid, std::string_view file, std::span<char> buffer) {
  const File opened(FixedText<48>("/proc/", pid, '/', file).c_str(), O_RDONLY);
  return {buffer.data(), opened.read(buffer)};
}

}  // namespace whofreed
