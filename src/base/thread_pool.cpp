#include "base/thread_pool.hpp"

#include <algorithm>
#include <exception>
#include <fstream>
#include <limits>

#include "base/resources.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace rocwood {
namespace {

/// Waking a sleeping core takes about this long, so a thread waits as long before it sleeps.
constexpr auto kStayAwake = std::chrono::microseconds(100);

template <class Condition>
void wait_awake(const Condition& is_met) {
  const auto end = std::chrono::steady_clock::now() + kStayAwake;
  while (!is_met() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

constexpr std::size_t kNoQuota = std::numeric_limits<std::size_t>::max();

/// One control group's quota in whole processors, in version 2 or 1.
std::size_t quota_of(const std::filesystem::path& group) {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return kNoQuota;
  return static_cast<std::size_t>((quota + period - 1) / period);
}

std::size_t processors_in_mask() {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

std::size_t cgroup_quota(const std::filesystem::path& memberships,
                         const std::filesystem::path& mounts) {
  std::size_t least = kNoQuota;
  for (const std::filesystem::path& group : control_groups("cpu", memberships, mounts)) {
    least = std::min(least, quota_of(group));
  }
  return least;
}

std::size_t usable_processors() {
  static const std::size_t quota = cgroup_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  return std::max<std::size_t>(1, std::min(quota, processors_in_mask()));
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
    ++calls_;
  }
  called_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::open(const Work& work, std::size_t helpers,
                      const std::function<bool()>& is_needed) {
  threads_.reserve(helpers);
  {
    const std::lock_guard lock(mutex_);
    work_ = &work;
    wanted_ = helpers;
    ++calls_;
  }
  called_.notify_all();
  try {
    while (threads_.size() < helpers && is_needed()) {
      threads_.emplace_back(&ThreadPool::serve, this, threads_.size() + 1);
    }
  } catch (const std::exception&) {
    // Those that started do all the work.
  }
}

bool ThreadPool::close(std::chrono::milliseconds patience) {
  const auto all_returned = [this] { return working_ == 0; };
  std::unique_lock lock(mutex_);
  wanted_ = 0;
  lock.unlock();
  wait_awake(all_returned);
  lock.lock();
  return returned_.wait_for(lock, patience, all_returned);
}

void ThreadPool::serve(std::size_t helper) {
  std::uint64_t answered = 0;
  const auto is_called = [&] { return calls_ != answered; };
  for (;;) {
    wait_awake(is_called);
    std::unique_lock lock(mutex_);
    called_.wait(lock, is_called);
    if (dismissed_) return;
    answered = calls_;
    if (helper > wanted_) continue;
    ++working_;
    lock.unlock();
    (*work_)(helper);
    lock.lock();
    if (--working_ == 0) returned_.notify_one();
  }
}

}  // namespace rocwood
