#pragma once

// Mining measured against a known protocol.

#include "learn/mine.h"
#include "support/generator.h"

namespace heddle::testing {

/// In percent.
double f_measure(const Model& mined, const Model& reference);

/// A protocol, its clients, and what they did. Events that no trace has are not in the corpus.
/// With `scripts`, the traces are runs of that many programs, and the strangers are other programs.
struct Trial {
  Trial(const Model& reference, Habits habits, std::size_t traces, double faulty_share,
        std::uint64_t seed, std::size_t scripts = 0);

  Model protocol;
  Random random;
  TraceSource clients;
  TraceSource strangers;
  Corpus corpus;
  std::vector<TraceId> faulty;  ///< One for each faulty object.
};

/// Shares of fresh traces, between 0 and 1.
struct Alarms {
  double false_violations;  ///< Strangers' correct traces that get a violation or a leak.
  double noticed;           ///< Faulty traces that get any finding.
  double violations;        ///< Faulty traces that get a violation.
};
Alarms measure_alarms(const Model& mined, Trial& trial, std::size_t traces);

/// Shares of a trial's own traces that mining set aside as deviant.
struct Reports {
  double of_faulty;
  double of_correct;
};
Reports count_reports(const Mined& mined, const Trial& trial);

}  // namespace heddle::testing
