// An uploader with a double free between two threads:
//
//   g++ -O2 -g -pthread upload_queue.cpp -o upload_queue && whofreed run ./upload_queue
//
// The sender owns a chunk once it is queued, and deletes it when done. But when a chunk is refused, the
// reader's error handling deletes it too.
#include <pthread.h>

#include <condition_variable>
#include <cstdio>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace {

constexpr size_t kChunkSize = 1024;
constexpr size_t kQuota = 7 * kChunkSize;

struct Chunk {
  size_t offset = 0;
  char bytes[kChunkSize]{};
};

struct Upload {
  Chunk* chunk = nullptr;  // null tells the sender to stop
  std::promise<bool> accepted;
};

class UploadQueue {
 public:
  std::future<bool> push(Chunk* chunk) {
    const std::lock_guard lock(mutex_);
    uploads_.push_back({chunk, {}});
    filled_.notify_one();
    return uploads_.back().accepted.get_future();
  }

  Upload pop() {
    std::unique_lock lock(mutex_);
    filled_.wait(lock, [this] { return !uploads_.empty(); });
    Upload upload = std::move(uploads_.front());
    uploads_.pop_front();
    return upload;
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<Upload> uploads_;
};

void send_chunks(UploadQueue& queue) {
  pthread_setname_np(pthread_self(), "sender");
  for (Upload upload = queue.pop(); upload.chunk != nullptr; upload = queue.pop()) {
    const bool fits = upload.chunk->offset < kQuota;
    delete upload.chunk;
    upload.accepted.set_value(fits);
  }
}

Chunk* read_chunk(size_t offset) { return new Chunk{offset}; }

void upload_file(UploadQueue& queue, size_t size) {
  pthread_setname_np(pthread_self(), "reader");
  for (size_t offset = 0; offset < size; offset += kChunkSize) {
    Chunk* chunk = read_chunk(offset);
    if (!queue.push(chunk).get()) {
      delete chunk;  // not sent, so still ours?
      std::printf("upload refused after %zu of %zu bytes\n", offset, size);
      return;
    }
  }
}

}  // namespace

int main() {
  UploadQueue queue;
  std::thread sender([&] { send_chunks(queue); });
  std::thread reader([&] { upload_file(queue, 10 * kChunkSize); });
  reader.join();
  queue.push(nullptr);
  sender.join();
}
