#include "base/job.hpp"

#include <vector>

#include "support/support.hpp"

namespace rocwood::test {
namespace {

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
