// Calls into the library without the GIL.
#pragma once

#include <chrono>
#include <exception>

#include "binding.hpp"
#include "rocwood/control.hpp"
#include "rocwood/error.hpp"

namespace rocwood::python {

/// While this lives the GIL is released, but for moments in which signals and progress are handled.
class Call {
 public:
  /// `progress` is None, or takes (stage, done, total).
  Call(int threads, nb::handle progress);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { take_gil(); }

  [[nodiscard]] const Control& control() const { return control_; }

  /// Throws what a signal handler or `progress` raised, if either did.
  void rethrow();

 private:
  template <class Step>
  void run_python(const Step& step);
  void take_gil() noexcept;

  Control control_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::exception_ptr raised_;
  PyThreadState* state_ = nullptr;
};

/// Gives work(control), which must not touch Python objects.
template <class Work>
auto without_gil(int threads, nb::handle progress, const Work& work) {
  Call call(threads, progress);
  try {
    auto result = work(call.control());
    call.rethrow();
    return result;
  } catch (const Interrupted&) {
    call.rethrow();
    throw;
  }
}

}  // namespace rocwood::python
