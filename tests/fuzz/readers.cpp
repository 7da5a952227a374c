#include "tests/fuzz/readers.h"

#include <unistd.h>

#include <fstream>
#include <map>
#include <numeric>

#include "analyzer/gpu/device_code.h"
#include "analyzer/history/lookup.h"
#include "analyzer/pack/symbols_encoding.h"
#include "analyzer/render/formats.h"
#include "analyzer/report.h"
#include "analyzer/symbols/binary.h"
#include "analyzer/symbols/source_text.h"
#include "analyzer/timeline/timeline.h"
#include "analyzer/trace/load.h"
#include "analyzer/trace/parse.h"
#include "common/elf/debug_file.h"
#include "common/elf/function_extent.h"
#include "common/pools/matcher.h"
#include "common/pools/pool_file.h"

namespace whofreed::fuzz {
namespace {

using namespace report;

constexpr size_t kTimelineItems = 200;
constexpr size_t kFunctionsTried = 16;

class Folder {
 public:
  Folder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::logic_error("cannot make " + path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "whofreed-fuzz.XXXXXX";
};

std::string as_file(const std::string& name, std::string_view bytes) {
  static const Folder folder;
  const std::string path = folder.path() + '/' + name;
  unlink(path.c_str());  // ext4 would flush a file that is rewritten
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

// An input may have a second file after its trace's records.
std::string_view after_trace(std::string_view bytes) {
  const auto header = parse_header(bytes);
  return bytes.substr(header ? std::min<uint64_t>(header->used, bytes.size()) : bytes.size());
}

// With symbols from a pack, however few, the paths in a trace are never opened.
Trace trace_of(TraceFiles found, PackedSymbols symbols = {}) {
  const auto shared = std::make_shared<const PackedSymbols>(std::move(symbols));
  for (TraceFile& file : found.files) {
    if (!file.symbols) file.symbols = shared;
  }
  return read_trace(found, {.all_runs = true});
}

// One of the formats, the timeline or a look-up, which the input's checksum chooses: all would be slow.
void write_something(Trace trace, std::string_view input) {
  static const std::vector<Suppression> suppressions =
      parse_suppressions("{\nany\nMemcheck:Free\n...\nfun:*x*\nobj:*\n}", "any.supp");
  Report made(std::move(trace), {.suppressions = suppressions});
  const std::vector<const Process*> processes = choose_processes(made.trace(), {});
  const size_t choice = std::accumulate(input.begin(), input.end(), size_t{0}) % (kFormats.size() + 2);
  static std::FILE* const nowhere = std::fopen("/dev/null", "w");
  Output out(nowhere, "to /dev/null");
  if (choice < kFormats.size()) {
    kFormats[choice].render(made, {}, out);
  } else if (choice == kFormats.size()) {
    write_timeline(made, processes, kTimelineItems, out);
  } else {
    const uint64_t address = made.findings().empty() ? 0 : made.findings().front().facts.address;
    const Lookup lookup(made.trace(), processes, address, 0, {});
    lookup.write_text({}, out);
    lookup.write_json(out);
  }
}

// A pack's checksum would turn away nearly every change, so here the symbols follow the trace as they are.
void read_trace_and_symbols(std::string_view bytes) {
  const std::string_view symbols = after_trace(bytes);
  write_something(trace_of({{{as_file("input.wft", bytes)}}},
                           symbols.empty() ? PackedSymbols{} : decode_symbols(symbols)),
                  bytes);
}

void read_trace_and_history(std::string_view bytes) {
  as_file("input.wfh", after_trace(bytes));
  Trace trace = trace_of({{{as_file("input.wft", bytes)}}});
  for (Process& process : trace.processes) process.history = "input.wfh";
  write_something(std::move(trace), bytes);
}

void read_packed(std::string_view bytes) {
  write_something(trace_of(find_trace_files({as_file("input.wfpack", bytes)})), bytes);
}

void read_elf(std::string_view bytes) {
  const std::string path = as_file("input.elf", bytes);
  const elf::ElfFile file(path.c_str());
  std::ignore = std::tuple(file.soname(), file.is_shared_library(), elf::debug_link_of(file));
  architectures_in_file(path, std::nullopt);
  NameSearch(path).near("main");

  std::vector<pools::Pool> described;
  pools::parse_pools("[[pool]]\nname = 'any'\nalloc = '*take(size)'\nfree = '*give(ptr)'", "", described);
  std::ignore = pools::Matcher(described).find_in(file, path);

  Binary binary({.path = path}, {.path = path}, {});
  size_t tried = 0;
  for (const Elf64_Sym& symbol : file.symbols(SHT_SYMTAB).symbols) {
    if (!elf::is_defined_function(symbol) || ++tried > kFunctionsTried) continue;
    const uint64_t middle = symbol.st_value + symbol.st_size / 2;
    elf::function_around(file, middle);
    binary.frames_at(middle);
    binary.symbol_at(middle);
    binary.tail_calls(middle, "free");
    binary.inlined_into({.function = symbol.st_value, .reach = Reach::AllUnits});
  }
}

void read_device_code(std::string_view bytes) { architectures_in_section(bytes); }

void read_pools(std::string_view bytes) {
  std::vector<pools::Pool> described;
  if (pools::parse_pools(bytes, "input.toml", described).empty()) pools::Matcher{described};
}

void read_suppression_file(std::string_view bytes) { read_suppressions(as_file("input.supp", bytes)); }

void read_source(std::string_view bytes) {
  const std::vector<std::string> lines = split_lines(bytes);
  for (size_t line = 1; line <= lines.size() + 1; ++line) {
    Frame frame{.line = static_cast<int>(line)};
    quote(lines, frame);
  }
}

}  // namespace

void read(std::string_view reader, std::string_view bytes) {
  static const std::map<std::string_view, void (*)(std::string_view)> readers{
      {"report", read_trace_and_symbols},
      {"history", read_trace_and_history},
      {"pack", read_packed},
      {"elf", read_elf},
      {"device-code", read_device_code},
      {"pools", read_pools},
      {"suppressions", read_suppression_file},
      {"source", read_source}};
  unsetenv("DEBUGINFOD_URLS");  // made-up build ids are no server's business
  try {
    readers.at(reader)(bytes);
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace whofreed::fuzz
