#include "base/job.hpp"

#include <array>
#include <latch>
#include <vector>

#include "base/thread_pool.hpp"
#include "support/support.hpp"

namespace rocwood::test {
namespace {

TEST(Threads, KeepToTheLeastQuotaOfTheOwnControlGroupAndItsAncestors) {
  const Folder top;
  std::filesystem::create_directories(top.path() / "slice/unit/job");
  std::filesystem::create_directories(top.path() / "cpu/batch");
  top.write("slice/cpu.max", "800000 100000\n");
  top.write("slice/unit/cpu.max", "250000 100000\n");
  top.write("slice/unit/job/cpu.max", "max 100000\n");
  top.write("cpu/cpu.cfs_quota_us", "600000\n");
  top.write("cpu/cpu.cfs_period_us", "100000\n");
  top.write("cpu/batch/cpu.cfs_quota_us", "200000\n");
  top.write("cpu/batch/cpu.cfs_period_us", "100000\n");
  const auto quota = [&](std::string_view lines) {
    return cgroup_quota(top.write("memberships", lines), top.path());
  };
  EXPECT_EQ(quota("0::/slice/unit/job\n"), 3U);
  EXPECT_EQ(quota("0::/slice\n"), 8U);
  EXPECT_EQ(quota("3:cpu,cpuacct:/batch\n0::/\n"), 2U);
  EXPECT_EQ(quota("4:cpuset:/batch\n3:cpu:/docker/unseen\n"), 6U);
  EXPECT_EQ(quota("0::/\n"), SIZE_MAX);
}

TEST(Job, RunsEveryTaskOnceOnAWorkerInRange) {
  Job job({.threads = 3});
  std::vector<int> runs(1000);
  std::vector<std::size_t> workers(1000);
  job.parallel_for(runs.size(), [&](std::size_t task, std::size_t worker) {
    ++runs[task];
    workers[task] = worker;
  });
  EXPECT_THAT(runs, testing::Each(1));
  EXPECT_THAT(workers, testing::Each(testing::Lt(3U)));
}

TEST(Job, KeepsItsHelpersFromLoopToLoopAndAfterAFailure) {
  static std::atomic<int> threads_seen;
  threads_seen = 0;
  Job job({.threads = 4});
  for (std::size_t loop = 0; loop < 2000; ++loop) {
    const std::size_t tasks = loop % 7;
    std::array<std::atomic<int>, 4> users = {};
    std::atomic<std::size_t> done = 0;
    job.parallel_for(tasks, [&](std::size_t /*task*/, std::size_t worker) {
      if (worker > 0) [[maybe_unused]]
        thread_local const int number = ++threads_seen;
      EXPECT_LT(worker, tasks);
      EXPECT_EQ(++users.at(worker), 1);
      std::this_thread::yield();
      --users.at(worker);
      ++done;
    });
    ASSERT_EQ(done, tasks);
    if (loop % 100 > 0) continue;
    EXPECT_THROW(job.parallel_for(5, [](auto...) { throw DataError("failed"); }), DataError);
  }
  EXPECT_LE(threads_seen, 3);
}

TEST(Job, WakesHelpersThatHaveGoneToSleep) {
  Job job({.threads = 3});
  for (int loop = 0; loop < 3; ++loop) {
    std::latch all_at_once(3);
    std::array<int, 3> tasks_of = {};
    job.parallel_for(3, [&](std::size_t /*task*/, std::size_t worker) {
      ++tasks_of.at(worker);
      all_at_once.arrive_and_wait();
    });
    EXPECT_THAT(tasks_of, testing::Each(1));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

TEST(Job, RunsALoopWithinATaskOnThatTasksThread) {
  Job job({.threads = 3});
  std::atomic<int> done = 0;
  job.parallel_for(20, [&](auto...) {
    const auto outer = std::this_thread::get_id();
    job.parallel_for(5, [&](auto...) { done += std::this_thread::get_id() == outer; });
  });
  EXPECT_EQ(done, 100);
}

TEST(Job, RethrowsTheFailureOfTheLowestTask) {
  Job job({.threads = 4});
  const auto fail_from_five = [](std::size_t task, std::size_t /*worker*/) {
    if (task >= 5) throw DataError("task " + std::to_string(task) + ".");
  };
  EXPECT_THAT([&] { job.parallel_for(100, fail_from_five); }, FailsWith<DataError>("task 5."));
}

TEST(Job, StopsNestedWorkAndCallsBackOnlyOnTheCallingThread) {
  const auto caller = std::this_thread::get_id();
  int polls = 0;
  Job job({.threads = 2, .should_stop = [&] {
             EXPECT_EQ(std::this_thread::get_id(), caller);
             return ++polls == 2;
           }});
  const auto endless = [&](std::size_t /*task*/, std::size_t /*worker*/) {
    Job inner = job.nested();
    for (;;) inner.check();
  };
  EXPECT_THROW(job.parallel_for(2, endless), Interrupted);
}

TEST(Job, RefusesANegativeThreadCount) {
  EXPECT_THAT([] { Job({.threads = -1}); }, FailsWith<OptionError>("--threads"));
}

}  // namespace
}  // namespace rocwood::test
