#include "call.hpp"

#include <thread>
#include <utility>

namespace rocwood::python {
namespace {

/// Taking the GIL from a busy thread costs milliseconds, which a short call should not pay.
constexpr auto kUnwatchedTime = std::chrono::milliseconds(40);

}  // namespace

template <class Step>
void Call::run_python(const Step& step) {
  if (raised_) return;
  take_gil();
  try {
    step();
  } catch (const std::exception&) {
    raised_ = std::current_exception();
  }
  state_ = PyEval_SaveThread();
}

Call::Call(int threads, nb::handle progress) : control_{.threads = threads} {
  control_.should_stop = [this] {
    if (std::chrono::steady_clock::now() - start_ > kUnwatchedTime) {
      run_python([] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      });
    }
    return raised_ != nullptr;
  };
  if (!progress.is_none()) {
    control_.on_progress = [this, progress](const Progress& now) {
      run_python([&] { progress(now.stage, now.done, now.total); });
    };
  }
  state_ = PyEval_SaveThread();
}

void Call::rethrow() {
  if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
}

void Call::take_gil() noexcept {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // Python is exiting, and ends a daemon thread by unwinding it, which would abort the process.
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace rocwood::python
