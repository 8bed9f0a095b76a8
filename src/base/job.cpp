#include "base/job.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

#include "base/catalogue/options.hpp"
#include "base/limits.hpp"
#include "base/thread_pool.hpp"
#include "rocwood/error.hpp"

namespace rocwood {
namespace {

constexpr auto kPollInterval = std::chrono::milliseconds(50);

/// Hands out task numbers, and keeps the failure that a single thread would have met first.
class TaskQueue {
 public:
  explicit TaskQueue(std::size_t tasks) : tasks_(tasks), failed_task_(tasks) {}

  template <class Run>
  void drain(const Run& run) {
    for (std::size_t task = next_++; task < tasks_; task = next_++) {
      try {
        run(task);
      } catch (...) {
        fail(task);
      }
    }
  }

  [[nodiscard]] bool is_empty() const { return next_ >= tasks_; }

  /// Keeps the exception being handled, and starts no more tasks.
  void fail(std::size_t task) {
    next_ = tasks_;
    const std::lock_guard lock(mutex_);
    if (!failure_ || task < failed_task_) {
      failure_ = std::current_exception();
      failed_task_ = task;
    }
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t tasks_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::size_t failed_task_;
};

}  // namespace

Job::Job(Control control) : control_(std::move(control)) {
  if (control_.threads < 0 || control_.threads > limits::kThreads) {
    throw msg::bad_threads(control_.threads, limits::kThreads);
  }
}

Job::Job(Job& root, int threads) : control_{.threads = threads}, root_(&root) {}

Job::~Job() = default;

std::size_t Job::threads() const {
  if (control_.threads > 0) return static_cast<std::size_t>(control_.threads);
  if (threads_ == 0) threads_ = usable_processors();
  return threads_;
}

void Job::begin(std::string_view stage, std::uint64_t total) {
  stage_ = stage;
  total_ = total;
  done_ = 0;
  check();
}

void Job::check() {
  if (std::this_thread::get_id() == root_->caller_) root_->poll_caller();
  if (root_->stopped_.load(std::memory_order_relaxed)) throw Interrupted();
}

void Job::dismiss_helpers() { pool_.reset(); }

void Job::poll_caller() {
  if (stopped_ || !(control_.should_stop || control_.on_progress)) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_poll_) return;
  next_poll_ = now + kPollInterval;
  if (control_.on_progress && !stage_.empty()) control_.on_progress({stage_, done_, total_});
  if (control_.should_stop && control_.should_stop()) stopped_ = true;
}

void Job::parallel_for(std::size_t tasks,
                       const std::function<void(std::size_t, std::size_t)>& body) {
  TaskQueue queue(tasks);
  const auto work = [&](std::size_t worker) {
    queue.drain([&](std::size_t task) {
      check();
      body(task, worker);
    });
  };
  if (tasks < 2 || threads() == 1 || pool_busy_.exchange(true)) {
    work(0);
    return queue.rethrow_failure();
  }

  if (!pool_) pool_ = std::make_unique<ThreadPool>();
  const ThreadPool::Work help = work;
  pool_->open(help, std::min(tasks, threads()) - 1, [&] { return !queue.is_empty(); });
  work(0);
  while (!pool_->close(kPollInterval)) {
    try {
      check();
    } catch (...) {
      queue.fail(tasks);
    }
  }
  pool_busy_ = false;
  queue.rethrow_failure();
}

}  // namespace rocwood
