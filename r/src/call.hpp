// One call from R: its arguments, its notices and its interrupts. run() in R/call.R is its other
// half, and signals the notices once no C++ frame is left for a handler to jump over.
#pragma once

#include <cpp11.hpp>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include "rocwood/control.hpp"
#include "rocwood/error.hpp"
#include "spelling.hpp"

namespace rocwood::r {

using cpp11::literals::operator""_nm;

/// The element of a list with this name, as a T.
template <class T = SEXP>
T field(SEXP list, const char* name) {
  const SEXP value = cpp11::list(list)[name];
  if constexpr (std::is_same_v<T, SEXP>) {
    return value;
  } else {
    return cpp11::as_cpp<T>(value);
  }
}

inline bool has(SEXP list, const char* name) { return field(list, name) != R_NilValue; }

inline cpp11::sexp named(std::initializer_list<cpp11::named_arg> elements) {
  return static_cast<SEXP>(cpp11::writable::list(elements));
}

/// R's own memory, which lasts as long as the vector does.
inline std::span<const double> doubles_in(SEXP vector) {
  return {cpp11::safe[REAL](vector), static_cast<std::size_t>(Rf_xlength(vector))};
}

inline std::span<const int> integers_in(SEXP vector) {
  return {cpp11::safe[INTEGER](vector), static_cast<std::size_t>(Rf_xlength(vector))};
}

class Call {
 public:
  explicit Call(SEXP arguments) : arguments_(arguments) {}

  template <class T = SEXP>
  [[nodiscard]] T get(const char* name) const {
    return field<T>(arguments_, name);
  }

  /// R may jump out of a callback, as it does on an interrupt. The jump waits for finish_jump(), so
  /// that the library can first end its threads.
  [[nodiscard]] Control control() {
    Control control;
    control.should_stop = [this] {
      run_r(cpp11::check_user_interrupt);
      return jump_ != nullptr;
    };
    if (has(arguments_, "progress")) {
      control.on_progress = [this](const Progress& now) {
        run_r([&] {
          cpp11::function(get("progress"))(std::string(now.stage), static_cast<double>(now.done),
                                           static_cast<double>(now.total));
        });
      };
    }
    return control;
  }

  void finish_jump() const {
    if (jump_) std::rethrow_exception(jump_);
  }

  /// Keeps memory that a column borrows. A column cannot own it, since any thread may free one.
  void keep(SEXP value) { kept_.emplace_back(value); }

  void tell(const std::vector<Notice>& notices) {
    for (Notice notice : notices) {
      if (notice.severity != Severity::kWarning && notice.severity != Severity::kError) continue;
      for (Argument& argument : notice.arguments) {
        auto* index = std::get_if<std::int64_t>(&argument.value);
        if (index != nullptr && argument.name == "index") ++*index;  // R counts from 1
      }
      conditions_.push_back(cpp11::writable::list(
          {"message"_nm = sentence(notice, as_argument), "code"_nm = notice.code,
           "is_error"_nm = notice.severity == Severity::kError}));
    }
  }

  [[nodiscard]] const cpp11::writable::list& conditions() const { return conditions_; }

 private:
  template <class Step>
  void run_r(const Step& step) {
    if (jump_) return;
    try {
      step();
    } catch (const cpp11::unwind_exception&) {
      jump_ = std::current_exception();
    }
  }

  SEXP arguments_;
  std::exception_ptr jump_;
  std::vector<cpp11::sexp> kept_;
  cpp11::writable::list conditions_;
};

}  // namespace rocwood::r
