#include "base/thread_pool.hpp"

#include <exception>

namespace rocwood {
namespace {

/// Waking a sleeping core takes about this long, so a thread waits as long before it sleeps.
constexpr auto kStayAwake = std::chrono::microseconds(100);

template <class Condition>
void wait_awake(const Condition& is_met) {
  const auto end = std::chrono::steady_clock::now() + kStayAwake;
  while (!is_met() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

}  // namespace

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
