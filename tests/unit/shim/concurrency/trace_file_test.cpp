#include "shim/record/trace_file.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include "shim/base/lock.h"
#include "shim/base/memory.h"
#include "shim/process/settings.h"

namespace whofreed {

constinit Destination destination;

namespace {

constexpr size_t kWriters = 4;
constexpr size_t kRecordsEach = 300;
constexpr size_t kFilling = 4000;  // so that the file outgrows its first mapping

// Followed by kFilling bytes, each the writer's number.
struct Probe {
  static constexpr trace::Type kType = trace::Type::Text;
  trace::Record record;
  uint64_t writer = 0;
  uint64_t number = 0;
  uint64_t count = 0;
};

class TraceFileTest : public testing::Test {
 protected:
  TraceFileTest() {
    mkdtemp(folder_.data());
    destination.folder = Path(folder_);
  }
  ~TraceFileTest() override { std::filesystem::remove_all(folder_); }

  // Each thread appends under the lock, and counts in the first record without it.
  static void write_together() {
    trace::Ref first = 0;
    aside([&] { first = append(Probe{.writer = kWriters}); });
    uint64_t& in_first_mapping = record_at<Probe>(first).count;
    std::array<std::jthread, kWriters> writers;
    for (size_t writer = 0; writer < kWriters; ++writer) {
      writers[writer] = std::jthread([&, writer] {
        const std::vector filling(kFilling, static_cast<std::byte>(writer));
        for (size_t number = 0; number < kRecordsEach; ++number) {
          aside([&] {
            append(Probe{.writer = writer, .number = number}, filling);
            flush_trace(Flush::NewRecords);
          });
          ++std::atomic_ref(number % 2 == 0 ? in_first_mapping : record_at<Probe>(first).count);
        }
      });
    }
  }

  // Reads the header first and then the rest, as the command does. Every record must be whole and in its
  // turn.
  static std::vector<Probe> read_back(const std::string& path) {
    std::ifstream file(path);
    trace::Header header;
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    std::string bytes(header.used, '\0');
    std::ifstream(path).read(bytes.data(), std::ssize(bytes));
    std::vector<Probe> probes;
    std::array<uint64_t, kWriters + 1> turns{};
    for (size_t at = sizeof header; at < bytes.size(); at += probes.back().record.size) {
      const Probe& probe = probes.emplace_back(load<Probe>(address_of(&bytes[at])));
      const size_t filling = probe.writer == kWriters ? 0 : kFilling;
      if (probe.record.size != sizeof probe + filling || probe.number != turns.at(probe.writer)++ ||
          bytes.compare(at + sizeof probe, filling, std::string(filling, static_cast<char>(probe.writer))) !=
              0) {
        ADD_FAILURE() << "the record at " << at << " is torn";
        break;
      }
    }
    return probes;
  }

  static std::vector<Probe> expect_every_record() {
    aside([] { EXPECT_TRUE(flush_trace(Flush::Everything)); });
    const std::vector<Probe> probes = read_back(std::string(trace_path()));
    EXPECT_EQ(probes.size(), kWriters * kRecordsEach + 1);
    return probes;
  }

  void delete_folder() const { std::filesystem::remove_all(folder_); }

 private:
  std::string folder_ = std::filesystem::temp_directory_path() / "whofreed-test.XXXXXX";
};

TEST_F(TraceFileTest, WritersLoseNothingAndAReaderNeverFindsHalfARecord) {
  open_trace();
  {
    const std::jthread reader([path = std::string(trace_path())](const std::stop_token& stop) {
      while (!stop.stop_requested()) read_back(path);
    });
    write_together();
  }
  EXPECT_EQ(expect_every_record().at(0).count, kWriters * kRecordsEach);
}

TEST_F(TraceFileTest, BufferedWritersLoseNothing) {
  delete_folder();
  open_trace();
  ASSERT_FALSE(is_trace_mapped());
  ASSERT_TRUE(restore_trace());
  write_together();
  EXPECT_EQ(expect_every_record().at(0).count, kWriters * kRecordsEach);
}

TEST_F(TraceFileTest, EveryMappingFollowsARestoredFile) {
  open_trace();
  auto& in_first_mapping = record_at<Probe>(sizeof(trace::Header));
  write_together();
  delete_folder();
  ASSERT_TRUE(restore_trace());
  in_first_mapping.count = 7;
  EXPECT_EQ(expect_every_record().at(0).count, 7);
}

}  // namespace
}  // namespace whofreed
