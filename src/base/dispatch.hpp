// Chooses among the kernels that Highway compiled for each instruction set. Include it first.
#pragma once

// The kernels need vectors of a size known when compiling, and have their own fallback.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#include <hwy/targets.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "base/catalogue/system.hpp"

namespace rocwood {

/// All that this processor can run, fastest first. dispatch() gives those of the chosen target, if
/// any.
template <class Kernels, class Dispatch>
std::vector<const Kernels*> list_kernels(const Dispatch& dispatch, const Kernels& portable) {
  std::vector<const Kernels*> found;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::GetChosenTarget().Update(target);
    if (const Kernels* kernels = dispatch()) found.push_back(kernels);
  }
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  found.push_back(&portable);
  return found;
}

/// The fastest, or those that the environment variable ROCWOOD_KERNELS names.
template <class Kernels>
const Kernels& choose_kernels(const std::vector<const Kernels*>& available) {
  const char* wanted = std::getenv("ROCWOOD_KERNELS");
  if (wanted == nullptr || *wanted == '\0') return *available.front();
  std::vector<std::string> names;
  for (const Kernels* kernels : available) {
    if (kernels->name == wanted) return *kernels;
    names.emplace_back(kernels->name);
  }
  throw msg::unknown_kernels(wanted, names);
}

}  // namespace rocwood
