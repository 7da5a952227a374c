// Holds each row of the shim's table to the prototypes in the vendors' headers.
#include <map>
#include <regex>
#include <set>

#include "hooks/gpu/functions.h"
#include "tests/e2e/harness/sandbox.h"
#include "tests/gpu/toolkits.h"

namespace whofreed::e2e {
namespace {

struct Interface {
  std::string prefix;
  gpu::Api api;
  std::string headers;  // a command that prints them
  // Rows for other versions than the one that is installed, or for what no header declares.
  std::set<std::string> undeclared;
  // Functions that have Alloc or Free in their name, and no block.
  std::string not_allocators;
};

void PrintTo(const Interface& interface, std::ostream* out) { *out << interface.prefix; }

// What a parameter with each role looks like in a prototype.
const std::map<std::string_view, std::regex>& declarations_by_role() {
  const auto one_of = [](const char* pattern) { return std::regex(pattern, std::regex::icase); };
  static const std::map<std::string_view, std::regex> patterns{
      {"out", one_of(R"((void\*|\w+_t|CU\w+|hipArray\*)\*\w*)")},
      {"pointer",
       one_of(
           R"((void\*|hipArray\*|\w+(array|handle)_t |CU(deviceptr|\w*array|context|\w+handle) )\w+|const char\*hostFun)")},
      {"size", one_of("size_t (byte)?size(bytes)?")},
      {"pitch_out", one_of(R"(size_t\*p?pitch)")},
      {"pitched_out", one_of(R"(\w+PitchedPtr\*\w+)")},
      {"width", one_of("size_t (width(inbytes)?|(byte)?count|sizebytes|n)")},
      {"height", one_of("size_t height")},
      {"depth", one_of("size_t depth")},
      {"channels", one_of(R"(const \w+ChannelFormatDesc\*\w+)")},
      {"array_2d", one_of(R"(const \w+_ARRAY_DESCRIPTOR\*\w+)")},
      {"array_3d", one_of(R"((const )?\w+_ARRAY3D_DESCRIPTOR\*\w+)")},
      {"physical", one_of(R"(\w+GenericAllocationHandle\w* handle)")},
      {"to", one_of(R"((void\*|\w+deviceptr(_t)? )(dst\w*|dest|devptr|ptr))")},
      {"to_pitch", one_of("size_t (d|dst)?pitch")},
      {"to_rows", one_of("size_t ysize")},
      {"from", one_of(R"(((const )?void\*|\w+deviceptr(_t)? )src\w*)")},
      {"from_pitch", one_of("size_t spitch")},
      {"kind", one_of(R"(\w+MemcpyKind kind)")},
      {"runtime_3d", one_of(R"(const \w+Memcpy3DParms\*\w+)")},
      {"runtime_3d_peer", one_of(R"(const \w+Memcpy3DPeerParms\*\w+)")},
      {"driver_2d", one_of(R"(const CUDA_MEMCPY2D\*\w+)")},
      {"driver_3d", one_of(R"(const CUDA_MEMCPY3D(_PEER)?\*\w+)")},
      {"device", one_of(R"((int|CUdevice) dev\w*)")},
      {"kernel",
       one_of(
           R"(const void\*(f|func\w*|entry\w*|symbolptr|)|\w+(function|kernel|module|library)(_t)? \w+|void\*\*fatCubinHandle)")},
      {"name", one_of(R"(const char\*(\w*name|symbol))")},
      {"image", one_of(R"((const )?void\*(image|code|fatcubin))")},
      {"version", one_of("int (cuda|driver)Version")},
  };
  return patterns;
}

// The parameters of each function where it is first named, with one space between words and none elsewhere.
std::map<std::string, std::string> prototypes_in(const std::string& declarations) {
  std::map<std::string, std::string> prototypes;
  std::istringstream lines(declarations);
  for (std::string name, parameters; std::getline(lines, name, '(') && std::getline(lines, parameters);)
    prototypes.emplace(name, parameters.substr(0, parameters.find(')')));
  return prototypes;
}

// Where the x86-64 calling convention puts each: six in registers, and then the stack, which also has the
// members of the large structures that are passed by value.
std::vector<std::string> slots_of(const std::string& parameters) {
  std::vector<std::string> registers;
  std::vector<std::string> stack;
  std::istringstream list(parameters);
  for (std::string parameter; std::getline(list, parameter, ',');) {
    if (parameter.find("Extent ") != std::string::npos) {
      stack.insert(stack.end(), {"size_t width", "size_t height", "size_t depth"});
    } else if (parameter.find("PitchedPtr ") != std::string::npos) {
      stack.insert(stack.end(), {"void*ptr", "size_t pitch", "size_t xsize", "size_t ysize"});
    } else {
      (registers.size() < kRegisterArguments ? registers : stack).push_back(parameter);
    }
  }
  registers.resize(kRegisterArguments);
  registers.insert(registers.end(), stack.begin(), stack.end());
  return registers;
}

// Gives how many it has checked.
size_t expect_roles(const gpu::Row& row, const std::string& name, const std::string& parameters) {
  const std::vector<std::string> slots = slots_of(parameters);
  size_t checked = 0;
  for_each_parameter(row.parameters, [&](std::string_view role, Position position) {
    if (role == "_") return;
    ++checked;
    const std::string& declared = slots.at(position);
    EXPECT_TRUE(std::regex_match(declared, declarations_by_role().at(role)))
        << name << " has '" << declared << "' for " << role;
  });
  return checked;
}

std::string preprocessed(const std::string& header, const std::string& flags) {
  return "echo '#include <" + header + ">' | gcc -E -P -xc " + flags + " -";
}

std::string cuda_header(const std::string& name) {
  return preprocessed(name, "-D__CUDA_API_VERSION_INTERNAL -I'" CUDA_HEADERS "'");
}

// Puts a header on one line, in the form that the patterns expect.
constexpr const char* kCompact =
    R"sh( | tr -s '\n\t ' ' ' | sed -E 's/\b(struct|enum) //g; s/ ?([*(),]) ?/\1/g')sh";

class Table : public Sandbox, public testing::WithParamInterface<Interface> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_TOOLKIT(GetParam().prefix);
    prototypes_ =
        prototypes_in(output_of("(" + GetParam().headers + ")" + kCompact + R"sh( | grep -oE '\b(__)?)sh" +
                                GetParam().prefix + R"sh([A-Z]\w*\([^;{}]*\);')sh"));
    ASSERT_GT(prototypes_.size(), 100);
  }

