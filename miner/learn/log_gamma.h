#pragma once

#include <cmath>

namespace heddle {

/// `std::lgamma` writes a global, which threads would race on.
inline double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

}  // namespace heddle
