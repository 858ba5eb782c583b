#pragma once

#include "support/generator.h"

namespace heddle::testing {

/// Programs as people write them: fixed calls and loops, so that runs differ only in how often a
/// loop turns and in which of its few bodies it takes.
class Scripts {
 public:
  Scripts(const Model& protocol, const TraceSource& clients, std::size_t count, Random& random);

  Trace operator()(Random& random) const;

 private:
  struct Statement {
    std::vector<Trace> bodies;
    double turns = 0;  ///< On average. Zero for a fixed call.
  };

  std::vector<std::vector<Statement>> scripts_;
};

}  // namespace heddle::testing