  // The declared functions that the row stands for.
  [[nodiscard]] std::vector<std::string> forms_of(const gpu::Row& row) const {
    if ((row.apis & GetParam().api) == 0) return {};
    std::string name(row.name);
    name.insert(name.find_first_not_of('_'), GetParam().prefix);
    const std::regex form(name + (row.meaning.action == gpu::Action::Copy ? "(Async)?" : "") +
                          "(_v[234])?(_ptds|_ptsz|_spt)?");
    std::vector<std::string> forms;
    for (auto each = prototypes_.lower_bound(name);
         each != prototypes_.end() && each->first.starts_with(name); ++each) {
      const bool is_narrow = (row.apis & gpu::kOnceNarrow) != 0 && prototypes_.contains(each->first + "_v2");
      if (std::regex_match(each->first, form) && !is_narrow) forms.push_back(each->first);
    }
    return forms;
  }

  std::map<std::string, std::string> prototypes_;
};

TEST_P(Table, EachRoleIsAtAParameterOfThatNameAndType) {
  size_t checked = 0;
  for (const gpu::Row& row : gpu::rows()) {
    for (const std::string& name : forms_of(row)) {
      checked += expect_roles(row, name, prototypes_.at(name));
    }
  }
  EXPECT_GT(checked, 200);
}

