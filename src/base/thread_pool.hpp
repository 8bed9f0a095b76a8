// The threads that help one job's caller. They stay from loop to loop, because starting a thread
// takes as long as growing several small trees.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace rocwood {

/// The least quota of processors among a process's control groups and their ancestors.
std::size_t cgroup_quota(const std::filesystem::path& memberships,
                         const std::filesystem::path& mounts);

/// The processors that this process may use, within its affinity mask and that quota.
std::size_t usable_processors();

/// One thread makes all the calls: open(), then close() until that succeeds, and so on.
class ThreadPool {
 public:
  /// It must not throw.
  using Work = std::function<void(std::size_t helper)>;

  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// Has helpers 1 to `helpers` call the work once each. It starts those that it lacks for as long
  /// as `is_needed`, and as the system has threads to give.
  void open(const Work& work, std::size_t helpers, const std::function<bool()>& is_needed);

  /// Lets no more helpers begin the work, and says whether the others have returned in this time.
  bool close(std::chrono::milliseconds patience);

 private:
  void serve(std::size_t helper);

  std::vector<std::thread> threads_;
  std::mutex mutex_;  // guards all changes to what follows
  std::condition_variable called_;
  std::condition_variable returned_;
  const Work* work_ = nullptr;
  std::size_t wanted_ = 0;
  std::atomic<std::uint64_t> calls_ = 0;
  std::atomic<std::size_t> working_ = 0;
  bool dismissed_ = false;
};

}  // namespace rocwood
