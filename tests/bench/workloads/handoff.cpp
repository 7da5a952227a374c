// Two producers allocate messages and two consumers free them.
#include <atomic>
#include <cstdio>
#include <memory>
#include <semaphore>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr size_t kBatches = 2000;
constexpr size_t kBatchSize = 500;

using Batch = std::vector<std::unique_ptr<std::string>>;

// Holds one batch, between one producer and one consumer.
struct Mailbox {
  std::binary_semaphore empty{1};
  std::binary_semaphore full{0};
  Batch batch;
};

void produce(Mailbox& mailbox) {
  for (size_t sent = 0; sent < kBatches; ++sent) {
    Batch batch(kBatchSize);
    for (size_t index = 0; index < kBatchSize; ++index) {
      batch[index] = std::make_unique<std::string>(20 + (sent + index) % 180, 'm');
    }
    mailbox.empty.acquire();
    mailbox.batch = std::move(batch);
    mailbox.full.release();
  }
}

size_t consume(Mailbox& mailbox) {
  size_t bytes = 0;
  for (size_t received = 0; received < kBatches; ++received) {
    mailbox.full.acquire();
    const Batch batch = std::move(mailbox.batch);
    mailbox.empty.release();
    for (const auto& message : batch) bytes += message->size();
  }
  return bytes;
}

}  // namespace

int main() {
  std::atomic<size_t> bytes = 0;
  std::vector<Mailbox> mailboxes(2);
  std::vector<std::jthread> threads;
  for (Mailbox& mailbox : mailboxes) {
    threads.emplace_back([&] { produce(mailbox); });
    threads.emplace_back([&] { bytes += consume(mailbox); });
  }
  threads.clear();
  std::printf("%zu\n", bytes.load());
}