TEST_P(Table, EachRowNamesAFunction) {
  for (const gpu::Row& row : gpu::rows()) {
    if ((row.apis & GetParam().api) == 0 || GetParam().undeclared.contains(std::string(row.name))) continue;
    EXPECT_FALSE(forms_of(row).empty()) << row.name;
  }
}

TEST_P(Table, EachAllocationAndFreeHasARow) {
  std::set<std::string> watched;
  for (const gpu::Row& row : gpu::rows()) {
    for (const std::string& name : forms_of(row)) watched.insert(name);
  }
  const std::regex allocator("Alloc|Malloc|Free|Array.*(Create|Destroy)");
  const std::regex exempt(GetParam().not_allocators);
  for (const auto& [name, parameters] : prototypes_) {
    if (!std::regex_search(name, allocator) || std::regex_search(name, exempt)) continue;
    EXPECT_TRUE(watched.contains(name) || watched.contains(name + "_v2")) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Table,
    testing::Values(
        Interface{"cuda",
                  gpu::kCudaRuntime,
                  cuda_header("cuda_runtime_api.h") + "; cat '" CUDA_HEADERS
                                                      "'/crt/{device_functions,host_runtime}.h",
                  {},
                  "Node"},
        Interface{"cu", gpu::kCudaDriver, cuda_header("cuda.h"), {}, "Node|GetAllocation"},
        Interface{"hip",
                  gpu::kHip,
                  preprocessed("hip/hip_runtime_api.h", "-D__HIP_PLATFORM_AMD__ -I'" HIP_HEADERS "'"),
                  {"GraphAddMemAllocNode", "GraphAddNode", "MemcpyBatch", "MemsetD2D8", "MemsetD2D16",
                   "MemsetD2D32", "LaunchKernelExC", "ExtModuleLaunchKernel", "StreamBeginCaptureToGraph",
                   "__RegisterFatBinary", "__RegisterFunction", "GetFuncBySymbol"},
                  "Node|GetAllocation"}),
    testing::PrintToStringParamName());

class LookUps : public Sandbox {};

// A stripped runtime is seen only through these, which it asks for by a version that may be very old.
TEST_F(LookUps, EachVersionThatTheDriverHandsOutFitsItsRowOrIsNarrow) {
  SKIP_WITHOUT_TOOLKIT("cuda");
  const auto prototypes = prototypes_in(output_of(
      cuda_header("cudaTypedefs.h") + kCompact +
      R"sh( | grep -oE 'PFN_cu\w+\)\([^;]*;' | sed -E 's/^PFN_cu(\w+)\)/\1/; s/\b(CU[a-zA-Z]\w*)_v[1-9]\b/\1/g')sh"));
  size_t checked = 0;
  for (const gpu::Row& row : gpu::rows()) {
    if ((row.apis & gpu::kCudaDriver) == 0) continue;
    const std::string name(row.name);
    const std::regex form(name + (row.meaning.action == gpu::Action::Copy ? "(?:Async)?" : "") +
                          R"(_v(\d+)(_pt..)?)");
    bool has_old_form = false;
    for (auto each = prototypes.lower_bound(name); each != prototypes.end() && each->first.starts_with(name);
         ++each) {
      std::smatch match;
      if (!std::regex_match(each->first, match, form)) continue;
      const bool is_old = std::stoi(match[1]) < gpu::kFirstWideVersion;
      has_old_form |= is_old;
      if (!is_old || (row.apis & gpu::kOnceNarrow) == 0)
        checked += expect_roles(row, each->first, each->second);
    }
    const bool has_sizes =
        row.meaning.action != gpu::Action::Other && row.meaning.action != gpu::Action::CreateContext;
    const bool is_widened = has_sizes && has_old_form && prototypes.contains(name + "_v3020");
    EXPECT_EQ((row.apis & gpu::kOnceNarrow) != 0, is_widened) << name;
  }
  EXPECT_GT(checked, 200);
}

}  // namespace
}  // namespace whofreed::e2e
